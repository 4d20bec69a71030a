"""Visitor steps for control flow: complexity, nesting and knots."""

from collections.abc import Iterable

from tree_sitter import Node

from smellgauge.languages.nodes import get_code_children
from smellgauge.languages.syntax import Role
from smellgauge.metrics import discounts
from smellgauge.metrics.counters import FlatIf
from smellgauge.metrics.sequences import mark_statement
from smellgauge.metrics.visitor import MetricsVisitor

_IF, _ELSE, _LOOP, _SWITCH, _BINARY = Role.IF, Role.ELSE, Role.LOOP, Role.SWITCH, Role.BINARY
_OPERATOR = Role.OPERATOR


def visit_loop(visitor: MetricsVisitor, node: Node) -> None:
    _count_structure(visitor, node)
    _visit_branch(visitor, node)


def visit_if(visitor: MetricsVisitor, node: Node) -> None:
    counters, flow = visitor.counters, visitor.counters.flow
    previous, number, exits = counters.latest_flat_if, counters.statements, flow.exits
    discounted = counters.discounted_statements
    _count_structure(visitor, node)
    structure_count = len(counters.structures)
    has_alternative = _visit_branch(visitor, node)
    body_size = counters.statements - number
    if (
        has_alternative
        or body_size > discounts.MAX_ARM_STATEMENTS
        or len(counters.structures) > structure_count
    ):
        return
    start, entry_start = node.start_byte, counters.entry_start
    is_entry = body_size == 1 and entry_start > start
    current = FlatIf(
        counters.statements, start, flow.exits > exits, entry_start if is_entry else None
    )
    counters.latest_flat_if = current
    if (current.exits and discounts.is_error_check(visitor, node)) or (
        previous
        and previous.number == number - 1
        and discounts.is_same_list(visitor, previous, current)
    ):
        flow.discounted_decisions += 1
        flow.discounted_cognitive += 1 + len(flow.open_blocks) + flow.expression_depth
        has_initializer = node.child_by_field_name("initializer") is not None
        counters.discounted_statements = discounted + body_size + (not has_initializer)


def visit_loop_clause(visitor: MetricsVisitor, node: Node) -> None:
    _count_structure(visitor, node)
    visitor.counters.flow.branches += 1
    visitor.visit(node.children)


def visit_guard(visitor: MetricsVisitor, node: Node) -> None:
    flow = visitor.counters.flow
    flow.branches += 1
    flow.cognitive += 1
    visitor.visit(node.children)


def visit_switch(visitor: MetricsVisitor, node: Node) -> None:
    _count_structure(visitor, node)
    flow = visitor.counters.flow
    unstructured_jumps, outer_arms, flow.arms_open = flow.unstructured_jumps, flow.arms_open, 0
    _visit_block(visitor, node.children, _SWITCH)
    own_arms, flow.arms_open = flow.arms_open, outer_arms
    flow.switches += own_arms > 0
    flow.essential += own_arms * (flow.unstructured_jumps > unstructured_jumps)


def visit_case(visitor: MetricsVisitor, node: Node) -> None:
    flow = visitor.counters.flow
    if not visitor.syntax.is_default_case(node):
        flow.arms += 1
        flow.arms_open += 1
    visitor.visit(node.children)


def visit_handler(visitor: MetricsVisitor, node: Node) -> None:
    _count_structure(visitor, node)
    flow = visitor.counters.flow
    unstructured_jumps = flow.unstructured_jumps
    flow.branches += 1
    _visit_block(visitor, node.children, _IF)
    flow.essential += flow.unstructured_jumps > unstructured_jumps


def visit_ternary(visitor: MetricsVisitor, node: Node) -> None:
    _count_structure(visitor, node)
    flow, children = visitor.counters.flow, node.children
    is_chain = children[-1].kind_id == node.kind_id
    flow.branches += 1
    flow.expression_depth += 1
    visitor.visit(children[:-1])
    flow.chained_ternaries += is_chain
    visitor.visit(children[-1:])
    flow.chained_ternaries -= is_chain
    flow.expression_depth -= 1


def visit_nested_expression(visitor: MetricsVisitor, node: Node) -> None:
    flow = visitor.counters.flow
    flow.expression_depth += 1
    visitor.visit(node.children)
    flow.expression_depth -= 1


def visit_binary(visitor: MetricsVisitor, node: Node) -> None:
    """Count comparisons and short-circuit operators; each run of the latter adds to cognitive."""
    flow, grammar, roles = visitor.counters.flow, visitor.grammar, visitor.roles
    comparisons, short_circuits, operands = flow.comparisons, [], []
    pending = node.children[::-1]
    while pending:  # not recursive, because generated chains run to thousands of terms
        part = pending.pop()
        role = roles[kind := part.kind_id]
        if role is _BINARY:
            pending += part.children[::-1]
            continue
        if role is not _OPERATOR:
            operands.append(part)
            continue
        visitor.counters.operators.append(kind)
        if kind in grammar.comparisons:
            flow.comparisons += 1
        elif kind in grammar.short_circuits:
            short_circuits.append(part)
    if short_circuits:
        flow.short_circuits += len(short_circuits)
        has_comparison = flow.comparisons > comparisons
        discounts.count_operators(visitor, node, short_circuits, has_comparison=has_comparison)
    visitor.visit(operands)


def visit_break(visitor: MetricsVisitor, node: Node) -> None:
    targets = (_LOOP, _SWITCH) if visitor.syntax.break_leaves_switch else (_LOOP,)
    _visit_local_jump(visitor, node, targets, leaves_loop=True)


def visit_continue(visitor: MetricsVisitor, node: Node) -> None:
    _visit_local_jump(visitor, node, (_LOOP,), leaves_loop=False)


def visit_return(visitor: MetricsVisitor, node: Node) -> None:
    visitor.counters.flow.exits += 1
    if crossed := visitor.counters.flow.open_blocks:
        _count_jump(
            visitor, len(crossed), is_structured=len(crossed) == 1 and crossed[0] is not _LOOP
        )
    visitor.visit(node.children)


def visit_goto(visitor: MetricsVisitor, node: Node) -> None:
    flow = visitor.counters.flow
    flow.cognitive += 1
    flow.discounted_cognitive += 1
    flow.exits += 1
    _count_jump(visitor, len(flow.open_blocks), is_structured=False)
    visitor.visit(node.children)


def _visit_local_jump(
    visitor: MetricsVisitor, node: Node, targets: tuple[Role, ...], *, leaves_loop: bool
) -> None:
    if get_code_children(node):  # it has a label
        visit_goto(visitor, node)
        return
    inward = visitor.counters.flow.open_blocks[::-1]
    crossed = next((n for n, role in enumerate(inward) if role in targets), len(inward))
    visitor.counters.flow.exits += crossed == len(inward)
    _count_jump(visitor, crossed, is_structured=crossed + leaves_loop <= 1)
    visitor.visit(node.children)


def _count_jump(visitor: MetricsVisitor, crossed: int, *, is_structured: bool) -> None:
    """Count a jump across `crossed` blocks. Leaving one block is equivalent to an `else`."""
    flow = visitor.counters.flow
    flow.knots += crossed
    flow.unstructured_jumps += not is_structured


def _count_structure(visitor: MetricsVisitor, node: Node) -> None:
    """Add a control structure to cognitive complexity, weighted by its nesting depth."""
    flow = visitor.counters.flow
    depth = len(flow.open_blocks)
    flow.cognitive += 1 + depth + flow.expression_depth
    flow.discounted_cognitive += flow.chained_ternaries
    visitor.counters.structures.append((node, depth))


def _visit_branch(visitor: MetricsVisitor, node: Node, *, is_arm: bool = False) -> bool:
    """Visit a statement's head at the current depth, and its body and alternatives one deeper.

    `is_arm` marks an `else if` that continues a dispatch. Return whether it has an alternative.
    """
    counters, flow, children = visitor.counters, visitor.counters.flow, node.children
    flow.branches += 1
    unstructured_jumps = flow.unstructured_jumps
    role, fields = visitor.roles[node.kind_id], visitor.grammar.fields
    if role is _IF:
        body = node.child_by_field_id(fields["consequence"])
    else:
        body = node.child_by_field_id(fields["body"])
    body_index = children.index(body) if body else len(children)
    head, alternatives = children[:body_index], children[body_index + 1 :]
    if alternatives:
        first = node.child_by_field_id(fields["alternative"])
        index = alternatives.index(first) if first else len(alternatives)
        head, alternatives = head + alternatives[:index], alternatives[index:]
    _visit_head(visitor, node, head)
    statements = counters.effective_statements if is_arm else 0
    _visit_block(visitor, children[body_index : body_index + 1], role)
    if is_arm:
        flow.discounted_decisions += 1
        flow.discounted_cognitive += 1
        discounts.discount_arm(counters, statements)
    for child in alternatives:
        _visit_alternative(visitor, child, node)
    flow.essential += flow.unstructured_jumps > unstructured_jumps
    return bool(alternatives)


def _visit_head(visitor: MetricsVisitor, node: Node, head: list[Node]) -> None:
    """Visit the condition of `node`. A declaration in `head` is part of the statement `node`."""
    counters, flow = visitor.counters, visitor.counters.flow
    statements, discounted = counters.statements, counters.discounted_statements
    declarations, mark_count = len(counters.declared_rows), len(counters.statement_marks)
    short_circuits, effective_operators = flow.short_circuits, flow.effective_operators
    visitor.visit(head)
    counters.statements, counters.discounted_statements = statements, discounted
    del counters.declared_rows[declarations:], counters.statement_marks[mark_count:]
    if operators := flow.short_circuits - short_circuits:
        effective = flow.effective_operators - effective_operators
        if (effective, operators) > (flow.longest_effective_condition, flow.longest_condition):
            counters.longest_condition_in = node
        flow.longest_condition = max(flow.longest_condition, operators)
        flow.longest_effective_condition = max(flow.longest_effective_condition, effective)


def _visit_alternative(visitor: MetricsVisitor, node: Node, branch: Node) -> None:
    if node.is_extra:
        visitor.visit((node,))
        return
    visitor.counters.flow.cognitive += 1
    if visitor.roles[node.kind_id] is _ELSE and visitor.roles[node.children[-1].kind_id] is _IF:
        visitor.visit(node.children[:-1])
        node = node.children[-1]
    if visitor.roles[node.kind_id] is _IF:
        is_arm = discounts.has_same_subject(visitor, branch.start_byte, node.start_byte)
        mark_statement(visitor.counters, node)
        _visit_branch(visitor, node, is_arm=is_arm)
    else:
        _visit_block(visitor, (node,), _IF)


def _visit_block(visitor: MetricsVisitor, nodes: Iterable[Node], role: Role) -> None:
    counters, flow = visitor.counters, visitor.counters.flow
    counters.end_list()
    flow.open_blocks.append(role)
    if len(flow.open_blocks) > flow.max_nesting:
        flow.max_nesting += 1
    visitor.visit(nodes)
    flow.open_blocks.pop()
    counters.end_list()
