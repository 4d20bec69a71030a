"""Fingerprints the statements of each function, from the tokens that the visitor collected."""

from array import array
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from operator import itemgetter
from zlib import crc32

from msgspec import msgpack
from tree_sitter import Node

from smellgauge.core.facts import (
    MIN_COPY_STATEMENTS,
    Entity,
    ScopeLayout,
    ScopeOperands,
    StatementSequence,
    Trait,
)
from smellgauge.languages.grammar import Grammar
from smellgauge.languages.syntax import FunctionHeader
from smellgauge.metrics.counters import ScopeCounters
from smellgauge.metrics.visitor import Handler, MetricsVisitor

# A formatter adds parentheses and braces. `else` and `finally` trail the previous statement.
_SYNONYMS = {"else": "{", "finally": "{", "elif": "if", "let": "var", "const": "var", ":=": "="}
_LAYOUT_OPERATORS = b"({"


def mark_statement(counters: ScopeCounters, node: Node) -> None:
    """Record that the tokens collected from now on belong to the statement `node`."""
    top = counters.rows[0]
    counters.statement_marks.append(
        (
            node.start_point[0] - top,
            node.end_point[0] - top,
            len(counters.operators),
            len(counters.names),
            len(counters.literals),
            len(counters.types),
        )
    )


def wrap_marker(next_handler: Handler | None) -> Handler:
    def mark_and_visit(visitor: MetricsVisitor, node: Node) -> None:
        mark_statement(visitor.counters, node)
        next_handler(visitor, node) if next_handler else visitor.visit(node.children)

    return mark_and_visit


def iter_sequences(
    grammar: Grammar, scope: ScopeCounters, build_declaration: Callable[[ScopeCounters], Entity]
) -> Iterator[StatementSequence]:
    """Yield a sequence for each outermost function in `scope` that is long enough to be a copy."""
    for inner in scope.nested:
        if inner.header is None or Trait.TEST in inner.header.traits:
            continue
        if not isinstance(inner.header, FunctionHeader):
            yield from iter_sequences(grammar, inner, build_declaration)
        elif inner.nested or len(inner.statement_marks) >= MIN_COPY_STATEMENTS:
            functions = _list_functions(inner)
            if sum(len(function.statement_marks) for function in functions) >= MIN_COPY_STATEMENTS:
                yield _build_sequence(grammar, functions, build_declaration)


def _list_functions(outermost: ScopeCounters) -> list[ScopeCounters]:
    """Return `outermost` and the functions inside it, each before those that it encloses."""
    functions, pending = [], [outermost]
    while pending:
        scope = pending.pop()
        if isinstance(scope.header, FunctionHeader):
            functions.append(scope)
        pending += scope.nested[::-1]
    return functions


def _build_sequence(
    grammar: Grammar,
    functions: list[ScopeCounters],
    build_declaration: Callable[[ScopeCounters], Entity],
) -> StatementSequence:
    get_code, first_row = _build_operator_codes(grammar).__getitem__, functions[0].rows[0]
    shapes: list[tuple[int, int]] = []  # each with its row
    layouts: list[ScopeLayout] = []
    operands: list[ScopeOperands] = []
    for function in functions:
        codes, offset = bytes(map(get_code, function.operators)), function.rows[0] - first_row
        streams = function.names, function.literals, function.types
        marks = [*function.statement_marks, (0, 0, len(codes), *map(len, streams))]
        shapes += [
            (
                start[0] + offset,
                crc32(
                    codes[start[2] : end[2]].translate(None, _LAYOUT_OPERATORS),
                    end[3] - start[3] + end[4] - start[4],
                ),
            )
            for start, end in pairwise(marks)
        ]
        layouts.append((offset, marks, codes, sorted(function.bound | function.parameters)))
        operands.append(streams)
    if len(functions) > 1:
        shapes.sort(key=itemgetter(0))
    declared = (f for f in functions[1:] if len(f.statement_marks) >= MIN_COPY_STATEMENTS)
    return StatementSequence(
        list(map(build_declaration, (functions[0], *declared))),
        array("I", filter(None, map(itemgetter(1), shapes))).tobytes(),
        msgpack.encode(operands),
        msgpack.encode(layouts),
    )


@cache
def _build_operator_codes(grammar: Grammar) -> list[int]:
    """Map each kind id to one byte that depends on the token's text, so that dialects agree."""
    language = grammar.parser_language
    names = (language.node_kind_for_id(kind) or "" for kind in range(language.node_kind_count))
    tokens = (_SYNONYMS.get(name, name).encode() for name in names)
    return [token[0] if len(token) == 1 else crc32(token) % 128 + 128 for token in tokens]
