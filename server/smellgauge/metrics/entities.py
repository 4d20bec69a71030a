"""Builds entities from the counters of a finished visitor."""

from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter

from smellgauge.core.facts import Entity, Extension, Metrics, Trait
from smellgauge.languages.syntax import ClassHeader, FunctionHeader, Header
from smellgauge.metrics.classes import compute_class_metrics, infer_class_traits
from smellgauge.metrics.counters import Rows, ScopeCounters
from smellgauge.metrics.functions import compute_function_metrics, is_prunable
from smellgauge.metrics.lines import ColumnResolver, LineIndex
from smellgauge.metrics.membership import (
    collect_class_members,
    collect_extension_members,
    collect_inheritable_members,
    collect_references,
    count_class_statements,
    count_method_statements,
)
from smellgauge.metrics.pruning import is_prunable_class
from smellgauge.metrics.visitor import MetricsVisitor

_Rows = tuple[int, int, int]  # of its first decorator, its name and its last code
_OPEN = Trait.OPEN


class EntityBuilder:
    def __init__(
        self, visitor: MetricsVisitor, original: bytes, *, prune_small_entities: bool
    ) -> None:
        """`original` is the text before the language prepared it."""
        self.lines = LineIndex(visitor.source, visitor.comments + visitor.docstrings)
        self._visitor = visitor
        self._original = original
        self._columns = ColumnResolver(original, visitor.source)
        self._prune_small_entities = prune_small_entities

    def build_definitions(self) -> Iterator[Entity]:
        for counters in sorted(
            self._visitor.finished_scopes, key=attrgetter("header.anchor.start_byte")
        ):
            header = counters.header
            if isinstance(header, ClassHeader):
                yield self._build_class(counters, header)
            elif isinstance(header, FunctionHeader) and not (
                self._prune_small_entities and is_prunable(counters, header, self.lines)
            ):
                yield self._build_function(counters, header)

    def build_extensions(self) -> Iterator[Extension]:
        for counters in self._visitor.finished_scopes:
            header = counters.header
            if isinstance(header, FunctionHeader) and header.owner:
                scope = counters.qualified_name[: -len(f"{header.owner}.{header.name}")].rstrip(".")
                members = collect_extension_members(self._visitor, counters, header)
                members.references = self._collect_references(counters)
                size: Metrics = {
                    "code_lines": self.lines.count_code_lines(counters.rows),
                    "effective_statements": count_method_statements(counters),
                }
                yield Extension(scope, header.owner, counters.rows[0] + 1, size, members)

    def build_declaration(self, counters: ScopeCounters) -> Entity:
        """Return the entity without metrics."""
        assert counters.header
        rows = self._get_rows(counters, counters.header)
        return self._build_entity(counters, counters.header, rows, {}, "")

    def build_file(self) -> Entity:
        lines, rows = self.lines, (0, self._original.count(b"\n"))
        functions = [
            e for e in self._visitor.finished_scopes if isinstance(e.header, FunctionHeader)
        ]
        return build_file_entity(
            lines.count_code_lines(rows),
            lines.find_last_code_row(rows[1]) + 1,
            [scope.flow.cyclomatic for scope in functions],
            sum(scope.effective_statements for scope in functions),
            self._compute_fingerprint(rows, []),
        )

    def _build_function(self, counters: ScopeCounters, header: FunctionHeader) -> Entity:
        top, row, last = rows = self._get_rows(counters, header)
        # Other code on its first or last line affects the result, so it is in the cache key.
        edges = self.lines.get_rows(top, counters.signature_end), self.lines.get_rows(last, last)
        lines = edges, row - top, last - top
        if counters.cached_measurement is None or counters.cached_measurement[0] != lines:
            metrics = compute_function_metrics(
                self._visitor, counters, header, self.lines, (row, last)
            )
            counters.cached_measurement = (
                lines,
                metrics,
                self._compute_fingerprint((top, last), counters.nested),
            )
        return self._build_entity(counters, header, rows, *counters.cached_measurement[1:])

    def _build_class(self, counters: ScopeCounters, header: ClassHeader) -> Entity:
        top, row, last = rows = self._get_rows(counters, header)
        size: Metrics = {
            "code_lines": self.lines.count_code_lines((row, last)),
            "effective_statements": count_class_statements(counters),
        }
        entity = self._build_entity(
            counters, header, rows, size, self._compute_fingerprint((top, last), [])
        )
        omits_members = self._prune_small_entities and _OPEN not in header.traits
        if not omits_members or not is_prunable_class(size):
            entity.members = collect_class_members(self._visitor, counters, header)
            entity.members.references = self._collect_references(counters)
            entity.traits = infer_class_traits(entity.members, entity.traits)
            entity.metrics |= compute_class_metrics(entity.members, entity.traits)
        if omits_members:
            entity.members = collect_inheritable_members(counters, header)
        return entity

    def _build_entity(
        self,
        counters: ScopeCounters,
        header: Header,
        rows: _Rows,
        metrics: Metrics,
        fingerprint: str,
    ) -> Entity:
        (top, row, last), traits = rows, frozenset(header.traits)
        anchor_text = self._visitor.get_text(header.anchor).partition(b"\n")[0]
        column = self._columns.find_column(row, anchor_text, header.anchor.start_point[1])
        return Entity(
            "class" if isinstance(header, ClassHeader) else "function",
            header.name,
            counters.qualified_name,
            row + 1,
            column,
            column + len(anchor_text.decode()),
            last + 1,
            (self._find_leading_comment_row(top) + 1, max(row, counters.signature_end) + 1),
            traits,
            metrics,
            None,
            fingerprint,
        )

    def _get_rows(self, counters: ScopeCounters, header: Header) -> _Rows:
        row, last = counters.rows
        top = min(header.outer.start_point[0], row)
        return top, row, max(row, counters.signature_end, self.lines.find_last_code_row(last))

    def _collect_references(self, counters: ScopeCounters) -> list[bytes]:
        return (
            [] if self._prune_small_entities else list(collect_references(self._visitor, counters))
        )

    def _compute_fingerprint(self, rows: Rows, nested: list[ScopeCounters]) -> str:
        return (
            ""
            if self._prune_small_entities
            else self.lines.compute_fingerprint(rows, [scope.rows for scope in nested])
        )

    def _find_leading_comment_row(self, row: int) -> int:
        while row - 1 in self._comment_starts and not self.lines.count_code_lines(
            (row - 1, row - 1)
        ):
            row = self._comment_starts[row - 1]
        return row

    @cached_property
    def _comment_starts(self) -> dict[int, int]:
        rows = (self.lines.comment_rows[span] for span in self._visitor.comments)
        return {last: first for first, last in rows}


def build_file_entity(
    code_lines: int, last_line: int, cyclomatic: list[int], statements: int, fingerprint: str
) -> Entity:
    """`cyclomatic` is that of each function, and `statements` their total effective count."""
    metrics: Metrics = {
        "code_lines": code_lines,
        "functions": len(cyclomatic),
        "cyclomatic": sum(cyclomatic),
        "effective_statements": statements,
    }
    return Entity(
        "file", "", "", 1, 1, 1, last_line, (1, 1), frozenset(), metrics, None, fingerprint
    )
