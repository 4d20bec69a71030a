"""Matches findings with the "not a smell" verdicts that still apply to their code."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from smellgauge.baseline.sketches import compute_sketch, estimate_similarity
from smellgauge.core.facts import Entity
from smellgauge.core.findings import EntityFindings, Finding, MetCondition
from smellgauge.inference.detectors.verdicts import TeamVerdict
from smellgauge.workspace.paths import make_encodable

if TYPE_CHECKING:
    from smellgauge.analysis.pipeline import CheckedFile

MIN_SIMILARITY = 0.5  # the share of its lines that edited code has in common with the recorded code
MAX_GROWTH = 0.25  # of a metric that fired, relative to its recorded value


def apply_dismissals(checked: CheckedFile) -> None:
    """Move the findings that a verdict dismisses from `checked.result` to `checked.dismissed`."""
    remaining = []
    for entity, findings in checked.result.entity_findings:
        dismissed = [f for f in findings if find_dismissals(checked, entity, f)]
        checked.dismissed += dismissed
        if kept := [finding for finding in findings if finding not in dismissed]:
            remaining.append(EntityFindings(entity, kept))
    checked.reported = checked.result.entity_findings = remaining


def find_dismissals(checked: CheckedFile, entity: Entity, finding: Finding) -> list[TeamVerdict]:
    return [
        verdict
        for verdict in checked.project.dismissals
        if _covers_finding(verdict, finding)
        and verdict.language == checked.facts.language
        and _matches_code(verdict, checked, entity)
    ]


def iter_conditions(finding: Finding) -> Iterator[MetCondition]:
    return (condition for aspect in (finding, *finding.merged) for condition in aspect.conditions)


def _covers_finding(verdict: TeamVerdict, finding: Finding) -> bool:
    if verdict.metrics is None:  # a label for the detector, which says nothing about the limits
        return finding.rule == verdict.rule and finding.probability is not None
    if finding.rule != verdict.rule and finding.rule not in verdict.merged_rules:
        return False
    return not any(
        _has_worsened(condition, verdict.metrics[condition.metric])
        for condition in iter_conditions(finding)
        if condition.metric in verdict.metrics
    )


def _has_worsened(condition: MetCondition, recorded_value: float) -> bool:
    sign = 1 if condition.operator.startswith(">") else -1
    return sign * (condition.value - recorded_value) > MAX_GROWTH * abs(recorded_value)


def _matches_code(verdict: TeamVerdict, checked: CheckedFile, entity: Entity) -> bool:
    if entity.fingerprint and entity.fingerprint == verdict.fingerprint:
        return True
    if not _may_be_same_entity(verdict, checked, entity):
        return False
    sketch = compute_sketch(entity, checked.lines)
    return estimate_similarity(sketch, verdict.sketch) >= MIN_SIMILARITY


def _may_be_same_entity(verdict: TeamVerdict, checked: CheckedFile, entity: Entity) -> bool:
    """Follow a renamed entity or a moved file, but do not extend a verdict to an edited copy."""
    has_same_name = entity.qualified_name == verdict.entity
    if make_encodable(checked.file.relative_path) != verdict.path:
        may_have_moved = has_same_name or entity.kind == "file"
        root = checked.project.root
        old_path = root / verdict.path
        return may_have_moved and old_path.is_relative_to(root) and not old_path.exists()
    return has_same_name or all(e.qualified_name != verdict.entity for e in checked.facts.entities)
