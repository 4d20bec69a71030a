"""Caches the results of a measurement, so that an edited text is measured incrementally."""

from collections.abc import Sequence
from typing import NamedTuple, override

from msgspec.structs import replace
from tree_sitter import Node

from smellgauge.core.facts import Import
from smellgauge.languages.grammar import Grammar
from smellgauge.languages.parsing import ParseSnapshot
from smellgauge.languages.syntax import Span
from smellgauge.metrics.counters import ScopeCounters
from smellgauge.metrics.visitor import MetricsVisitor, Step

_MAX_CACHED_BYTES = 20_000  # of one function, whose text is kept for each level that it is nested


class _CachedFunction(NamedTuple):
    """The result of visiting a function. Spans are relative to its first byte."""

    counters: ScopeCounters
    definitions: list[Span]  # those directly inside it
    comments: list[Span]
    docstrings: list[Span]
    imports: list[Import]


class IncrementalState:
    """The parse tree and function counters of the text that was measured last."""

    def __init__(self) -> None:
        self.snapshot: ParseSnapshot | None = None
        self.functions: dict[object, _CachedFunction] = {}


class IncrementalVisitor(MetricsVisitor):
    """Reuses the counters of unchanged functions from `state`, and stores the new ones there."""

    def __init__(
        self, source: bytes, grammar: Grammar, steps: Sequence[Step], state: IncrementalState
    ) -> None:
        super().__init__(source, grammar, steps)
        self._previous_functions, state.functions = state.functions, {}
        self._current_functions = state.functions

    @override
    def count_function(
        self, counters: ScopeCounters, node: Node, children: list[Node]
    ) -> ScopeCounters:
        start, end = counters.span
        if end - start > _MAX_CACHED_BYTES or node.has_error:
            return self.count_scope(counters, children)
        shape = node.kind_id, node.descendant_count, node.start_point[0] - counters.rows[0]
        key = (
            self.source[start:end],
            shape,
            counters.receiver,
            counters.recursive_callee,
            *counters.parameters,
        )
        comments, docstrings, imports = len(self.comments), len(self.docstrings), len(self.imports)
        if cached := self._previous_functions.get(key):
            if cached.definitions:  # visit them to update their positions
                spans = _shift_spans(cached.definitions, start)
                self.count_scope(
                    counters, [node.descendant_for_byte_range(*s) or node for s in spans]
                )
            self.comments[comments:] = _shift_spans(cached.comments, start)
            self.docstrings[docstrings:] = _shift_spans(cached.docstrings, start)
            self.imports[imports:] = cached.imports
            self._current_functions[key] = _CachedFunction(
                counters := _relocate_counters(cached.counters, counters), *cached[1:]
            )
            return counters
        self.count_scope(counters, children)
        self._current_functions[key] = _CachedFunction(
            counters,
            _shift_spans([scope.span for scope in counters.nested], -start),
            _shift_spans(self.comments[comments:], -start),
            _shift_spans(self.docstrings[docstrings:], -start),
            self.imports[imports:],
        )
        return counters


def _relocate_counters(counts: ScopeCounters, target: ScopeCounters) -> ScopeCounters:
    return replace(
        counts,
        qualified_name=target.qualified_name,
        header=target.header,
        span=target.span,
        rows=target.rows,
        signature_end=target.signature_end,
        nested=target.nested,
        structures=[],
        longest_condition_in=None,
    )


def _shift_spans(spans: list[Span], offset: int) -> list[Span]:
    return spans and [(start + offset, end + offset) for start, end in spans]
