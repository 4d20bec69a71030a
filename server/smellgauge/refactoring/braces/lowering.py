"""Lowers blocks and expressions of a tree-sitter syntax tree, by a language's `BindingRules`."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from tree_sitter import Node

from smellgauge.languages.nodes import get_code_children, get_text
from smellgauge.refactoring import flow as flows
from smellgauge.refactoring.braces.rules import BindingRules
from smellgauge.refactoring.braces.variables import BlockScopes
from smellgauge.refactoring.flow import EMPTY, MAY_RAISE, Chain, Flow
from smellgauge.refactoring.statements import Function, Shape, Span

type Handler = Callable[[Lowering, Node], Flow]
type Handlers = Mapping[str, tuple[Handler, Shape]]  # by node kind

_SHORT_CIRCUITS = "&&", "||", "??"
_VALUE_FIELDS = "value right size parameters type"  # of a pattern; they are evaluated, not assigned


class Lowering:
    def __init__(self, rules: BindingRules, handlers: Handlers, source: bytes) -> None:
        self.rules = rules
        self.function: Function[Node] = Function()
        self.scopes = BlockScopes(self.function)
        self.results = 0  # the variables that a bare `return` reads
        self.immovable_lines: set[int] = set()
        self._handlers = handlers
        self._source = source
        self._identifiers = rules.identifiers.split()
        self._immovable = [*rules.immovable.split(), "goto_statement", "labeled_statement"]

    def lower_node(self, node: Node) -> Flow:
        if node.type in self._identifiers:
            return self.scopes.read_name(node)
        if node.type in self._immovable and not self.scopes.closure_depth:
            self.immovable_lines.add(node.start_point[0] + 1)
        if handler := self._handlers.get(node.type):
            return handler[0](self, node)
        return self.lower_children(node, self.rules.non_variables.get(node.type, ""))

    def lower_all(self, nodes: Iterable[Node]) -> Flow:
        return Chain(*map(self.lower_node, nodes))

    def lower_fields(self, node: Node, fields: str) -> Flow:
        return self.lower_all(list_fields(node, fields))

    def lower_children(self, node: Node, excluded_fields: str = "") -> Flow:
        excluded = list_fields(node, excluded_fields)
        children = [child for child in get_code_children(node) if child not in excluded]
        return Chain(*map(self.lower_node, children), MAY_RAISE) if children else EMPTY

    def lower_body(self, node: Node | None) -> Flow:
        """`node` is a block, or a single statement."""
        if node is None:
            return EMPTY
        with self.scopes.enter_scope():
            is_block = node.type in self.rules.blocks.split()
            return self.lower_statements(get_code_children(node) if is_block else [node])

    def lower_statements(self, nodes: Sequence[Node]) -> Flow:
        if nodes and nodes[-1].type == "statement_list":
            nodes = get_code_children(nodes[-1])
        if self.scopes.closure_depth:
            return self.lower_all(nodes)
        statements = [
            self.function.add_statement(n, self._get_span(n), self._get_shape(n), self.lower_node)
            for n in nodes
        ]
        return self.function.add_block(statements)

    def lower_target(self, node: Node, bind: Callable[[Node], Flow]) -> Flow:
        """Call `bind` for each identifier that the target or pattern `node` assigns."""
        if node.type in self._identifiers:
            return bind(node)
        if node.type not in self.rules.patterns.split():
            return self.lower_node(node)
        values = list_fields(node, "key" if node.type == "pair_pattern" else _VALUE_FIELDS)
        targets = [child for child in get_code_children(node) if child not in values]
        return Chain(self.lower_all(values), *(self.lower_target(t, bind) for t in targets))

    def declare_all(self, nodes: Iterable[Node]) -> Flow:
        return Chain(*(self.lower_target(node, self.scopes.declare_name) for node in nodes))

    def assign_all(self, nodes: Iterable[Node]) -> Flow:
        return Chain(*(self.lower_target(node, self.scopes.write_name) for node in nodes))

    def _get_shape(self, node: Node) -> Shape:
        is_chained = node.type == "if_statement" and not self._get_span(node).starts_line
        shape = self._handlers[node.type][1] if node.type in self._handlers else Shape.SIMPLE
        return Shape.CHAINED_BRANCH if is_chained else shape

    def _get_span(self, node: Node) -> Span:
        source, start, end = self._source, node.start_byte, node.end_byte
        while source[end - 1 : end].isspace():
            end -= 1
        line_end = source.find(b"\n", end)
        rest = source[end : line_end if line_end >= 0 else None].strip(b"; \t")
        line = node.start_point[0] + 1
        return Span(
            line,
            line + source.count(b"\n", start, end),
            not source[start - node.start_point[1] : start].strip(),
            not rest or rest.startswith((b"//", b"/*")),
        )


def list_fields(node: Node, fields: str) -> list[Node]:
    children = (child for name in fields.split() for child in node.children_by_field_name(name))
    return [child for child in children if child.is_named]


def lower_declaration(lowering: Lowering, node: Node) -> Flow:
    field = lowering.rules.declarations[node.type]
    if not field:
        return lowering.declare_all(get_code_children(node))
    targets = list_fields(node, field)
    if node.type == "catch_clause":  # its body sees the variable
        return Chain(lowering.declare_all(targets), lowering.lower_children(node, field))
    value = lowering.lower_children(node, field)
    is_hoisted = node.parent and node.parent.type in lowering.rules.hoisted.split()
    if is_hoisted and not lowering.scopes.closure_depth:
        return Chain(value, lowering.assign_all(targets))
    return Chain(value, lowering.declare_all(targets))


def lower_assignment(lowering: Lowering, node: Node) -> Flow:
    is_compound = get_text(node.child_by_field_name("operator")) not in ("", "=")
    value = lowering.lower_fields(node, "left right" if is_compound else "right")
    return Chain(value, lowering.assign_all(list_fields(node, "left")))


def lower_update(lowering: Lowering, node: Node) -> Flow:
    is_update = any(child.type in ("++", "--") for child in node.children)
    operands = get_code_children(node) if is_update else []
    return Chain(lowering.lower_children(node), lowering.assign_all(operands))


def lower_reference(lowering: Lowering, node: Node) -> Flow:
    read = lowering.lower_children(node, lowering.rules.non_variables.get(node.type, ""))
    operand = node.named_children[-1]
    is_reference = (node.text or b"").startswith(lowering.rules.reference_prefixes)
    if not (is_reference and operand.type == "identifier"):
        return read
    return Chain(read, flows.create_optional(lowering.scopes.write_name(operand)))


def lower_binary(lowering: Lowering, node: Node) -> Flow:
    known = lowering.function.local_variables
    left, right = lowering.lower_fields(node, "left"), lowering.lower_fields(node, "right")
    if get_text(node.child_by_field_name("operator")) not in _SHORT_CIRCUITS:
        return Chain(left, right)
    lowering.function.count_decisions()
    # A pattern's variable is in scope only where it is bound, so its binding is not optional.
    bound = right.exits.get(flows.NORMAL, flows.Effect()).bound
    declared = lowering.function.local_variables & ~known
    return Chain(left, flows.create_optional(right), flows.create_write(bound & declared))


def lower_closure(lowering: Lowering, node: Node) -> Flow:
    fields = lowering.rules.closures[node.type]
    is_hoisted = node.type in lowering.rules.hoisted.split()
    with lowering.scopes.enter_scope(is_closure=True):
        lowering.declare_all(list_fields(node, fields))
        read = flows.create_read(lowering.lower_children(node, f"{fields} name").exposed)
    return Chain(read, *map(lowering.scopes.write_name, list_fields(node, "name" * is_hoisted)))
