"""Lowers the control statements, whose node kinds and fields the grammars largely share."""

from contextlib import nullcontext

from tree_sitter import Node

from smellgauge.languages.nodes import get_children_of_kind, get_code_children, get_text
from smellgauge.refactoring import flow as flows
from smellgauge.refactoring.braces import lowering as expressions
from smellgauge.refactoring.braces.lowering import Handler, Handlers, Lowering, list_fields
from smellgauge.refactoring.braces.rules import BindingRules
from smellgauge.refactoring.flow import BRANCH, BREAK, CONTINUE, EMPTY, RAISE, Chain, Flow
from smellgauge.refactoring.statements import Shape

_JUMPS = {
    "return_statement": flows.RETURN,
    "throw_statement": RAISE,
    "break_statement": BREAK,
    "continue_statement": CONTINUE,
}


def create_handlers(rules: BindingRules) -> Handlers:
    table: list[tuple[str, Handler, Shape]] = [
        (" ".join(rules.declarations), expressions.lower_declaration, Shape.SIMPLE),
        (rules.assignments, expressions.lower_assignment, Shape.SIMPLE),
        (rules.updates, expressions.lower_update, Shape.SIMPLE),
        (rules.references, expressions.lower_reference, Shape.SIMPLE),
        (" ".join(rules.closures), expressions.lower_closure, Shape.SIMPLE),
        ("binary_expression", expressions.lower_binary, Shape.SIMPLE),
        (" ".join(_JUMPS), _lower_jump, Shape.SIMPLE),
        ("goto_statement", _lower_goto, Shape.SIMPLE),
        ("labeled_statement", _lower_labeled, Shape.SIMPLE),
        (rules.blocks, Lowering.lower_body, Shape.SCOPE),
        ("if_statement ternary_expression conditional_expression", _lower_if, Shape.BRANCH),
        (rules.switches, _lower_switch, Shape.BRANCH),
        ("for_statement while_statement do_statement", _lower_loop, Shape.LOOP),
        (" ".join(rules.foreach_loops), _lower_loop, Shape.LOOP),
        ("try_statement try_with_resources_statement", _lower_try, Shape.GUARDED),
    ]
    return {kind: (lower, shape) for kinds, lower, shape in table for kind in kinds.split()}


def _lower_jump(lowering: Lowering, node: Node) -> Flow:
    kind, operands = _JUMPS[node.type], get_code_children(node)
    if kind in (BREAK, CONTINUE):
        return flows.create_jump(" ".join([kind, *map(get_text, operands)]))
    values = lowering.lower_all(operands) if operands else flows.create_read(lowering.results)
    return Chain(values, flows.create_jump(kind))


def _lower_goto(lowering: Lowering, _: Node) -> Flow:
    """The target is not followed: it may read every variable that is declared so far."""
    return flows.create_read(lowering.function.local_variables)


def _lower_labeled(lowering: Lowering, node: Node) -> Flow:
    label, *statements = get_code_children(node)
    return flows.Redirection(lowering.lower_all(statements), {f"{BREAK} {get_text(label)}": EMPTY})


def _lower_if(lowering: Lowering, node: Node) -> Flow:
    lowering.function.count_decisions()
    lower = lowering.lower_body if node.type == "if_statement" else lowering.lower_node
    with lowering.scopes.enter_scope() if list_fields(node, "initializer") else nullcontext():
        condition = Chain(lowering.lower_fields(node, "initializer condition"), BRANCH)
        branches = [
            lower(get_code_children(branch)[-1] if branch.type == "else_clause" else branch)
            for branch in list_fields(node, "consequence alternative")
        ]
    return flows.create_conditional(condition, *(branches or [EMPTY]))


def _lower_loop(lowering: Lowering, node: Node) -> Flow:
    lowering.function.count_decisions()
    header = next(iter(get_children_of_kind(node, "for_clause", "range_clause")), node)
    with lowering.scopes.enter_scope():
        start, condition = _lower_loop_header(lowering, header)
        body = lowering.lower_body(node.child_by_field_name("body"))
        update = lowering.lower_fields(header, "update increment")
    if node.parent and node.parent.type == "labeled_statement":
        label = get_text(node.parent.named_children[0])
        body = flows.Redirection(body, {f"{CONTINUE} {label}": EMPTY})
    if node.type == "do_statement":
        return flows.create_loop(EMPTY, body, condition)
    return Chain(start, flows.create_loop(condition, body, update))


def _lower_loop_header(lowering: Lowering, header: Node) -> tuple[Flow, Flow]:
    """Return what runs once, and the condition."""
    if field := lowering.rules.foreach_loops.get(header.type):
        iterable = lowering.lower_children(header, f"{field} body type")
        return iterable, Chain(BRANCH, lowering.declare_all(list_fields(header, field)))
    start = lowering.lower_fields(header, "init initializer")
    return start, Chain(
        lowering.lower_children(header, "init initializer update increment body"), BRANCH
    )


def _lower_switch(lowering: Lowering, node: Node) -> Flow:
    kinds = lowering.rules.cases.split()
    cases = get_children_of_kind(node.child_by_field_name("body") or node, *kinds)
    with lowering.scopes.enter_scope():
        subject = lowering.lower_fields(node, "initializer condition value")
        aliases = lowering.declare_all(list_fields(node, "alias"))
        # A case is entered by its label, or from the end of the previous case.
        flow = flows.create_jump(flows.FALSE)
        for case in cases:
            condition, body = _lower_case(lowering, case)
            flow = Chain(flows.Redirection(flow, {flows.FALSE: condition}), body)
    return Chain(subject, aliases, flows.Redirection(flow, {flows.FALSE: EMPTY, BREAK: EMPTY}))


def _lower_case(lowering: Lowering, case: Node) -> tuple[Flow, Flow]:
    lowering.function.count_decisions()
    separators = get_children_of_kind(case, ":", "->")
    start = separators[-1].end_byte if separators else case.end_byte
    children = get_code_children(case)
    is_separate = case.type == "switch_rule" or not lowering.rules.has_fallthrough
    with lowering.scopes.enter_scope() if is_separate else nullcontext():
        labels = lowering.lower_all(child for child in children if child.start_byte < start)
        body = lowering.lower_statements([c for c in children if c.start_byte >= start])
    return Chain(labels, BRANCH), Chain(body, flows.create_jump(BREAK) if is_separate else EMPTY)


def _lower_try(lowering: Lowering, node: Node) -> Flow:
    with lowering.scopes.enter_scope():
        flow: Flow = lowering.lower_fields(node, "resources body")
    arms = []
    for clause in get_children_of_kind(node, "catch_clause"):
        lowering.function.count_decisions()
        with lowering.scopes.enter_scope():
            arms.append((BRANCH, lowering.lower_node(clause)))
    flow = flows.Redirection(flow, {RAISE: flows.create_cascade(arms, flows.create_jump(RAISE))})
    for clause in get_children_of_kind(node, "finally_clause"):
        flow = flows.create_finally(flow, lowering.lower_children(clause))
    return flow
