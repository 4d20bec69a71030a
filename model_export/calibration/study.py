"""The statistical paper's process from end to end, for every metric of a set of observations."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from model_export.calibration.levels import ALTERNATIVES, Method, Target, compute_wilcoxon_bound
from model_export.calibration.observations import Observations
from model_export.calibration.selection import (
    find_dropped_metrics,
    find_rank_correlations,
    measure_separation,
)
from model_export.data.table import Mask

_FOLDS = 3


def run_calibration_study(data: Observations, target: Target) -> dict[str, Any]:
    """Fit thresholds on all rows, and score each method by cross-validation."""
    separations = {name: measure_separation(data, name) for name in data.values}
    reasons = find_dropped_metrics(data, separations)
    methods = {
        "wilcoxon_bound": compute_wilcoxon_bound,
        "threshold": target.compute_level,
        **ALTERNATIVES,
    }
    test_masks = list(_iter_test_masks(data))
    metrics = []
    for name in data.values:
        levels = {key: _compute_level(method, data, name) for key, method in methods.items()}
        metrics.append(
            {
                "metric": name,
                "wilcoxon_bound": levels.pop("wilcoxon_bound"),
                "threshold": levels.pop("threshold"),
                "kept": name not in reasons,
                "dropped_because": reasons.get(name),
                "p_value": separations[name].p_value,
                "cliffs_delta": separations[name].cliffs_delta,
                "alternatives": levels,
                "hold_out": {
                    key: _score_method(method, data, name, test_masks)
                    for key, method in methods.items()
                },
            }
        )
    return {
        "rows": len(data.faulty),
        "faulty": int(data.faulty.sum()),
        "held_out": "projects" if len(np.unique(data.project)) > 1 else "rows",
        "metrics": metrics,
        "rank_correlations": find_rank_correlations(
            data, [n for n in data.values if n not in reasons]
        ),
    }


def _iter_test_masks(data: Observations) -> Iterator[Mask]:
    """Yield groups of projects or, for a single project, stratified folds of its rows."""
    projects = np.unique(data.project, return_inverse=True)[1]
    if projects.any():
        yield from (projects % _FOLDS == fold for fold in np.unique(projects % _FOLDS))
        return
    for _, rows in StratifiedKFold(_FOLDS, shuffle=True, random_state=0).split(
        projects, data.faulty
    ):
        yield np.isin(np.arange(len(projects)), rows)


def _compute_level(method: Method, data: Observations, metric: str) -> float | None:
    values, faulty = data.get_known_values(metric)
    level = method(values, faulty) if faulty.any() and not faulty.all() else None
    return None if level is None else int(level) if level == int(level) else round(level, 6)


def _score_method(
    method: Method, data: Observations, metric: str, test_masks: list[Mask]
) -> dict[str, float | None]:
    single_metric = data._replace(values={metric: data.values[metric]})
    flagged = np.zeros(len(data.faulty), dtype=bool)
    for rows in test_masks:
        if (level := _compute_level(method, single_metric.select_rows(~rows), metric)) is not None:
            flagged[rows] = data.values[metric][rows] > level
    hits = int((flagged & data.faulty).sum())
    return {
        "precision": round(hits / int(flagged.sum()), 4) if flagged.any() else None,
        "recall": round(hits / int(data.faulty.sum()), 4),
        "flagged": round(float(flagged.mean()), 4),
    }
