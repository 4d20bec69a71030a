"""Builds a finding, and the message that explains it."""

from collections.abc import Sequence

from smellgauge.config.rule import Rule
from smellgauge.core.catalog import Metric
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Finding, MetCondition, locate_entity
from smellgauge.inference.thresholds.manifest import Evidence

_SOURCE_PRECEDENCE = ("configured", "learned", "calibrated")
PLURAL_KINDS = {"function": "functions", "class": "classes", "file": "files"}
_BOUNDS = {">": "limit", "<": "minimum", ">=": "must be under", "<=": "must be over"}


def create_finding(
    path: str, entity: Entity, rule: Rule, message: str, conditions: Sequence[MetCondition]
) -> Finding:
    return Finding(
        rule.id,
        rule.severity,
        entity.qualified_name,
        locate_entity(path, entity),
        message,
        get_threshold_source(conditions),
        tuple(conditions),
        advice=rule.advice,
    )


def get_threshold_source(conditions: Sequence[MetCondition]) -> str:
    sources = {condition.source for condition in conditions}
    return next((source for source in _SOURCE_PRECEDENCE if source in sources), "fixed")


def format_message(
    name: str, rule: Rule, conditions: Sequence[MetCondition], evidence: Evidence | None
) -> str:
    phrases = [
        describe_condition(rule, condition)
        for condition in conditions
        if rule.get_metric(condition.metric).phrase
    ]
    predicate = f"has {join_phrases(phrases)}" if phrases else f"is a {rule.title}"
    sentences = [f"`{name}` {predicate}."]
    if evidence:
        limits = "this limit" if len(rule.limits) == 1 else "these limits"
        ratio = f"{evidence.lift:.1f}x as often as the rest"
        subject = f"In {evidence.population}, {PLURAL_KINDS[rule.kind]} past {limits}"
        sentences.append(f"{subject} were fixed {ratio}.")
    return " ".join((*sentences, rule.advice))


def join_phrases(phrases: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))


def describe_condition(rule: Rule, condition: MetCondition) -> str:
    phrase = format_metric(rule.get_metric(condition.metric), condition.value)
    if condition.source is None:
        return phrase
    return f"{phrase} ({_BOUNDS[condition.operator]} {condition.threshold}, {condition.source})"


def describe_threshold_shift(condition: MetCondition) -> str:
    """Return what moved a learned threshold from the usual one, or "" if nothing did."""
    if condition.usual_threshold is None:
        return ""
    direction = "lowered" if condition.threshold < condition.usual_threshold else "raised"
    causes = "; ".join(condition.moved_by)
    return f"{direction} from the usual {condition.usual_threshold}: {causes}"


def format_metric(metric: Metric, value: float) -> str:
    return metric.phrase.format(value, s="" if value == 1 else "s")
