"""Recognizes what the effective metrics leave out: lists, flat dispatch and default values."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise

from tree_sitter import Node

from smellgauge.languages.syntax import Role
from smellgauge.metrics.counters import FlatIf, ScopeCounters
from smellgauge.metrics.visitor import MetricsVisitor

MAX_ARM_STATEMENTS = 3  # the size of an arm that is still a row of a table

# Whitespace and opening parentheses are optional everywhere, since a formatter may add them.
_NAME = rb"[\w$\x80-\xff]++"
_ACCESS = rb"\s*+(?:\??\.|->|::)\s*+"
_ENTRY = re.compile(rb"(%b)((?:%b(%b))*)\s*+([(\[]|=(?!=))" % (_NAME, _ACCESS, _NAME))
_SUBJECT = re.compile(
    rb"(?:[\s(!*]|(?:if|elif|not|typeof|await)\b)*+(%b(?:\s*+\(\s*+%b)?+(?:%b%b)*+)"
    % (_NAME, _NAME, _ACCESS, _NAME)
)
_STRING = re.compile(rb"""\s*+["'`]""")
_CONDITION_ROLES = (Role.IF, Role.LOOP, Role.GUARD, Role.TERNARY)
_NEGATIONS = ("not_operator", "unary_expression")


def discount_list_entry(visitor: MetricsVisitor, node: Node) -> None:
    """Discount the statement `node`, just counted, if it continues a declarative list."""
    counters, start = visitor.counters, node.start_byte
    is_adjacent = counters.entry_number == counters.statements - 1
    if is_adjacent and _has_same_key(visitor, counters.entry_start, start):
        counters.discounted_statements += 1
    counters.entry_number, counters.entry_start = counters.statements, start


def discount_arm(counters: ScopeCounters, statements_before: int) -> None:
    """Discount the first statements of an arm. `statements_before` is the effective count."""
    arm_size = counters.effective_statements - statements_before
    counters.discounted_statements += min(arm_size, MAX_ARM_STATEMENTS)


def is_error_check(visitor: MetricsVisitor, node: Node) -> bool:
    """Whether the `if` statement `node` does what an exception does in other languages."""
    error_check = visitor.syntax.error_check
    condition = node.child_by_field_name("condition") if error_check else None
    return condition is not None and b"".join(visitor.get_text(condition).split()) == error_check


def is_same_list(visitor: MetricsVisitor, first: FlatIf, second: FlatIf) -> bool:
    """Whether two adjacent `if` statements dispatch on one value, or set options of one object."""
    if first.exits and second.exits:
        return has_same_subject(visitor, first.start, second.start)
    return (
        first.entry_start is not None
        and second.entry_start is not None
        and _has_same_key(visitor, first.entry_start, second.entry_start)
    )


def has_same_subject(visitor: MetricsVisitor, first_start: int, second_start: int) -> bool:
    """Whether the conditions at two offsets test the same value, as `x == 1` and `x == 2` do."""
    subject = _parse_subject(visitor.source, first_start)
    return subject is not None and subject == _parse_subject(visitor.source, second_start)


def count_operators(
    visitor: MetricsVisitor, node: Node, operators: list[Node], *, has_comparison: bool
) -> None:
    """Add the short-circuit `operators` of `node` to the cognitive and effective counters."""
    flow, grammar = visitor.counters.flow, visitor.grammar
    logical = [operator for operator in operators if operator.kind_id not in grammar.coalescing]
    kinds = [operator.kind_id for operator in logical]
    may_be_default = not has_comparison and grammar.fallbacks.issuperset(kinds)
    if not logical or _is_value(visitor, node, may_be_default=may_be_default):
        logical, kinds = [], []
    starts = [node.start_byte, *(operator.end_byte for operator in logical)]
    repeats = sum(has_same_subject(visitor, *pair) for pair in pairwise(starts))
    flow.effective_operators += len(logical) - repeats
    # One for each group of terms, so that parentheses which restate precedence change nothing.
    conjunctions = sum(kind in grammar.conjunctions for kind in _drop_repeats(kinds))
    groups = conjunctions + (not grammar.conjunctions.issuperset(kinds))
    runs = len(_drop_repeats(operator.kind_id for operator in operators))
    flow.operator_groups += groups
    flow.cognitive += runs
    flow.discounted_cognitive += runs - groups


def _is_value(visitor: MetricsVisitor, node: Node, *, may_be_default: bool) -> bool:
    """Whether the logical expression `node` selects a default value or a piece of markup."""
    grammar = visitor.grammar
    if not (may_be_default or grammar.markup):
        return False
    parent = node.parent
    while parent and parent.type == "parenthesized_expression":
        parent = parent.parent
    if parent is None or parent.kind_id in grammar.markup:
        return True
    role = visitor.roles[parent.kind_id]
    is_term = role is Role.BINARY and parent.children[1].kind_id in grammar.short_circuits
    return may_be_default and not (is_term or role in _CONDITION_ROLES or parent.type in _NEGATIONS)


def _has_same_key(visitor: MetricsVisitor, first_start: int, second_start: int) -> bool:
    if visitor.source[first_start] != visitor.source[second_start]:  # avoids most of the parsing
        return False
    key = _parse_entry_key(visitor, first_start)
    return key is not None and key == _parse_entry_key(visitor, second_start)


def _parse_entry_key(visitor: MetricsVisitor, start: int) -> bytes | None:
    """Return the object that the statement at `start` configures, or the function that it calls."""
    match = _ENTRY.match(visitor.source, start)
    if match is None:
        return None
    name, members, last_member, symbol = match.groups()
    if not members:  # `table[key] = ...`, or `register("key", ...)`
        is_keyed_call = symbol == b"(" and _STRING.match(visitor.source, match.end())
        return name + symbol if is_keyed_call or symbol == b"[" else None
    is_step = symbol == b"(" and name == visitor.counters.receiver
    return name + b"".join((members if is_step else members.removesuffix(last_member)).split())


def _parse_subject(source: bytes, start: int) -> bytes | None:
    match = _SUBJECT.match(source, start)
    return b"".join(match[1].split()) if match else None


def _drop_repeats(kinds: Iterable[int]) -> list[int]:
    return [kind for kind, _ in groupby(kinds)]
