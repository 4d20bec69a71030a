"""Visitor steps for operands: the names that code reads, binds and calls."""

import re
from functools import lru_cache

from tree_sitter import Node

from smellgauge.languages.syntax import FIRST_CHILD, FunctionHeader, Role
from smellgauge.metrics.discounts import discount_list_entry
from smellgauge.metrics.visitor import MetricsVisitor

_UNNAMED = b"?"  # stands for an owner that is no chain of names, as in `f(x).y`
_DOTTED_NAME = re.compile(rb"[\w\x80-\xff]+(?:\.[\w\x80-\xff]+)*")
_NAME, _MEMBER, _CALL, _METHOD_CALL = Role.NAME, Role.MEMBER, Role.CALL, Role.METHOD_CALL
_PATH, _PLAIN = Role.PATH, Role.PLAIN
_BRACE = ord("{")
_COMMENT_MARK = re.compile(rb"#|/[/*]")
_MAX_CACHED_IMPORTS = 5000


def visit_string(visitor: MetricsVisitor, node: Node) -> None:
    counters, content = visitor.counters, visitor.source[node.start_byte : node.end_byte]
    if counters.names is counters.types:  # a quoted annotation
        counters.types.append(content.strip(b"\"'"))
        return
    counters.literals.append(content)
    if _BRACE in content:
        visitor.visit(node.named_children)


def visit_comment(visitor: MetricsVisitor, node: Node) -> None:
    visitor.comments.append(node.byte_range)


def visit_statement_or_docstring(visitor: MetricsVisitor, node: Node) -> None:
    children = node.children
    if children[0].kind_id in visitor.grammar.docstrings and _is_docstring(visitor, children):
        visitor.docstrings.append(node.byte_range)
        return
    visitor.counters.statements += 1
    discount_list_entry(visitor, node)
    visitor.visit(children)


def visit_type(visitor: MetricsVisitor, node: Node) -> None:
    counters = visitor.counters
    names, counters.names = counters.names, counters.types
    visitor.visit(node.children)
    counters.names = names


def visit_typed(visitor: MetricsVisitor, node: Node) -> None:
    children, declared = node.children, node.child_by_field_id(visitor.grammar.fields["type"])
    if declared and visitor.roles[declared.kind_id] is _NAME:
        visitor.counters.types.append(visitor.source[declared.start_byte : declared.end_byte])
        children = children.copy()
        children.remove(declared)
    visitor.visit(children)


def visit_path(visitor: MetricsVisitor, node: Node) -> bytes:
    names = _split_path(visitor.source[node.start_byte : node.end_byte])
    visitor.counters.types += names
    return names[0]


def visit_member(visitor: MetricsVisitor, node: Node, parts: list[Node] | None = None) -> bytes:
    counters, source, parts = visitor.counters, visitor.source, parts or node.children
    first, last = parts[0], parts[-1]
    if visitor.roles[first.kind_id] is _NAME:
        counters.names.append(owner := source[first.start_byte : first.end_byte])
    else:
        owner = _visit_operand(visitor, first)
    counters.literals.append(name := source[last.start_byte : last.end_byte])
    counters.members[owner].add(name)
    if len(parts) == 3:
        counters.operators.append(parts[1].kind_id)
    else:
        visitor.visit(parts[1:-1])
    return visitor.member_prefix + name if owner == counters.receiver else owner + b"." + name


def visit_labelled(visitor: MetricsVisitor, node: Node) -> None:
    children = node.children
    if children[0].descendant_count <= 2:
        visitor.counters.literals.append(visitor.get_text(children[0]))
        children = children[1:]
    visitor.visit(children)


def visit_call(visitor: MetricsVisitor, node: Node) -> bytes:
    children = node.children
    callee = _visit_operand(visitor, children[0])
    if len(children) > 2:
        visitor.visit(children[1:-1])
    return _record_call(visitor, callee, children[-1])


def visit_method_call(visitor: MetricsVisitor, node: Node) -> bytes:
    """A call on the receiver uses no variable, whatever the method is called."""
    *parts, arguments = node.children
    if len(parts) > 1 and parts[0].kind_id not in visitor.grammar.this:
        return _record_call(visitor, visit_member(visitor, node, parts), arguments)
    visitor.visit(parts[:-1])
    visitor.counters.literals.append(name := visitor.get_text(parts[-1]))
    return _record_call(visitor, visitor.call_prefix + name, arguments)


def visit_creation(visitor: MetricsVisitor, node: Node) -> None:
    if created := node.child_by_field_name("type") or node.child_by_field_name("constructor"):
        visitor.counters.calls.add(visitor.get_text(created).partition(b"<")[0])
    visit_typed(visitor, node)


def visit_outer_names(visitor: MetricsVisitor, node: Node) -> None:
    visitor.counters.outer_names += map(visitor.get_text, node.named_children)
    visitor.visit(node.children)


def visit_import(visitor: MetricsVisitor, node: Node) -> None:
    """Record an import statement. Results are cached by text, since files repeat imports."""
    content, known = visitor.source[node.start_byte : node.end_byte], visitor.grammar.import_cache
    if (imports := known.get(content)) is None or node.has_error:
        imports = list(visitor.syntax.parse_imports(node))
        if node.has_error or _COMMENT_MARK.search(content):
            _collect_comments(visitor, node)
        elif len(known) < _MAX_CACHED_IMPORTS:
            known[content] = imports
    visitor.imports += imports


def bind_names(visitor: MetricsVisitor, target: Node, names: set[bytes]) -> None:
    """Add to `names` those that a pattern binds."""
    role = visitor.roles[kind := target.kind_id]
    if role is _NAME:
        names.add(visitor.source[target.start_byte : target.end_byte])
    elif role is _MEMBER:
        owner, _, name = visitor.get_text(target).rpartition(b".")
        if owner == visitor.counters.receiver:
            visitor.counters.assigned_members.append(name)
    elif (field := visitor.grammar.patterns.get(kind)) == FIRST_CHILD:
        bind_names(visitor, target.children[0], names)
    elif field == "":
        for part in target.named_children:
            bind_names(visitor, part, names)
    elif field and (only := target.child_by_field_name(field)):
        bind_names(visitor, only, names)


def _visit_operand(visitor: MetricsVisitor, node: Node) -> bytes:
    """Visit an owner or a callee, and return its dotted path."""
    role = visitor.roles[node.kind_id]
    if role is _NAME:
        visitor.counters.names.append(name := visitor.source[node.start_byte : node.end_byte])
        return name
    if role is _MEMBER:
        return visit_member(visitor, node)
    if role is _CALL:
        return visit_call(visitor, node)
    if role is _METHOD_CALL:
        return visit_method_call(visitor, node)
    if role is _PATH:
        return visit_path(visitor, node)
    visitor.visit((node,))
    return _UNNAMED


def _record_call(visitor: MetricsVisitor, callee: bytes, arguments: Node) -> bytes:
    """A call without arguments continues a chain of names: `a.b().c`."""
    counters = visitor.counters
    counters.calls.add(callee)
    if callee == counters.recursive_callee and isinstance(counters.header, FunctionHeader):
        is_same_overload = arguments.named_child_count == len(counters.header.parameters)
        counters.flow.recursive |= is_same_overload or not visitor.syntax.implicit_receiver
    if visitor.roles[arguments.kind_id] is not _PLAIN:  # a tagged template
        visitor.visit((arguments,))
    elif arguments.descendant_count > 3:
        visitor.visit(arguments.children)
    else:
        counters.operators.append(visitor.grammar.parenthesis)
        return callee + b"()"
    return _UNNAMED


@lru_cache(maxsize=4096)
def _split_path(content: bytes) -> list[bytes]:
    """`a::b<c>` names `a.b` and `c`."""
    dotted = content.replace(b"global::", b"").replace(b"::", b".")
    return _DOTTED_NAME.findall(dotted) or [_UNNAMED]


def _collect_comments(visitor: MetricsVisitor, node: Node) -> None:
    for child in node.named_children:
        if child.kind_id in visitor.grammar.comments:
            visitor.comments.append(child.byte_range)
        else:
            _collect_comments(visitor, child)


def _is_docstring(visitor: MetricsVisitor, parts: list[Node]) -> bool:
    """A string statement is a docstring unless it interpolates code."""
    return len(parts) == 1 and visitor.get_text(parts[0]).lstrip(b"rRuU")[:1] in b"\"'"
