"""Updates a baseline file. The record of code that the run did not examine is never lost."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from smellgauge.analysis import recording
from smellgauge.analysis.baseline_scope import ScopeFilter, create_scope
from smellgauge.analysis.comparison import create_comparator
from smellgauge.analysis.coverage import RunCoverage, is_fully_parsed
from smellgauge.analysis.group_recording import merge_group_records
from smellgauge.analysis.pipeline import Analysis, CheckedFile, CheckedProject
from smellgauge.baseline.assignment import EntityKey
from smellgauge.baseline.conflicts import read_conflicted_baseline
from smellgauge.baseline.records import BASELINE, Baseline, Record
from smellgauge.core.errors import SmellgaugeError
from smellgauge.core.facts import Entity, Metrics
from smellgauge.core.findings import EntityFindings, Finding
from smellgauge.system.atomic import lock_file
from smellgauge.workspace.project import Project
from smellgauge.workspace.root import get_baseline_path

type _Matches = dict[EntityKey, tuple[Record, Entity]]


class BaselineUpdate(NamedTuple):
    path: Path
    finding_count: int
    added: list[Finding]  # not covered by an existing baseline, and now accepted


def update_baseline(
    checked: CheckedProject, analysis: Analysis, *, tighten: bool
) -> BaselineUpdate:
    path = get_baseline_path(checked.project.root)
    if tighten and not path.exists():
        raise SmellgaugeError(f"{path} does not exist; create it with `smellgauge baseline`")
    with lock_file(path):
        existed, baseline = path.exists(), read_conflicted_baseline(path)
        if not existed:
            baseline = Baseline(create_scope(checked.project, baseline.scope), [])
        merger = _RecordMerger(baseline, checked, analysis, tighten)
        records = list(merger.merge_records())
        coverage = RunCoverage(checked, analysis)
        records += merge_group_records(checked.files, baseline, coverage, tighten=tighten)
        scope = (
            create_scope(checked.project, baseline.scope) if merger.is_complete else baseline.scope
        )
        BASELINE.write_entries(path, records, header=scope)
    finding_count = sum(len(record.findings) for record in records)
    return BaselineUpdate(path, finding_count, merger.added if existed else [])


class _RecordMerger:
    def __init__(
        self, baseline: Baseline, checked: CheckedProject, analysis: Analysis, tighten: bool
    ) -> None:
        self.added: list[Finding] = []
        self._tighten = tighten
        self._comparator = create_comparator(checked, baseline)
        self._scope_filter = ScopeFilter(checked.project, baseline.scope, self._comparator)
        self._coverage = RunCoverage(checked, analysis)
        self._project = _widen_rule_selection(checked.project)
        self._is_unscoped = baseline.scope.rules is None
        # Whether the new records describe the whole project under today's settings.
        self.is_complete = self._coverage.is_whole_project

    def merge_records(self) -> Iterator[Record]:
        matched: dict[str, _Matches] = {}
        for record in self._comparator.matcher.records:
            match = self._comparator.matcher.find_entity(record)
            if match and match[0] in self._coverage.files:
                matched.setdefault(match[0], {})[EntityKey.from_entity(*match)] = record, match[1]
            elif match or not self._is_obsolete(record):
                yield record
        for path, checked in self._coverage.files.items():
            yield from self._merge_file(checked, matched.get(path, {}))

    def _is_obsolete(self, record: Record) -> bool:
        """A plain run also drops the records of files that are now excluded."""
        is_examined = self._coverage.is_covered if self._tighten else self._coverage.is_selected
        return is_examined(record.path) and not self._coverage.may_be_unparsed(record)

    def _merge_file(self, checked: CheckedFile, matched: _Matches) -> Iterator[Record]:
        path, widened = checked.file.relative_path, checked
        accepted_ids = set() if self._tighten else {rule.id for rule in checked.evaluator.rules}
        if self._project is not checked.project:
            evaluator = self._project.get_evaluator(path, checked.facts.language)
            result = evaluator.check_file(checked.create_context())
            widened = replace(checked, project=self._project, evaluator=evaluator, result=result)
        selected = {
            EntityKey.from_entity(path, e): found for e, found in checked.result.entity_findings
        }
        recordable = recording.find_recordable_entities(widened)
        for key, (record, entity) in matched.items():
            if key not in recordable and self._should_keep(widened, record, entity):
                recordable[key] = EntityFindings(entity, [])
        for key, (entity, findings) in recordable.items():
            # A stronger rule that was not selected may have replaced a selected one.
            replaced = [f for f in selected.get(key, ()) if all(f.rule != g.rule for g in findings)]
            old = matched[key][0] if key in matched else None
            current = EntityFindings(entity, findings + replaced)
            yield from filter(None, [self._merge_entity(widened, current, old, accepted_ids)])

    def _merge_entity(
        self,
        checked: CheckedFile,
        current: EntityFindings,
        old: Record | None,
        accepted_ids: set[str],
    ) -> Record | None:
        """Record today's metrics, except those of growth that this run does not accept."""
        entity, findings = current
        rejected = self._reject_growth(checked, current, accepted_ids)
        if old and not (is_fully_parsed(checked, entity) or (accepted_ids and findings)):
            metrics = recording.select_metrics(entity, recording.list_recorded_metrics(checked))
            return structs.replace(
                old, path=checked.file.relative_path, metrics=metrics | old.metrics
            )
        rejected_ids, old_ids = {f.rule for f in rejected}, old.findings if old else []
        rule_ids = [f.rule for f in findings if f.rule not in rejected_ids or f.rule in old_ids]
        if rejected and not (old or rule_ids):
            return None
        metrics = self._merge_metrics(checked, entity, old.metrics if old else {}, rejected)
        rule_ids += _list_unevaluated_rules(checked, old)
        return recording.create_record(checked, entity, metrics, rule_ids)

    def _merge_metrics(
        self, checked: CheckedFile, entity: Entity, old_metrics: Metrics, rejected: list[Finding]
    ) -> Metrics:
        frozen = self._collect_frozen_metrics(rejected)
        if self._is_unscoped and old_metrics and not frozen.issubset(old_metrics):
            self.is_complete = False  # this record still needs its proxy metrics
        names = (name for name in recording.list_recorded_metrics(checked) if name not in frozen)
        return old_metrics | recording.select_metrics(entity, names)

    def _collect_frozen_metrics(self, rejected: list[Finding]) -> set[str]:
        parts = [part for finding in rejected for part in (finding, *finding.merged)]
        frozen = {c.metric for f in parts for c in self._comparator.select_deciding_conditions(f)}
        return frozen.union(change.metric for finding in rejected for change in finding.changes)

    def _reject_growth(
        self, checked: CheckedFile, current: EntityFindings, accepted_ids: set[str]
    ) -> list[Finding]:
        """Tolerated growth is rejected too, so that it adds up from the recorded value.

        A finding outside the baseline's scope passes the check, and is adopted.
        """
        if not current.findings:
            return []
        regressions, tolerated = self._comparator.compare_findings(
            checked.file.relative_path, current
        )
        rejected: list[Finding] = []
        for finding in regressions + tolerated:
            is_accepted = finding.rule in accepted_ids or not (
                finding in tolerated
                or self._scope_filter.is_in_scope(checked, current.entity, finding)
            )
            (self.added if is_accepted else rejected).append(finding)
        return rejected

    def _should_keep(self, checked: CheckedFile, old: Record, entity: Entity) -> bool:
        """The entity is near no limit of this run, but other options may need its record."""
        is_unchanged = all(
            entity.metrics.get(n, value) == value for n, value in old.metrics.items()
        )
        return (
            (self._tighten and is_unchanged)
            or not is_fully_parsed(checked, entity)
            or bool(_list_unevaluated_rules(checked, old))
        )


def _list_unevaluated_rules(checked: CheckedFile, record: Record | None) -> list[str]:
    evaluated = {rule.id for rule in checked.evaluator.rules}
    return [rule_id for rule_id in record.findings if rule_id not in evaluated] if record else []


def _widen_rule_selection(project: Project) -> Project:
    """Undo `--select` and `--ignore` where they narrow: all rules share a record's metrics."""
    options = project.options
    if options.select is None and not options.ignore:
        return project
    widened = structs.replace(options, select=None, ignore=[], extend_select=options.select or [])
    return replace(project, options=widened)
