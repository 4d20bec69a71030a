"""Selects the metrics that separate faulty from clean code and are not redundant."""

from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import kendalltau, mannwhitneyu, pearsonr, spearmanr

from model_export.calibration.observations import Observations
from model_export.calibration.wilcoxon import ALPHA

MAX_CORRELATION = 0.9
_RANK_MEASURES: dict[str, Callable[..., Any]] = {"spearman": spearmanr, "kendall": kendalltau}
_ROWS_CHECKED = 5000


class Separation(NamedTuple):
    p_value: float
    cliffs_delta: float


def measure_separation(data: Observations, metric: str) -> Separation:
    values, faulty = data.get_known_values(metric)
    if faulty.all() or not faulty.any() or np.ptp(values) == 0:
        return Separation(1.0, 0.0)
    test = mannwhitneyu(values[faulty], values[~faulty])
    delta = 2 * test.statistic / (faulty.sum() * (~faulty).sum()) - 1
    return Separation(float(test.pvalue), round(float(delta), 4))


def find_dropped_metrics(data: Observations, separations: dict[str, Separation]) -> dict[str, str]:
    """Return the reason for each dropped metric. Of two correlated ones, the better separator
    stays.

    Metrics are pruned per project, then the majority's selection is pruned on all rows.
    """
    reasons = {
        name: "is no higher in faulty code"
        for name, result in separations.items()
        if result.p_value >= ALPHA or result.cliffs_delta <= 0
    }
    ranked = sorted(
        set(separations) - set(reasons), key=lambda n: (-separations[n].cliffs_delta, n)
    )
    votes = [
        _find_redundant_metrics(data.select_rows(data.project == p), ranked)
        for p in np.unique(data.project)
    ]
    for name in ranked:
        if 2 * len(correlates := [vote[name] for vote in votes if name in vote]) > len(votes):
            reasons[name] = f"correlates with {max(correlates, key=correlates.count)}"
    merged = _find_redundant_metrics(data, [name for name in ranked if name not in reasons])
    return reasons | {name: f"correlates with {correlate}" for name, correlate in merged.items()}


def find_rank_correlations(data: Observations, kept: list[str]) -> list[dict[str, object]]:
    """Return the `kept` pairs with a high rank correlation. As in the paper, they stay."""
    sample = data.select_rows(
        np.random.default_rng(0).permutation(len(data.faulty))[:_ROWS_CHECKED]
    )
    return [
        {"metrics": pair, "measure": measure, "value": round(value, 3)}
        for pair in combinations(kept, 2)
        for measure in _RANK_MEASURES
        if abs(value := _compute_correlation(sample, *pair, measure)) >= MAX_CORRELATION
    ]


def _find_redundant_metrics(data: Observations, ranked: list[str]) -> dict[str, str]:
    kept: list[str] = []
    correlates = {}
    for name in ranked:
        close = (
            k
            for k in kept
            if abs(_compute_correlation(data, k, name, "pearson")) >= MAX_CORRELATION
        )
        if correlate := next(close, None):
            correlates[name] = correlate
        else:
            kept.append(name)
    return correlates


def _compute_correlation(data: Observations, first: str, second: str, measure: str) -> float:
    rows = ~np.isnan(data.values[first] + data.values[second])
    x, y = data.values[first][rows], data.values[second][rows]
    if len(x) < 3 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return 0.0
    return float(_RANK_MEASURES.get(measure, pearsonr)(x, y).statistic)
