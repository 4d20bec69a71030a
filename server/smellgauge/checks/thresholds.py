"""Resolves the limits that apply to one entity."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from smellgauge.checks.learned_limits import LearnedLimits
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity
from smellgauge.core.findings import MetCondition
from smellgauge.inference.thresholds.manifest import Evidence
from smellgauge.inference.thresholds.model import Model

STRICTEST = "strictest"  # a source of limits for recording: the strict end of every band


class Threshold(NamedTuple):
    value: float
    source: str


class ThresholdResolver:
    """Prefers a configured limit, then one from `source`, then the fixed one."""

    def __init__(
        self, source: str, model: Model | None, configured: Mapping[str, Mapping[str, float]]
    ) -> None:
        self.source = source
        self.model = model
        self._configured = configured
        self._plans: dict[str, tuple[dict[str, Threshold], list[str]]] = {}
        self._latest: LearnedLimits | None = None

    def resolve_thresholds(
        self, rule: Rule, entity: Entity, path: str = ""
    ) -> dict[str, Threshold]:
        """`path` is the absolute path under which the model may hold the history of `entity`."""
        if rule.id not in self._plans:
            learned_metrics = [metric for metric in rule.limits if self.is_learned(rule, metric)]
            self._plans[rule.id] = self.get_static_thresholds(rule), learned_metrics
        static, learned_metrics = self._plans[rule.id]
        if not (learned_metrics and self.model):
            return static
        learned = self._get_learned_limits(self.model, entity, path)
        return static | {
            m: _clamp_to_band(rule, m, learned.get_limit(rule, m), "learned")
            for m in learned_metrics
        }

    def explain_thresholds(self, rule: Rule, entity: Entity, path: str) -> list[MetCondition]:
        """Return the comparison with each limit of `rule`, whether or not `entity` exceeds it."""
        thresholds, metrics = self.resolve_thresholds(rule, entity, path), entity.metrics
        conditions = (
            MetCondition(metric, metrics[metric], comparison.operator, *thresholds[metric])
            for metric, comparison in rule.limit_comparisons.items()
            if metric in metrics
        )
        return [self.explain_condition(rule, entity, path, condition) for condition in conditions]

    def explain_condition(
        self, rule: Rule, entity: Entity, path: str, condition: MetCondition
    ) -> MetCondition:
        """Add the usual threshold and the causes to a learned `condition` that differs from it."""
        if condition.source != "learned" or self.model is None:
            return condition
        learned = self._get_learned_limits(self.model, entity, path)
        history = learned.get_applied_history(rule, condition.metric)
        attribution = learned.attribute_limits(history).get((rule.id, condition.metric))
        if attribution is None:
            return condition
        usual = _clamp_to_band(rule, condition.metric, attribution.usual, "learned").value
        if usual == condition.threshold:
            return condition
        causes = (learned.describe_input(name) for name in attribution.causes)
        return replace(condition, usual_threshold=usual, moved_by=tuple(causes))

    def _get_learned_limits(self, model: Model, entity: Entity, path: str) -> LearnedLimits:
        if self._latest is None or self._latest.entity is not entity or self._latest.path != path:
            self._latest = LearnedLimits(model, entity, path)
        return self._latest

    def get_static_thresholds(self, rule: Rule) -> dict[str, Threshold]:
        """Return the limits without the generator."""
        return {metric: self._get_static_threshold(rule, metric) for metric in rule.limits}

    def get_strictest_thresholds(self, rule: Rule) -> dict[str, float]:
        """Return limits at least as strict as any entity's, without running the generator."""
        return {
            metric: rule.get_strictest_limit(metric)
            if self.is_learned(rule, metric)
            else self._get_static_threshold(rule, metric).value
            for metric in rule.limits
        }

    def get_evidence(self, rule: Rule, source: str) -> Evidence | None:
        """Return the held-out evidence for `rule`, if it is statistically significant."""
        if self.model is None or rule.id in self._configured:
            return None
        evidence = self.model.manifest.evidence.get(source, {}).get(rule.id)
        return evidence if evidence and evidence.is_convincing else None

    def is_learned(self, rule: Rule, metric: str) -> bool:
        if self.source != "learned" or metric in self._configured.get(rule.id, ()):
            return False
        network = self.model.manifest.generators.get(rule.kind) if self.model else None
        return network is not None and (rule.id, metric) in network.outputs

    def _get_static_threshold(self, rule: Rule, metric: str) -> Threshold:
        if metric in (configured := self._configured.get(rule.id, {})):
            return Threshold(configured[metric], "configured")
        if self.source == STRICTEST:
            return Threshold(rule.get_strictest_limit(metric), STRICTEST)
        calibrated = self.model.manifest.calibrated.get(rule.id, {}) if self.model else {}
        if metric in calibrated:
            return _clamp_to_band(rule, metric, calibrated[metric], "calibrated")
        return Threshold(_normalize_number(rule.limits[metric].fixed), "fixed")


def _clamp_to_band(rule: Rule, metric: str, value: float, source: str) -> Threshold:
    """Round as the message shows it, so that the limit stated is the limit applied."""
    return Threshold(
        _normalize_number(rule.limits[metric].clamp(round(value, rule.get_metric(metric).digits))),
        source,
    )


def _normalize_number(value: float) -> float:
    return int(value) if value == int(value) else value
