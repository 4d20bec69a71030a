"""Limits at the strict end of every band, which report whatever any model could."""

from collections.abc import Mapping
from typing import override

from smellgauge.checks.thresholds import STRICTEST, Threshold, ThresholdResolver
from smellgauge.config.rule import Rule


class StrictestResolver(ThresholdResolver):
    def __init__(self, configured: Mapping[str, Mapping[str, float]], margin: float) -> None:
        """`margin` makes each upper limit stricter still, by that share."""
        super().__init__(STRICTEST, None, configured)
        self._margin = margin

    @override
    def _get_static_threshold(self, rule: Rule, metric: str) -> Threshold:
        threshold = super()._get_static_threshold(rule, metric)
        if not (self._margin and rule.limit_comparisons[metric].is_upper_limit):
            return threshold
        # An entity exactly at a small limit gets no record: one more is beyond any tolerance.
        value = threshold.value / (1 + self._margin)
        return threshold._replace(value=value) if threshold.value - value >= 1 else threshold
