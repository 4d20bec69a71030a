"""Builds the table that maps each node kind to its visitor step."""

from functools import cache

from tree_sitter import Node

from smellgauge.languages import load_syntax
from smellgauge.languages.grammar import Grammar
from smellgauge.languages.syntax import FIRST_CHILD, Role
from smellgauge.metrics import discounts, flow, scopes, sequences, usage
from smellgauge.metrics.visitor import Handler, MetricsVisitor, Step

_EQUALS = ord("=")
_STATEMENT_ROLES = Role.STATEMENT_OR_DOCSTRING, Role.CASE, Role.HANDLER
_STEPS: dict[Role, Step] = {
    Role.STRING: usage.visit_string,
    Role.COMMENT: usage.visit_comment,
    Role.STATEMENT_OR_DOCSTRING: usage.visit_statement_or_docstring,
    Role.TYPE: usage.visit_type,
    Role.TYPED: usage.visit_typed,
    Role.PATH: usage.visit_path,
    Role.MEMBER: usage.visit_member,
    Role.LABELLED: usage.visit_labelled,
    Role.CALL: usage.visit_call,
    Role.METHOD_CALL: usage.visit_method_call,
    Role.CREATION: usage.visit_creation,
    Role.OUTER_NAMES: usage.visit_outer_names,
    Role.IMPORT: usage.visit_import,
    Role.IF: flow.visit_if,
    Role.ELSE: Role.PLAIN,
    Role.LOOP: flow.visit_loop,
    Role.LOOP_CLAUSE: flow.visit_loop_clause,
    Role.GUARD: flow.visit_guard,
    Role.SWITCH: flow.visit_switch,
    Role.CASE: flow.visit_case,
    Role.HANDLER: flow.visit_handler,
    Role.TERNARY: flow.visit_ternary,
    Role.BINARY: flow.visit_binary,
    Role.BREAK: flow.visit_break,
    Role.CONTINUE: flow.visit_continue,
    Role.RETURN: flow.visit_return,
    Role.GOTO: flow.visit_goto,
    Role.LAMBDA: scopes.visit_lambda,
    Role.FUNCTION: scopes.visit_function,
    Role.CLASS: scopes.visit_class,
    Role.UNNAMED_BODY: scopes.visit_unnamed_body,
    Role.NAMESPACE: scopes.visit_namespace,
}


@cache
def build_dispatch_table(dialect: str) -> tuple[Grammar, list[Step]]:
    syntax = load_syntax(dialect)
    grammar = Grammar(syntax)
    steps: list[Step] = list(grammar.roles)
    binders = {
        kind: f for names, f in syntax.binders.items() for kind in grammar.get_kind_ids(names)
    }
    for kind in range(grammar.parser_language.node_kind_count):
        steps[kind] = _STEPS.get(grammar.roles[kind], grammar.roles[kind])
        if kind in binders:
            steps[kind] = _wrap_binder(binders[kind], _get_handler(steps[kind]))
    statements = grammar.get_kind_ids(syntax.statements)
    declarations = statements & grammar.get_kind_ids(syntax.declarations)
    entries = statements & grammar.get_kind_ids("expression_statement assignment_statement")
    for kinds, wrap in (
        (grammar.get_kind_ids(syntax.members), _wrap_member),
        (grammar.get_kind_ids(syntax.arms or syntax.roles[Role.CASE]), _wrap_arm),
        (declarations, _wrap_declaration),
        (entries, _wrap_list_entry),
        (statements - declarations - entries, _wrap_statement),
    ):
        for kind in kinds:
            steps[kind] = wrap(_get_handler(steps[kind]))
    clauses = (syntax.roles.get(role, "") for role in _STATEMENT_ROLES)
    for kind in statements | grammar.get_kind_ids(" ".join(clauses)):
        steps[kind] = sequences.wrap_marker(_get_handler(steps[kind]))
    return grammar, steps


def _get_handler(step: Step) -> Handler | None:
    """Return None if `step` only visits the children, which the wrappers do inline."""
    return None if isinstance(step, Role) else step


def _wrap_statement(next_handler: Handler | None) -> Handler:
    def count_statement(visitor: MetricsVisitor, node: Node) -> None:
        visitor.counters.statements += 1
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)

    return count_statement


def _wrap_list_entry(next_handler: Handler | None) -> Handler:
    def count_entry(visitor: MetricsVisitor, node: Node) -> None:
        visitor.counters.statements += 1
        discounts.discount_list_entry(visitor, node)
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)

    return count_entry


def _wrap_arm(next_handler: Handler | None) -> Handler:
    def count_arm(visitor: MetricsVisitor, node: Node) -> None:
        counters = visitor.counters
        statements = counters.effective_statements
        counters.end_list()
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)
        discounts.discount_arm(counters, statements)

    return count_arm


def _wrap_binder(field: str, next_handler: Handler | None) -> Handler:
    def bind_first(visitor: MetricsVisitor, node: Node) -> None:
        usage.bind_names(visitor, node.children[0], visitor.counters.bound)
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)

    def bind_targets(visitor: MetricsVisitor, node: Node) -> None:
        for target in (
            node.children_by_field_name(field) if field else visitor.syntax.get_bound_targets(node)
        ):
            usage.bind_names(visitor, target, visitor.counters.bound)
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)

    return bind_first if field == FIRST_CHILD else bind_targets


def _wrap_declaration(next_handler: Handler | None) -> Handler:
    def count_declaration(visitor: MetricsVisitor, node: Node) -> None:
        counters = visitor.counters
        counters.statements += 1
        if counters.recursive_callee is not None:  # it is a function
            top, assigns = counters.rows[0], visitor.syntax.declarations_assign
            executes = assigns and _EQUALS in visitor.source[node.start_byte : node.end_byte]
            counters.discounted_statements += not executes
            counters.declared_rows.append(
                (node.start_point[0] - top, node.end_point[0] - top, executes)
            )
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)

    return count_declaration


def _wrap_member(next_handler: Handler | None) -> Handler:
    def declare_member(visitor: MetricsVisitor, node: Node) -> None:
        scopes.declare_member(visitor, node)
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)

    return declare_member
