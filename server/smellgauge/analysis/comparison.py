"""Removes from a checked project the findings that a baseline or a merge base covers."""

from smellgauge.analysis.baseline_scope import ScopeFilter
from smellgauge.analysis.batch_store import BatchFactsStore
from smellgauge.analysis.pipeline import CheckedFile, CheckedProject
from smellgauge.analysis.report import Report, SkippedFile
from smellgauge.baseline.comparator import BaselineComparator
from smellgauge.baseline.records import Baseline, read_baseline
from smellgauge.checks.check import Pending
from smellgauge.core.errors import IndexNotReadyError
from smellgauge.core.findings import EntityFindings
from smellgauge.workspace.root import get_baseline_path


def create_comparator(checked: CheckedProject, baseline: Baseline) -> BaselineComparator:
    project, is_unscoped = checked.project, baseline.scope.rules is None
    tolerance = project.settings.tolerance
    records = [record for record in baseline.records if not record.rule]
    return BaselineComparator(
        records, checked.store, project.rules, tolerance, is_unscoped=is_unscoped
    )


def compare_with_stored(checked: CheckedProject) -> None:
    baseline = read_baseline(get_baseline_path(checked.project.root))
    comparator = checked.comparator = create_comparator(checked, baseline)
    checked.has_stored_baseline = True
    checked.has_recorded_suppressions = baseline.scope.rules is not None
    checked.group_records, checked.recorded_rules = baseline.records, baseline.scope.rules or ()
    scope_filter = ScopeFilter(checked.project, baseline.scope, comparator)
    for file in checked.files:
        _compare_file(file, comparator, scope_filter)


def compare_with_merge_base(checked: CheckedProject, reference: str, report: Report) -> None:
    """A file whose old version cannot be analysed fails the run, if it has findings."""
    from smellgauge.analysis.changed_lines import add_changed_lines
    from smellgauge.analysis.merge_base import record_merge_base

    assert isinstance(checked.store, BatchFactsStore)
    project = checked.project
    records, snapshot, failures = record_merge_base(project, reference, checked.store)
    checked.group_records = records
    comparator = BaselineComparator(
        [record for record in records if not record.rule],
        checked.store,
        project.rules,
        project.settings.tolerance,
    )
    checked.comparator, checked.has_recorded_suppressions = comparator, True
    for file in checked.files:
        _compare_file(file, comparator, None)
        if file.reported and (cause := failures.get(file.file.relative_path)):
            reason = f"cannot be compared with its version at the merge base: {cause}"
            report.failed.append(SkippedFile(file.file.path, reason))
            file.reported = file.result.entity_findings = []
        add_changed_lines(file, comparator.matcher, snapshot)


def _compare_file(
    file: CheckedFile, comparator: BaselineComparator, scope_filter: ScopeFilter | None
) -> None:
    file.reported = []
    for current in file.result.entity_findings:
        try:
            regressions, tolerated = comparator.compare_findings(file.file.relative_path, current)
            in_scope = [
                finding
                for finding in regressions
                if scope_filter is None or scope_filter.is_in_scope(file, current.entity, finding)
            ]
        except IndexNotReadyError:  # it may have been moved here from another file
            file.result.pending.add(Pending.INDEX)
            continue
        file.tolerated += tolerated
        file.unrecorded += [finding for finding in regressions if finding not in in_scope]
        if in_scope:
            file.reported.append(EntityFindings(current.entity, in_scope))
