"""What a run found, and everything that it did not analyse. Paths are absolute."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from smellgauge.core.facts import Entity
from smellgauge.core.findings import Change, Finding


class SkippedFile(Struct, frozen=True, order=True):
    path: str
    reason: str


class UnparsedRange(Struct, frozen=True, order=True):
    path: str
    line: int
    end_line: int


class UnusedSuppression(Struct, frozen=True):
    path: str
    line: int
    rule: str | None


class Improvement(Struct, frozen=True):
    path: str
    entity: str
    rule: str
    is_resolved: bool  # the finding is gone
    changes: list[Change]


class Notice(NamedTuple):
    """Something about a file that is not a finding."""

    path: str
    line: int | None
    message: str


class Report(Struct):
    analysed_count: int = 0
    findings: list[Finding] = []
    suppressed: list[Finding] = []
    added_suppressions: list[Finding] = []  # those of `suppressed` that were not suppressed before
    dismissed: list[Finding] = []  # by a "not a smell" verdict
    tolerated: list[Finding] = []  # worse than before, but within the tolerance
    unrecorded: list[Finding] = []  # of rules, limits or files that the baseline does not cover
    stale_baselines: list[str] = []
    source_lines: dict[tuple[str, int], str] = {}  # the first and last of each finding
    is_failing: bool = False  # some finding is severe enough to fail the check
    known_count: int = 0  # findings that the baseline or the merge base covers
    improvements: list[Improvement] = []
    entities: list[tuple[str, Entity]] = []
    failed: list[SkippedFile] = []  # source files that could not be analysed
    unsupported: list[SkippedFile] = []  # named, but in no supported language
    excluded: list[SkippedFile] = []  # tests, generated code and so on
    unparsed: list[UnparsedRange] = []
    unused_suppressions: list[UnusedSuppression] = []
    invalid_suppressions: list[Notice] = []
    warnings: list[str] = []

    @property
    def skipped(self) -> list[SkippedFile]:
        return sorted({*self.failed, *self.unsupported})

    def iter_notices(self) -> Iterator[Notice]:
        for unparsed in sorted(self.unparsed):
            extent = f" up to line {unparsed.end_line}" if unparsed.end_line > unparsed.line else ""
            yield Notice(unparsed.path, unparsed.line, f"syntax error{extent}")
        for skipped in self.skipped:
            yield Notice(skipped.path, None, f"skipped: {skipped.reason}")
        for finding in self.added_suppressions:
            message = f"new suppression of {finding.rule} in `{finding.entity}`"
            yield Notice(finding.location.path, finding.location.line, message)
        for finding in self.tolerated:
            changes = ", ".join(map(str, finding.changes))
            message = f"grew within the tolerance: {finding.rule} in `{finding.entity}`: {changes}"
            yield Notice(finding.location.path, finding.location.line, message)
        for unused in self.unused_suppressions:
            message = f"unused suppression of {unused.rule or 'all rules'}"
            yield Notice(unused.path, unused.line, message)
