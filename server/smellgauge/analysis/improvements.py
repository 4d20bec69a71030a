"""Finds what differs from the records without being a regression: gains and new suppressions."""

from collections.abc import Iterator

from smellgauge.analysis.coverage import RunCoverage, is_fully_parsed
from smellgauge.analysis.pipeline import Analysis, CheckedFile, CheckedProject
from smellgauge.analysis.report import Improvement
from smellgauge.baseline.matcher import RecordMatcher
from smellgauge.baseline.migration import PROXY_METRICS
from smellgauge.baseline.records import Record
from smellgauge.checks.evaluator import list_entities
from smellgauge.config.registry import find_replaced_rules
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Change, Finding
from smellgauge.workspace.root import get_baseline_path


def add_baseline_changes(
    project: CheckedProject, matcher: RecordMatcher, analysis: Analysis
) -> None:
    report, settings = analysis.report, project.project.settings
    improvements = [*_iter_improvements(project, matcher, analysis), *project.group_improvements]
    report.improvements += improvements
    if project.has_recorded_suppressions:
        for checked in (file for file in project.files if file.result.suppressed):
            report.added_suppressions += _iter_added_suppressions(checked, matcher)
    is_stale = any(checked.unrecorded for checked in project.files) or any(
        _exceeds_tolerance(improvement, settings.tolerance) for improvement in improvements
    )
    if is_stale and project.has_stored_baseline:
        report.stale_baselines.append(str(get_baseline_path(project.project.root)))
        report.is_failing |= settings.fail_on_stale


def _exceeds_tolerance(improvement: Improvement, tolerance: float) -> bool:
    gains = (abs(c.after - c.before) > c.before * tolerance for c in improvement.changes)
    return improvement.is_resolved or any(gains)


def _iter_added_suppressions(checked: CheckedFile, matcher: RecordMatcher) -> Iterator[Finding]:
    suppressed = [f for f in checked.result.suppressed if not checked.project.rules[f.rule].reports]
    for entity in list_entities(checked.file.path, checked.facts):
        for finding in (f for f in suppressed if f.is_about(entity)):
            record = matcher.find_record(checked.file.relative_path, entity)
            if record is None or finding.rule not in record.suppressed:
                yield finding


def _iter_improvements(
    project: CheckedProject, matcher: RecordMatcher, analysis: Analysis
) -> Iterator[Improvement]:
    coverage = RunCoverage(project, analysis)
    for record in matcher.records:
        if not (record.findings and coverage.is_covered(record.path)):
            continue
        if match := matcher.find_entity(record):
            checked = coverage.files.get(match[0])
            if checked and is_fully_parsed(checked, match[1]):
                yield from _find_improvements(record, checked, match[1])
        elif not coverage.may_be_unparsed(record):
            path = f"{project.project.root}/{record.path}"
            yield from (
                Improvement(path, record.entity, rule, True, []) for rule in record.findings
            )


def _find_improvements(
    record: Record, checked: CheckedFile, entity: Entity
) -> Iterator[Improvement]:
    if entity.kind == "file":
        entity = list_entities(checked.file.path, checked.facts)[0]
    result, rules = checked.result, checked.project.rules
    entity = next((e for e, found in result.entity_findings if found[0].is_about(entity)), entity)
    all_findings = *result.findings, *result.suppressed, *checked.dismissed
    findings = (finding for finding in all_findings if finding.is_about(entity))
    remaining = {rule_id for finding in findings for rule_id in finding.rule_ids}
    remaining.update(*(find_replaced_rules(rules[rule_id], rules) for rule_id in list(remaining)))
    for rule in checked.evaluator.rules:
        if rule.id in record.findings and (changes := _list_gains(rule, record, entity)):
            is_resolved = rule.id not in remaining
            yield Improvement(
                checked.file.path, entity.qualified_name, rule.id, is_resolved, changes
            )


def _list_gains(rule: Rule, record: Record, entity: Entity) -> list[Change]:
    changes = (
        (Change(metric, record.metrics[metric], entity.metrics[metric]), comparison)
        for name, comparison in rule.limit_comparisons.items()
        for metric in [name if name in record.metrics else PROXY_METRICS.get(name, name)]
        if metric in record.metrics and metric in entity.metrics
    )
    return [
        change
        for change, comparison in changes
        if change.after != change.before
        and (change.after < change.before) == comparison.is_upper_limit
    ]
