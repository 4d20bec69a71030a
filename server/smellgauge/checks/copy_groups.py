"""Joins matching pairs of statement runs into groups of copies."""

from dataclasses import dataclass, field
from functools import cached_property

from msgspec.structs import replace

from smellgauge.checks.groups import Group, GroupContext, Limits
from smellgauge.checks.matching import evaluate_condition
from smellgauge.checks.suppressions import find_suppressions
from smellgauge.core.facts import Entity, FileFacts, Metrics
from smellgauge.index.copy_index import Match
from smellgauge.index.similarity import Similarity
from smellgauge.index.statements import IndexedFunction

_OVERLOADING_LANGUAGES = {"java", "csharp", "cpp"}
_BOILERPLATE_NAMES = {
    *("equals", "hashCode", "toString", "Equals", "GetHashCode", "ToString", "Dispose"),
    *("__eq__", "__hash__", "__repr__", "operator==", "operator =="),
}


@dataclass(eq=False)
class Copy:
    """The statements of one function that its overlapping matches cover."""

    function: IndexedFunction
    span: range
    matches: list[Match] = field(default_factory=list)  # the longest first

    @property
    def path(self) -> str:
        return self.function.path

    @property
    def metrics(self) -> Metrics:
        return get_copy_metrics(self.matches[0].similarity)

    @property
    def is_whole_function(self) -> bool:
        return len(self.span) == len(self.function.shapes)

    @cached_property
    def lines(self) -> tuple[int, int]:
        if self.is_whole_function:
            return self.function.entity.line, self.function.entity.end_line
        statements = self.function.statements[self.span.start : self.span.stop]
        return statements[0].line, max(statement.end_line for statement in statements)

    @cached_property
    def enclosing_functions(self) -> list[Entity]:
        """The outermost comes first."""
        (first, last), (outermost, *inner) = self.lines, self.function.sequence.functions
        return [outermost, *(f for f in inner if f.line <= first and last <= f.end_line)]

    @property
    def entity(self) -> Entity:
        """The innermost enclosing function that has a name."""
        named = (f for f in reversed(self.enclosing_functions) if not f.name.startswith("<"))
        return next(named, self.function.entity)


class CopyGroup(Group[Copy]):
    def __init__(
        self, copies: list[Copy], sites: list[Copy], suppressed: dict[Copy, list[int]]
    ) -> None:
        super().__init__(sites, suppressed)
        self.copies = copies  # also the suppressed ones, and those where the rule is disabled


class CopyGrouper:
    def __init__(self, context: GroupContext, limits: Limits | None = None) -> None:
        """`limits` apply in addition to those of each file."""
        self._context = context
        self._extra_limits = [limits] if limits else []
        self._copies: dict[IndexedFunction, list[Copy]] = {}
        self._groups: dict[Copy, CopyGroup] = {}

    def find_groups(self, path: str, facts: FileFacts) -> list[CopyGroup]:
        copies = self.list_copies(path) if facts.sequences else []
        return list(dict.fromkeys(map(self.get_group, copies)))

    def get_group(self, copy: Copy) -> CopyGroup:
        return self._groups.get(copy) or self._build_group(copy)

    def list_copies(self, path: str) -> list[Copy]:
        functions = self._context.copy_index.get_functions(path)
        return [copy for function in functions for copy in self._get_copies(function)]

    def _get_copies(self, function: IndexedFunction) -> list[Copy]:
        if function not in self._copies:
            matches = self._context.copy_index.find_matches(function)
            reportable = [match for match in matches if self._is_reportable(function, match)]
            self._copies[function] = _merge_matches(function, reportable)
        return self._copies[function]

    def _is_reportable(self, function: IndexedFunction, match: Match) -> bool:
        context, metrics = self._context, get_copy_metrics(match.similarity)
        limits = *map(context.get_limits, {function.path, match.other.path}), *self._extra_limits
        return not _is_boilerplate(function, match.other) and any(
            evaluate_condition(context.rule, metrics, thresholds) for thresholds in limits
        )

    def _build_group(self, start: Copy) -> CopyGroup:
        members, pending = {start}, [start]
        while pending:
            for other, similarity in pending.pop().matches:
                for copy in self._get_copies(other):
                    if copy not in members and _is_overlapping(copy.span, similarity.second):
                        members.add(copy)
                        pending.append(copy)
        copies = sorted(members, key=lambda c: (c.path, c.lines, c.span.start, c.entity.column))
        suppressed = {c: lines for c in copies if (lines := self._find_suppressions(c))}
        active = [copy for copy in copies if copy not in suppressed]
        sites = [copy for copy in active if self._is_site(copy)] if len(active) > 1 else []
        group = CopyGroup(copies, sites, suppressed if len(copies) > 1 else {})
        self._groups |= dict.fromkeys(copies, group)
        return group

    def _is_site(self, copy: Copy) -> bool:
        context = self._context
        limits = context.get_limits(copy.path), *self._extra_limits
        return context.is_enabled(copy.path) and any(
            evaluate_condition(context.rule, copy.metrics, thresholds) for thresholds in limits
        )

    def _find_suppressions(self, copy: Copy) -> list[int]:
        """A comment applies on an enclosing declaration, or on or above the first statement."""
        facts, line = self._context.get_facts(copy.path), copy.lines[0]
        if not facts.suppressions:
            return []
        run = replace(copy.entity, header_lines=(line - 1, line), end_line=line)
        rule_id = self._context.rule.id
        targets = *copy.enclosing_functions, run
        return sorted({n for entity in targets for n in find_suppressions(rule_id, entity, facts)})


def get_copy_metrics(similarity: Similarity) -> Metrics:
    return {
        "duplicated_statements": similarity.statement_count,
        "duplicated_tokens": similarity.token_count,
    }


def count_overlap(first: range, second: range) -> int:
    return max(min(first.stop, second.stop) - max(first.start, second.start), 0)


def _is_overlapping(first: range, second: range) -> bool:
    return 2 * count_overlap(first, second) >= min(len(first), len(second))


def _merge_matches(function: IndexedFunction, matches: list[Match]) -> list[Copy]:
    copies: list[Copy] = []
    for match in sorted(matches, key=lambda match: -match.similarity.token_count):
        span = match.similarity.first
        copy = next((copy for copy in copies if _is_overlapping(copy.span, span)), None)
        if copy is None:
            copies.append(copy := Copy(function, span))
        copy.matches.append(match)
    return sorted(copies, key=lambda copy: copy.span.start)


def _is_boilerplate(first: IndexedFunction, second: IndexedFunction) -> bool:
    """Whether the two are overloads, or methods whose form the language dictates."""
    name = first.entity.name
    if first is second or name != second.entity.name or name.startswith("<"):
        return False
    return name in _BOILERPLATE_NAMES or (
        first.language in _OVERLOADING_LANGUAGES
        and (first.path, first.entity.qualified_name) == (second.path, second.entity.qualified_name)
    )
