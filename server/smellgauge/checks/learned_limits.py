"""One entity's learned limits, given its metrics and the history stored in the model."""

from smellgauge.checks.messages import format_metric
from smellgauge.config.conditions import OPERATORS
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity
from smellgauge.inference.thresholds.attribution import Attribution
from smellgauge.inference.thresholds.history import (
    HISTORY_INPUTS,
    HistoryEntry,
    describe_history_input,
)
from smellgauge.inference.thresholds.inputs import derive_inputs, get_input_metric
from smellgauge.inference.thresholds.model import Model

type Output = tuple[str, str]  # rule and metric


class LearnedLimits:
    def __init__(self, model: Model, entity: Entity, path: str) -> None:
        self.entity, self.path = entity, path
        self._model = model
        self._match = model.find_history(path, entity)
        self._results: dict[HistoryEntry | None, dict[Output, float]] = {}
        self._attributions: dict[HistoryEntry | None, dict[Output, Attribution]] = {}

    def get_limit(self, rule: Rule, metric: str) -> float:
        return self._compute_limits(self.get_applied_history(rule, metric))[rule.id, metric]

    def get_applied_history(self, rule: Rule, metric: str) -> HistoryEntry | None:
        """A renamed entity loses its entry when it is edited. So that its stated limit is still a
        safe target, one that exceeds its own limit gets the neutral limit if that is stricter.
        """
        if self._match is None or not self._match.is_renamed:
            return self._match.entry if self._match else None
        own, neutral = (self._compute_limits(h)[rule.id, metric] for h in (self._match.entry, None))
        exceeds = OPERATORS[rule.limit_comparisons[metric].operator]
        value, digits = self.entity.metrics.get(metric, 0), rule.get_metric(metric).digits
        is_unsafe = exceeds(value, round(own, digits)) and exceeds(own, neutral)
        return None if is_unsafe else self._match.entry

    def attribute_limits(self, history: HistoryEntry | None) -> dict[Output, Attribution]:
        if history not in self._attributions:
            self._attributions[history] = self._model.attribute_limits(self.entity, history)
        return self._attributions[history]

    def describe_input(self, name: str) -> str:
        if self._match and name in HISTORY_INPUTS:
            return describe_history_input(name, self._match.entry)
        kind = self.entity.kind
        typical = self._model.generators[kind].network.reference.get(name, 0)
        values = self.entity.metrics | derive_inputs(kind, self.entity.metrics)
        phrase = format_metric(get_input_metric(kind, name), values.get(name, 0))
        return f"{phrase} where {typical:g} is typical"

    def _compute_limits(self, history: HistoryEntry | None) -> dict[Output, float]:
        if history not in self._results:
            self._results[history] = self._model.compute_limits(self.entity, history)
        return self._results[history]
