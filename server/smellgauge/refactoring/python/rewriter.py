"""Writes the new function and its call."""

import ast
from collections.abc import Iterator
from functools import cached_property

from smellgauge.core.errors import RefusalError
from smellgauge.core.locations import TextEdit
from smellgauge.refactoring.drafts import Draft, Naming, Rewrite, apply_line_edits
from smellgauge.refactoring.python import naming
from smellgauge.refactoring.python.annotations import Annotations
from smellgauge.refactoring.python.body import render_body
from smellgauge.refactoring.python.exits import ExitProtocol
from smellgauge.refactoring.python.frames import require_movable_code, require_static_locals
from smellgauge.refactoring.python.insertion import Site, find_insertion_line, iter_sites
from smellgauge.refactoring.python.module import Module, get_first_line, get_last_line
from smellgauge.refactoring.python.sharing import compute_safe_interface
from smellgauge.refactoring.python.target import Fragment, Target
from smellgauge.refactoring.python.verification import verify_edit
from smellgauge.refactoring.regions import Region
from smellgauge.refactoring.statements import Use

_MIN_WIDTH, _MAX_WIDTH = 79, 120


class PythonExtractor:
    comment_prefixes = ("#",)

    def __init__(self, text: str, line: int, names: Naming) -> None:
        self.target = Target(Module(text), line)
        self.function = self.target.function
        self.lines = self.target.module.lines
        self.naming = names
        require_static_locals(self.target.scope_nodes)
        node, get_indentation = self.target.node, self.target.module.get_indentation
        self.indentation = get_indentation(node.lineno)
        self.unit = get_indentation(node.body[-1].lineno).removeprefix(self.indentation) or "    "
        self.own_lines = self.lines[get_first_line(node) - 1 : get_last_line(node)]
        self.width = min(max(_MIN_WIDTH, *map(len, self.own_lines)), _MAX_WIDTH)

    @cached_property
    def annotations(self) -> Annotations:
        return Annotations(self.target)

    @property
    def source(self) -> str:
        return _wrap_function(self.own_lines, self.indentation, self._is_method())

    def iter_drafts(self, region: Region[ast.stmt]) -> Iterator[Draft]:
        fragment = Fragment(self.target, region)
        require_movable_code(fragment)
        for site in iter_sites(fragment):
            writer = _Writer(self, fragment, site)
            first_line = get_first_line(self.target.node)
            call, helper = writer.render_call(), writer.render_helper()
            remainder = [*self.own_lines]
            remainder[region.line - first_line : region.end_line - first_line + 1] = call
            yield Draft(
                writer.inputs,
                writer.protocol.outputs,
                _wrap_function(remainder, self.indentation, self._is_method()),
                _wrap_function(helper, writer.indentation, bool(site.owner)),
                lambda w=writer, c=call, h=helper: w.create_rewrite(c, h),  # type: ignore[misc]
            )

    def _is_method(self) -> bool:
        return isinstance(self.target.parent, ast.ClassDef)


class _Writer:
    def __init__(self, extractor: PythonExtractor, fragment: Fragment, site: Site) -> None:
        self._extractor = extractor
        self._fragment = fragment
        self._target = fragment.target
        self._site = site
        interface = compute_safe_interface(fragment)
        self.protocol = ExitProtocol(fragment, interface)
        names = self._target.function.list_names(interface.inputs)
        self.inputs = [name for name in names if name != site.receiver]
        self.indentation = self._target.module.get_indentation(site.anchor.lineno)
        self._name = self._choose_name()

    def render_call(self) -> list[str]:
        fragment, unit = self._fragment, self._extractor.unit
        callee = f"{self._site.owner}.{self._name}".removeprefix(".")
        if fragment.yields and fragment.is_async:
            lines = self._render_async_delegation(f"{callee}(\0)")
        else:
            prefix = "yield from " if fragment.yields else "await " * fragment.is_async
            lines = self.protocol.render_call(f"{prefix}{callee}(\0)", self._create_variable, unit)
        declarations = [n for n in fragment.scope_nodes if isinstance(n, ast.Global | ast.Nonlocal)]
        indentation = self._target.module.get_indentation(fragment.region.statements[0].span.line)
        return [
            wrapped
            for line in (*map(ast.unparse, declarations), *lines)
            for wrapped in self._insert_arguments(indentation, line, self.inputs)
        ]

    def render_helper(self) -> list[str]:
        site, annotations = self._site, self._extractor.annotations
        parameters = [
            *filter(None, [site.receiver]),
            *map(annotations.format_parameter, self.inputs),
        ]
        result = self._annotate_result()
        generics = annotations.format_type_parameters(" ".join([*parameters, result or ""]))
        header = "async " * self._fragment.is_async + f"def {self._name}{generics}(\0)"
        header += f" -> {result}:" if result else ":"
        body_indentation = self.indentation + self._extractor.unit
        return [
            *([f"{self.indentation}@{site.decorator}"] if site.decorator else []),
            *self._insert_arguments(self.indentation, header, parameters),
            *(body_indentation + line for line in self._iter_declarations()),
            *render_body(self._fragment, self.protocol, body_indentation),
        ]

    def create_rewrite(self, call: list[str], helper: list[str]) -> Rewrite:
        region, lines = self._fragment.region, self._extractor.lines
        line = find_insertion_line(self._site, self._target.module)
        gap = [""] * (1 if self.indentation else 2)
        end = region.end_line, len(lines[region.end_line - 1]) + 1
        edits = [TextEdit((region.line, 1), end, "\n".join(call))]
        if self._site.is_after:
            position = line, len(lines[line - 1]) + 1
            edits.append(TextEdit(position, position, "\n".join(["", *gap, *helper])))
            first_line = line + 1 + len(call) - (region.end_line - region.line + 1)
        else:
            edits.insert(0, TextEdit((line, 1), (line, 1), "\n".join([*helper, *gap, ""])))
            first_line = line
        text = apply_line_edits(self._target.module.text, edits)
        inserted = range(first_line, first_line + len(gap) + len(helper))
        verify_edit(self._fragment, edits, self._name, inserted)
        return Rewrite(self._name, tuple(edits), text)

    def _choose_name(self) -> str:
        names, text = self._extractor.naming, self._target.module.text
        members = names.get_members() if self._site.owner else frozenset()
        if names.requested:
            naming.require_free_name(names.requested, self._target, self._site, members)
            return names.requested
        # Only name mangling rules out a collision with a member that is not known.
        prefix = "__" if self._site.owner and not names.has_known_members() else "_"
        return naming.create_unique_name(
            prefix + naming.suggest_name(self._fragment, self.protocol.outputs),
            lambda name: name in members or name in text,
        )

    def _create_variable(self, name: str) -> str:
        text = "\n".join([*self._extractor.own_lines, self._name])
        return naming.create_unique_name(name, lambda word: naming.contains_word(text, word))

    def _render_async_delegation(self, call: str) -> list[str]:
        fragment = self._fragment
        statements = [node.value for node in fragment.scope_nodes if isinstance(node, ast.Expr)]
        if fragment.jumps or self.protocol.outputs or not {*statements} >= {*fragment.yields}:
            raise RefusalError("an asynchronous generator can neither return nor forward a value")
        item = self._create_variable("item")
        return [f"async for {item} in {call}:", f"{self._extractor.unit}yield {item}"]

    def _annotate_result(self) -> str | None:
        protocol, annotations = self.protocol, self._extractor.annotations
        if self._fragment.yields:
            return None
        if protocol.is_tail_call:
            return annotations.format_result()
        if protocol.has_result or (protocol.is_branching and protocol.outputs):
            return None
        if protocol.is_branching:
            is_boolean = protocol.list_values(protocol.implied)[0] in ("True", "False")
            return "bool" if is_boolean and annotations.is_annotated else None
        return annotations.format_outputs(protocol.outputs)

    def _iter_declarations(self) -> Iterator[str]:
        """Yield the `global` and `nonlocal` statements that the fragment relies on."""
        function, indexes = self._target.function, self._fragment.region.access_indexes
        needed = function.collect_variables(indexes, Use.WRITE, Use.DELETE, Use.DEFERRED_WRITE)
        needed |= self._fragment.variables & self._target.closure_variables
        names = function.list_names(needed & ~function.collect_variables(indexes, Use.DECLARE))
        for keyword in ("global", "nonlocal"):
            if declared := [n for n in names if self._target.scope.declarations.get(n) == keyword]:
                yield f"{keyword} {', '.join(declared)}"

    def _insert_arguments(self, indentation: str, template: str, items: list[str]) -> list[str]:
        """Put `items` at the NUL in `template`, wrapped as Black would."""
        head, separator, tail = template.partition("\0")
        joined, width = ", ".join(items) if separator else "", self._extractor.width
        if len(line := indentation + head + joined + tail) <= width or not joined:
            return [line]
        inner = indentation + self._extractor.unit
        rows = [joined] if len(inner + joined) <= width else [f"{item}," for item in items]
        return [indentation + head, *(inner + row for row in rows), indentation + tail]


def _wrap_function(lines: list[str], indentation: str, is_method: bool) -> str:
    """Return a module with only this function, for measuring."""
    header = ["class C:" if is_method else "if True:"] if indentation else []
    return "\n".join([*header, *lines, ""])
