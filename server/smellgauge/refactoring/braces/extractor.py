"""Analyses a region, and writes stand-ins for both functions that are only measured."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from smellgauge.core.errors import RefusalError
from smellgauge.core.facts import Entity
from smellgauge.languages.nodes import get_code_children
from smellgauge.languages.syntax import FunctionHeader
from smellgauge.metrics.measure import visit_edited_source
from smellgauge.refactoring.braces.control import create_handlers
from smellgauge.refactoring.braces.lowering import Lowering, list_fields
from smellgauge.refactoring.braces.rules import BindingRules
from smellgauge.refactoring.closures import require_unshared_cells
from smellgauge.refactoring.drafts import Draft
from smellgauge.refactoring.regions import (
    Region,
    compute_interface,
    refuse_variables,
    require_safe_interface,
)
from smellgauge.refactoring.statements import Use


class BraceExtractor:
    comment_prefixes = "//", "/*", "* ", "*/"

    def __init__(self, text: str, dialect: str, entity: Entity, rules: BindingRules) -> None:
        visitor = visit_edited_source(text, dialect).visitor
        key = entity.qualified_name, entity.line - 1
        scopes = (s for s in visitor.finished_scopes if (s.qualified_name, s.rows[0]) == key)
        header = next((scope.header for scope in scopes), None)
        if not isinstance(header, FunctionHeader) or header.body is None or header.body.has_error:
            raise RefusalError(f"`{entity.name}` has no body that was parsed completely")
        self.lines = text.split("\n")
        self._rules = rules
        self._lowering = Lowering(rules, create_handlers(rules), visitor.source)
        self.function = self._lowering.function
        self._lower_function(header.body)
        body = header.body
        self._first_line = body.start_point[0] + 1
        self._body = visitor.source[body.start_byte + 1 : body.end_byte - 1].decode().split("\n")

    @property
    def source(self) -> str:
        return self._render_function([], self._body)

    def iter_drafts(self, region: Region[Node]) -> Iterator[Draft]:
        function, inside = self.function, region.access_indexes
        for line in sorted(self._lowering.immovable_lines):
            if region.line <= line <= region.end_line:
                raise RefusalError(f"the code on line {line} cannot move to another function")
        declared = function.collect_variables(inside, Use.DECLARE)
        interface = compute_interface(region, require_unshared_cells(region, declared))
        require_safe_interface(region, interface)
        used_later = function.collect_variables(range(inside.stop, len(function.accesses)))
        reason = "{} is declared in the range, and assigned after it"
        refuse_variables(function, declared & used_later & ~interface.outputs, reason)
        inputs, outputs = map(function.list_names, (interface.inputs, interface.outputs))
        start, stop = region.line - self._first_line, region.end_line - self._first_line + 1
        call = ["".join(f"{name} = " for name in outputs[:1]) + f"g({', '.join(inputs)});"]
        call += ["if (done) { return; }"] * (len(region.continuations) - 1)
        result = [f"return {name};" for name in outputs[:1]]
        yield Draft(
            inputs,
            outputs,
            self._render_function([], [*self._body[:start], *call, *self._body[stop:]]),
            self._render_function(inputs, [*self._body[start:stop], *result]),
        )

    def _lower_function(self, body: Node) -> None:
        lowering, function = self._lowering, self.function
        if body.type not in self._rules.blocks.split() or body.parent is None:
            raise RefusalError("the function's body is not a block")
        definition = body.parent
        lowering.declare_all(list_fields(definition, self._rules.results))
        lowering.results = function.local_variables
        lowering.declare_all(_list_parameters(definition))
        lowering.declare_all(self._iter_hoisted(body))
        parameters = function.local_variables
        function.solve_data_flow(lowering.lower_statements(get_code_children(body)), parameters)
        if not function.statements:
            raise RefusalError("the function is empty")

    def _iter_hoisted(self, node: Node) -> Iterator[Node]:
        for child in node.named_children if self._rules.hoisted else ():
            if child.type in self._rules.hoisted.split():
                for declarator in (child, *child.named_children):
                    yield from list_fields(declarator, "name")
            elif child.type not in self._rules.closures:
                yield from self._iter_hoisted(child)

    def _render_function(self, parameters: Sequence[str], body: Sequence[str]) -> str:
        declarations = ", ".join(map(self._rules.parameter.format, parameters))
        return self._rules.template.format(parameters=declarations, body="\n".join(body))


def _list_parameters(definition: Node) -> list[Node]:
    """In C, they are inside the declarator."""
    if declarator := definition.child_by_field_name("declarator"):
        return list_fields(definition, "parameters") or _list_parameters(declarator)
    if definition.type == "reference_declarator":
        return _list_parameters(definition.named_children[-1])
    return list_fields(definition, "receiver parameters parameter")
