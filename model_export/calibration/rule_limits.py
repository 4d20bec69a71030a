"""One calibrated limit for each rule and metric."""

import numpy as np

from model_export.calibration.wilcoxon import compute_lower_bound
from model_export.data.smells import Output
from model_export.training.task import TrainingTask
from smellgauge.config.rule import Rule


def calibrate_limits(task: TrainingTask) -> dict[Output, float]:
    """Give every rule the same tail of its metrics: the widest within `task.budget`.

    An upper limit is at least the Wilcoxon bound, and every limit is clamped to its band.
    """
    faulty = task.table.select_rows(task.table.fixed)
    lower_bounds = {
        (rule.id, metric): compute_lower_bound(
            faulty[metric], 10 ** -rule.get_metric(metric).digits
        )
        for rule in task.rules
        for metric, comparison in rule.limit_comparisons.items()
        if comparison.is_upper_limit
    }
    sorted_values = {metric: np.sort(task.history[metric]) for metric in task.history.metrics}

    def compute_limit(rule: Rule, metric: str, tail: float) -> float:
        share = tail ** (1 / len(rule.limits))  # a conjunction needs a wider tail per metric
        quantile = 1 - share if rule.limit_comparisons[metric].is_upper_limit else share
        value = sorted_values[metric][int(quantile * (len(task.history) - 1))]
        value = max(value, lower_bounds.get((rule.id, metric), 0))
        return rule.limits[metric].clamp(round(float(value), rule.get_metric(metric).digits))

    def compute_limits(tail: float) -> dict[Output, float]:
        return {
            (r.id, metric): compute_limit(r, metric, tail)
            for r in task.rules
            for metric in r.limits
        }

    low, high = 0.0, task.budget
    for _ in range(10):
        middle = (low + high) / 2
        is_within_budget = task.compute_flagged_share(compute_limits(middle)) <= task.budget
        low, high = (middle, high) if is_within_budget else (low, middle)
    return compute_limits(low)
