"""The steps that every command runs: measure the files, then evaluate the rules on them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from smellgauge.analysis.facts_store import FactsStore, is_generated
from smellgauge.analysis.measurer import Measurement, MeasurementError
from smellgauge.analysis.report import Improvement, Report, SkippedFile, UnparsedRange
from smellgauge.checks.check import CheckContext
from smellgauge.checks.evaluator import FileResult, RuleEvaluator
from smellgauge.core.facts import Entity, FileFacts
from smellgauge.core.findings import EntityFindings, Finding
from smellgauge.workspace.project import Project
from smellgauge.workspace.selection import Selection
from smellgauge.workspace.tree import SourceFile

if TYPE_CHECKING:
    from smellgauge.baseline.comparator import BaselineComparator
    from smellgauge.baseline.records import Record


@dataclass
class CheckedFile:
    project: Project
    store: FactsStore
    file: SourceFile
    facts: FileFacts
    evaluator: RuleEvaluator
    result: FileResult
    reported: list[EntityFindings]  # those of `result` that the baseline does not cover
    tolerated: list[Finding] = field(default_factory=list)  # worse, but within the tolerance
    unrecorded: list[Finding] = field(default_factory=list)  # outside the baseline's scope
    dismissed: list[Finding] = field(default_factory=list)  # by a verdict; not in `result`

    @property
    def findings(self) -> list[Finding]:
        return [finding for _, findings in self.reported for finding in findings]

    @property
    def lines(self) -> Sequence[str]:
        return self.store.get_lines(self.file.relative_path)

    def create_context(self) -> CheckContext:
        return _create_context(self.store, self.file, self.facts)

    def link_entity(self, entity: Entity) -> Entity:
        """Add the metrics that depend on other files, if the project is indexed."""
        index = self.store.get_index_view(self.file)
        return index.link_entity(entity) if index else entity


@dataclass
class CheckedProject:
    project: Project
    store: FactsStore
    files: list[CheckedFile]
    comparator: BaselineComparator | None = None
    has_stored_baseline: bool = False
    has_recorded_suppressions: bool = False
    recorded_rules: Collection[str] = ()  # that the stored baseline covers
    group_records: Sequence[Record] | None = None  # None without a baseline
    group_improvements: list[Improvement] = field(default_factory=list)


@dataclass
class Analysis:
    selection: Selection
    report: Report
    projects: list[CheckedProject]

    @property
    def files(self) -> list[CheckedFile]:
        return [file for project in self.projects for file in project.files]


def create_report(selection: Selection) -> Report:
    unsupported = "not in a language that smellgauge measures"
    return Report(
        failed=[SkippedFile(str(path), reason) for path, reason in selection.unreadable],
        unsupported=[SkippedFile(str(path), unsupported) for path in selection.unsupported],
        excluded=[SkippedFile(str(path), reason) for path, reason in selection.excluded],
    )


def check_files(
    project: Project, store: FactsStore, files: Sequence[SourceFile], report: Report
) -> Iterator[CheckedFile]:
    """Evaluate the production files, and add the others to `report`."""
    early_results: dict[str, FileResult] = {}

    def check_without_index(file: SourceFile, facts: Measurement) -> None:
        """Runs while the workers measure. Most files need no other file."""
        if isinstance(facts, FileFacts) and not is_generated(file, facts):
            evaluator = project.get_evaluator(file.relative_path, facts.language)
            early_results[file.key] = evaluator.check_file(CheckContext(file.path, facts))

    report.excluded += [
        SkippedFile(f.path, f.exclusion_reason) for f in files if f.exclusion_reason
    ]
    production = [file for file in files if not file.exclusion_reason]
    store.measure_files(production, None if project.settings.detector else check_without_index)
    for file, facts in iter_measured_files(store, production, report):
        if is_generated(file, facts):
            report.excluded.append(SkippedFile(file.path, "generated"))
            continue
        count_analysed_file(report, file, facts)
        evaluator = project.get_evaluator(file.relative_path, facts.language)
        result = early_results.get(file.key)
        if result is None or result.pending:
            result = evaluator.check_file(_create_context(store, file, facts))
        reported = result.entity_findings
        checked = CheckedFile(project, store, file, facts, evaluator, result, reported)
        if project.dismissals and reported:
            from smellgauge.analysis.dismissals import apply_dismissals

            apply_dismissals(checked)
        yield checked
    report.warnings += project.warnings


def iter_measured_files(
    store: FactsStore, files: Sequence[SourceFile], report: Report
) -> Iterator[tuple[SourceFile, FileFacts]]:
    for file, measurement in zip(files, store.measure_files(files), strict=True):
        if isinstance(measurement, MeasurementError):
            report.failed.append(SkippedFile(file.path, measurement.reason))
        else:
            yield file, measurement


def count_analysed_file(report: Report, file: SourceFile, facts: FileFacts) -> None:
    report.unparsed += [UnparsedRange(file.path, *lines) for lines in facts.unparsed_ranges]
    if facts.is_mostly_unparsed:
        report.failed.append(SkippedFile(file.path, "syntax errors hide most of its code"))
    else:
        report.analysed_count += 1


def _create_context(store: FactsStore, file: SourceFile, facts: FileFacts) -> CheckContext:
    get_lines = partial(store.get_lines, file.relative_path)
    return CheckContext(file.path, facts, store.get_index_view(file), get_lines, store.blocking)
