"""Builds the baseline records of a checked file."""

from collections.abc import Collection, Iterable

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.baseline.assignment import EntityKey
from smellgauge.baseline.records import Record
from smellgauge.baseline.sketches import compute_sketch
from smellgauge.checks.evaluator import list_entities
from smellgauge.config.conditions import iter_comparisons
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity, Metrics
from smellgauge.core.findings import EntityFindings
from smellgauge.workspace.paths import make_encodable


def create_records(checked: CheckedFile) -> list[Record]:
    metric_names = list_recorded_metrics(checked)
    return [
        create_record(
            checked, entity, select_metrics(entity, metric_names), [f.rule for f in findings]
        )
        for entity, findings in find_recordable_entities(checked).values()
    ]


def find_recordable_entities(checked: CheckedFile) -> dict[EntityKey, EntityFindings]:
    """Include entities near a limit, so that a stricter model fails no unchanged code."""
    path = checked.file.relative_path
    strictest = checked.project.get_recording_evaluator(path).check_file(checked.create_context())
    near_limit = [EntityFindings(entity, []) for entity, _ in strictest.entity_findings]
    if suppressed := checked.result.suppressed:
        entities = list_entities(checked.file.path, checked.facts)
        near_limit[:0] = [
            EntityFindings(e, []) for e in entities if any(f.is_about(e) for f in suppressed)
        ]
    results = (*near_limit, *checked.result.entity_findings)
    return {EntityKey.from_entity(path, result.entity): result for result in results}


def list_recorded_metrics(checked: CheckedFile) -> list[str]:
    strictest = checked.project.get_strictest_evaluator(checked.file.relative_path)
    return list_rule_metrics((*strictest.rules, *checked.evaluator.rules))


def list_rule_metrics(rules: Iterable[Rule]) -> list[str]:
    names = {comparison.metric for rule in rules for comparison in iter_comparisons(rule.condition)}
    return ["code_lines", *sorted(names)]


def select_metrics(entity: Entity, names: Iterable[str]) -> Metrics:
    return {name: entity.metrics[name] for name in names if name in entity.metrics}


def create_record(
    checked: CheckedFile, entity: Entity, metrics: Metrics, rule_ids: Collection[str]
) -> Record:
    name = "" if entity.kind == "file" else entity.qualified_name
    path, sketch = make_encodable(checked.file.relative_path), compute_sketch(entity, checked.lines)
    suppressed = [finding.rule for finding in checked.result.suppressed if finding.is_about(entity)]
    return Record(path, name, entity.kind, metrics, sketch, [*dict.fromkeys(rule_ids)], suppressed)
