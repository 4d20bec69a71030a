"""Describes one entity: its findings, its metrics against their limits, and its fix risk."""

from collections.abc import Sequence
from typing import NamedTuple

from smellgauge.checks.evaluator import RuleEvaluator, list_entities
from smellgauge.checks.messages import describe_condition, describe_threshold_shift
from smellgauge.config.conditions import iter_comparisons
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity, FileFacts, Kind
from smellgauge.core.findings import Finding, MetCondition
from smellgauge.inference.thresholds.manifest import Manifest


class Explanation(NamedTuple):
    """In its sentences, only `code spans` are markup."""

    entity: Entity
    findings: list[Finding]
    readings: list[str]  # one for each enabled rule
    risk: float | None  # a score for ranking; only `risk_sentence` says whether it is a probability
    risk_sentence: str | None

    @property
    def title(self) -> str:
        return f"{self.entity.kind} `{self.entity.qualified_name}`"

    @property
    def messages(self) -> list[str]:
        return [f"{finding.rule}: {finding.message}" for finding in self.findings]


def find_entity_at(path: str, facts: FileFacts, line: int, column: int = 0) -> Entity:
    """Prefer the name on `line` nearest to `column`, then the innermost enclosing entity."""
    file_entity, *entities = list_entities(path, facts)
    enclosing = [entity for entity in entities if entity.header_lines[0] <= line <= entity.end_line]
    if named := [entity for entity in enclosing if entity.line == line]:
        if (line, column) == (1, 1) and named[0].column > 1:  # as `check` prints a file's finding
            return file_entity
        return min(named, key=lambda entity: abs(entity.column - column))
    return enclosing[-1] if enclosing else file_entity


def explain_entity(
    evaluator: RuleEvaluator, path: str, entity: Entity, file_findings: Sequence[Finding]
) -> Explanation:
    readings = [
        f"{rule.id}: {reading}"
        for rule in evaluator.rules
        if rule.kind == entity.kind and (reading := _format_reading(evaluator, rule, path, entity))
    ]
    findings = [finding for finding in file_findings if finding.is_about(entity)]
    if (model := evaluator.thresholds.model) is None:
        return Explanation(entity, findings, readings, None, None)
    match = model.find_history(path, entity)
    risk = model.predict_risk(entity, match.entry if match else None)
    sentence = None if risk is None else _format_risk(risk, entity.kind, model.manifest)
    return Explanation(entity, findings, readings, risk, sentence)


def _format_reading(evaluator: RuleEvaluator, rule: Rule, path: str, entity: Entity) -> str | None:
    metrics = entity.metrics
    if any(comparison.metric not in metrics for comparison in iter_comparisons(rule.condition)):
        return None
    if reasons := [reason for trait, reason in rule.exempt.items() if trait in entity.traits]:
        return f"does not apply, as {reasons[0]}"
    if rule in evaluator.detector_rules:
        return f"checked by the {evaluator.settings.detector} detector"
    explained = evaluator.thresholds.explain_thresholds(rule, entity, path)
    # The causes would clutter the readings of small entities, which are far from any limit.
    shifts = [describe_threshold_shift(c) if _is_near_limit(c) else "" for c in explained]
    return ", ".join(
        describe_condition(rule, condition) + (f" [{shift}]" if shift else "")
        for condition, shift in zip(explained, shifts, strict=True)
    )


def _is_near_limit(condition: MetCondition) -> bool:
    if condition.operator.startswith(">"):
        return 2 * condition.value >= condition.threshold
    return condition.value <= 2 * condition.threshold


def _format_risk(risk: float, kind: Kind, manifest: Manifest) -> str:
    calibration = manifest.risk_calibration.get(kind)
    if calibration is None or calibration.mean <= 0:  # as in a model of format 1
        return f"Fix risk: a score of {risk:.2f}, which ranks code and is not a probability."
    if not calibration.is_probability:
        ratio = risk / calibration.mean
        multiple = f"{ratio:.1f}x" if ratio >= 0.1 else "under 0.1x"
        return f"Fix risk: {multiple} that of the average {kind} in {calibration.population}."
    share = f"{risk:.0%}" if risk >= 0.01 else "under 1%"
    return (
        f"Fix risk: in {calibration.population}, {share} of code like this was changed by a bug "
        f"fix within {calibration.months} months."
    )
