"""Visitor steps for definitions. Each function and class gets its own counters."""

from tree_sitter import Node

from smellgauge.core.facts import Method, Trait
from smellgauge.languages.callbacks import find_callback_name
from smellgauge.languages.nodes import get_code_children, get_dotted_name
from smellgauge.languages.syntax import ANONYMOUS, ClassHeader, FunctionHeader, Header, Role
from smellgauge.metrics import flow
from smellgauge.metrics.counters import ScopeCounters
from smellgauge.metrics.usage import bind_names
from smellgauge.metrics.visitor import MetricsVisitor

_SUBCLASS, _TEST, _NESTED, _STANDALONE = Trait.SUBCLASS, Trait.TEST, Trait.NESTED, Trait.STANDALONE
_UNNAMED_BODY = Role.UNNAMED_BODY


def visit_function(visitor: MetricsVisitor, node: Node) -> None:
    if not _try_visit_function(visitor, node):
        visitor.visit(node.children)


def visit_lambda(visitor: MetricsVisitor, node: Node) -> None:
    """Count an expression lambda as part of the enclosing function."""
    if not _try_visit_function(visitor, node):
        declared = node.child_by_field_name("parameters") or node.child_by_field_name("parameter")
        for parameter in get_code_children(declared) or filter(None, [declared]):
            bind_names(visitor, parameter, visitor.counters.inner_names)
        flow.visit_nested_expression(visitor, node)


def visit_class(visitor: MetricsVisitor, node: Node) -> None:
    header, children = visitor.syntax.parse_class(node), node.children
    if header is None:
        visitor.visit(children)
        return
    if header.bases or header.interfaces:
        header.traits.add(_SUBCLASS)
    if header.body and visitor.roles[header.body.kind_id] is _UNNAMED_BODY:  # this one is named
        index = children.index(header.body)
        children = children[:index] + header.body.children + children[index + 1 :]
    counters = _open_scope(visitor, node, header, header.name, is_method=False)
    visitor.finish_scope(visitor.count_scope(counters, children))


def visit_unnamed_body(visitor: MetricsVisitor, node: Node) -> None:
    counters = visitor.counters
    before, counters.in_unnamed_body = counters.in_unnamed_body, True
    visitor.visit(node.children)
    counters.in_unnamed_body = before


def visit_namespace(visitor: MetricsVisitor, node: Node) -> None:
    """A namespace without a body extends to the end of the file."""
    counters, body = visitor.counters, node.child_by_field_name("body")
    outer = counters.qualified_name
    names = [child for child in get_code_children(node) if "annotation" not in child.type]
    name = node.child_by_field_name("name") or (None if body or not names else names[0])
    counters.qualified_name = join_names(outer, get_dotted_name(name))
    visitor.visit(node.children)
    if body:
        counters.qualified_name = outer


def declare_member(visitor: MetricsVisitor, node: Node) -> None:
    if isinstance(owner := _get_enclosing_header(visitor), ClassHeader):
        visitor.syntax.declare_member(node, owner)


def join_names(scope: str, name: str) -> str:
    return f"{scope}.{name}" if scope and name else scope or name


def _get_enclosing_header(visitor: MetricsVisitor) -> Header | None:
    """Return the enclosing definition, or None in an unnamed body inside a class."""
    counters = visitor.counters
    is_hidden = counters.in_unnamed_body and isinstance(counters.header, ClassHeader)
    return None if is_hidden else counters.header


def _try_visit_function(visitor: MetricsVisitor, node: Node) -> bool:
    enclosing = visitor.counters
    header = visitor.syntax.parse_function(node, enclosing_header := _get_enclosing_header(visitor))
    if header is None:
        return False
    if header.body is None:
        if header.is_method and isinstance(enclosing_header, ClassHeader):
            enclosing_header.methods.append(Method(header.name, frozenset(header.traits)))
        return False
    name = header.name
    if name == ANONYMOUS:
        name = find_callback_name(node, visitor.source) or name
    counters = _open_scope(
        visitor, node, header, join_names(header.owner, name), is_method=header.is_method
    )
    for parameter in header.parameters:
        bind_names(visitor, parameter, counters.parameters)
    counters.receiver = header.receiver or (
        None if enclosing.receiver in counters.parameters else enclosing.receiver
    )
    if not header.is_method:
        header.traits.add(_STANDALONE)
    children = _record_function_name(visitor, counters, header, node.children)
    header.name = name  # set last, because a callback's name declares no variable
    visitor.finish_scope(visitor.count_function(counters, node, children))
    return True


def _record_function_name(
    visitor: MetricsVisitor, counters: ScopeCounters, header: FunctionHeader, children: list[Node]
) -> list[Node]:
    """Return the children still to visit. The name shadows a variable only if it is a value."""
    name = header.name.encode()
    if visitor.syntax.methods_are_values or not header.receiver:
        counters.recursive_callee = visitor.call_prefix + name if header.is_method else name
        counters.inner_names.add(name)
        return children
    counters.recursive_callee = visitor.call_prefix + name
    counters.literals.append(name)
    index = children.index(header.anchor)
    return children[:index] + children[index + 1 :]


def _open_scope(
    visitor: MetricsVisitor, node: Node, header: Header, name: str, *, is_method: bool
) -> ScopeCounters:
    enclosing, first = visitor.counters, header.anchor.start_point[0]
    name, rows = join_names(enclosing.qualified_name, name), (first, node.end_point[0])
    if enclosing_header := enclosing.header:
        if not is_method:
            header.traits.add(_NESTED)
            if visitor.syntax.methods_are_values or isinstance(header, ClassHeader):
                enclosing.inner_names.add(header.name.encode())
        elif _SUBCLASS in enclosing_header.traits:
            header.traits.add(_SUBCLASS)
        if _TEST in enclosing_header.traits:
            header.traits.add(_TEST)
    return ScopeCounters(
        name, header, node.byte_range, rows, _find_signature_end(node, header) or first
    )


def _find_signature_end(node: Node, header: Header) -> int:
    """Return the row on which the last node before the body ends."""
    body = header.body
    start = body.start_byte if body else node.end_byte
    for child in node.children[::-1]:
        if child.end_byte <= start and not child.is_extra:
            return child.end_point[0]
    return 0
