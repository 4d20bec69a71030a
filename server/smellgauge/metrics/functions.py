"""Computes a function's metrics from its counters."""

import re
from itertools import repeat
from math import log2

from smellgauge.core.facts import Metrics
from smellgauge.languages.nodes import is_optional_parameter
from smellgauge.languages.syntax import FunctionHeader
from smellgauge.metrics.classes import RATIO_DIGITS
from smellgauge.metrics.counters import Rows, ScopeCounters
from smellgauge.metrics.lines import LineIndex
from smellgauge.metrics.pruning import PRUNING_LIMITS
from smellgauge.metrics.visitor import MetricsVisitor

_PRUNING_LIMITS = PRUNING_LIMITS["function"]
_OWN_CALL = re.compile(rb"@[^.]*")


def is_prunable(counters: ScopeCounters, header: FunctionHeader, lines: LineIndex) -> bool:
    """The effective metrics that are not tested here never exceed their plain counterparts."""
    flow = counters.flow
    return (
        lines.count_code_lines(counters.rows) <= _PRUNING_LIMITS["code_lines"]
        and counters.effective_statements <= _PRUNING_LIMITS["effective_statements"]
        and flow.effective_cognitive <= _PRUNING_LIMITS["effective_cognitive"]
        and flow.cyclomatic <= _PRUNING_LIMITS["cyclomatic"]
        and flow.max_nesting <= _PRUNING_LIMITS["nesting"]
        and flow.longest_condition <= _PRUNING_LIMITS["condition_operators"]
        and len(header.parameters) <= _PRUNING_LIMITS["parameters"]
    )


def compute_function_metrics(
    visitor: MetricsVisitor,
    counters: ScopeCounters,
    header: FunctionHeader,
    lines: LineIndex,
    rows: Rows,
) -> Metrics:
    flow, cyclomatic = counters.flow, counters.flow.cyclomatic
    code, executable, declaration = _count_lines(visitor, counters, header, lines, rows)
    inputs = counters.get_free_names() - counters.calls
    inputs.update(counters.get_used_members(visitor.member_prefix))
    operators, operands = counters.operators, counters.names + counters.types + counters.literals
    distinct_operators, distinct_operands = len(set(operators)), len(set(operands)) or 1
    volume = (len(operators) + len(operands)) * log2(distinct_operators + distinct_operands)
    difficulty = distinct_operators / 2 * len(operands) / distinct_operands
    chain, foreign, locality = (
        _compute_coupling_metrics(visitor, counters) if counters.members else (0, 0, 1.0)
    )
    return {
        "code_lines": code,
        "executable_lines": executable,
        "declaration_lines": declaration,
        "statements": counters.statements,
        "cyclomatic": cyclomatic,
        "cyclomatic_plain": cyclomatic - flow.short_circuits,
        "cyclomatic_modified": cyclomatic - flow.arms + flow.switches,
        "essential": flow.essential,
        "knots": flow.knots,
        "cognitive": flow.cognitive + flow.recursive,
        "nesting": flow.max_nesting,
        "comparisons": flow.comparisons,
        "condition_operators": flow.longest_condition,
        "parameters": len(header.parameters),
        "locals": len(counters.bound) - (b"_" in counters.bound),
        "calls": len(counters.calls),
        "inputs": len(header.parameters) + len(inputs),
        "chain": chain,
        "foreign_members": foreign,
        "locality": locality,
        "halstead_operators": len(operators),
        "halstead_operands": len(operands),
        "halstead_distinct_operators": distinct_operators,
        "halstead_distinct_operands": distinct_operands,
        "halstead_effort": round(volume * difficulty),
        "effective_statements": counters.effective_statements,
        "effective_cyclomatic": flow.effective_cyclomatic,
        "effective_cognitive": flow.effective_cognitive,
        "effective_operators": flow.longest_effective_condition,
        "required_parameters": sum(not is_optional_parameter(p) for p in header.parameters),
    }


def _count_lines(
    visitor: MetricsVisitor,
    counters: ScopeCounters,
    header: FunctionHeader,
    lines: LineIndex,
    rows: Rows,
) -> tuple[int, int, int]:
    """Return code, executable and declaration lines. A nested definition counts as one line."""
    first, last = rows
    code, executable = (
        lines.count_code_lines(rows),
        lines.count_significant_lines((_find_body_row(visitor, header, last), last)),
    )
    counted = first  # definitions may share a line
    for inner in counters.nested:
        rows = max(inner.rows[0], counted) + 1, min(inner.rows[1], last)
        code -= lines.count_code_lines(rows)
        executable -= lines.count_significant_lines(rows)
        counted = max(counted, rows[1])
    declaration = lines.count_significant_lines((first, counters.signature_end))
    for start, end, executes in counters.declared_rows:
        declaration += (count := lines.count_significant_lines((first + start, first + end)))
        executable -= 0 if executes else count
    return code, max(executable, 0), min(declaration, code)


def _find_body_row(visitor: MetricsVisitor, header: FunctionHeader, last: int) -> int:
    """Return the row of the first statement, or `last + 1` if there is none."""
    body = header.body
    if body and body.kind_id in visitor.grammar.blocks:
        body = body.named_child(0) if body.named_child_count else None
        while body and body.is_extra:
            body = body.next_named_sibling
    return body.start_point[0] if body else last + 1


def _compute_coupling_metrics(
    visitor: MetricsVisitor, counters: ScopeCounters
) -> tuple[int, int, float]:
    """Return the metrics `chain`, `foreign_members` and `locality`."""
    members = counters.members
    owners = [owner for owner in members if owner and owner != counters.receiver]
    chain = max(map(bytes.count, owners, repeat(b".")), default=-1) + 1
    foreign = max(
        [len(members[name]) for name in counters.parameters if name in members], default=0
    )
    if not foreign:
        return chain, 0, 1.0
    own = members.get(counters.receiver, set())
    if visitor.syntax.implicit_receiver:
        own = own.union(counters.get_free_names(), filter(_OWN_CALL.fullmatch, counters.calls))
    return chain, foreign, round(len(own) / (len(own) + foreign), RATIO_DIGITS)
