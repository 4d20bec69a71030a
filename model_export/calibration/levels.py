"""Methods that compute one threshold for one metric. Values above it are flagged."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_curve

from model_export.calibration.wilcoxon import compute_lower_bound
from model_export.data.table import Column, Mask

_MIN_FLAGGED = 10  # a precision over fewer rows is unreliable

type Method = Callable[[Column, Mask], float | None]


class Target(NamedTuple):
    """The target of the warning level. `precision`, if set, overrides `budget`."""

    budget: float = 0.05  # the share of rows that may be flagged
    precision: float | None = None

    def compute_level(self, values: Column, faulty: Mask) -> float | None:
        """Return a level of at least the Wilcoxon bound, or None if none achieves `precision`."""
        bound = compute_wilcoxon_bound(values, faulty)
        if self.precision is None:
            return max(bound, float(np.quantile(values, 1 - self.budget, method="inverted_cdf")))
        levels = np.unique(np.append(values[values >= bound], bound))
        flagged, hits = count_above(values, levels), count_above(values[faulty], levels)
        precise_levels = levels[(flagged >= _MIN_FLAGGED) & (hits >= self.precision * flagged)]
        return float(precise_levels[0]) if len(precise_levels) else None


def count_above(values: Column, levels: Column) -> Column:
    return len(values) - np.searchsorted(np.sort(values), levels, "right")


def compute_wilcoxon_bound(values: Column, faulty: Mask) -> float:
    return compute_lower_bound(values[faulty])


def compute_varl(values: Column, faulty: Mask) -> float | None:
    """Return the value at which a logistic regression's risk exceeds the sample's fault rate."""
    scale = float(values.std()) or 1.0
    model = LogisticRegression(C=1e6).fit(values[:, None] / scale, faulty)
    slope = model.coef_[0, 0] / scale
    return float((logit(faulty.mean()) - model.intercept_[0]) / slope) if slope > 0 else None


def compute_youden_threshold(values: Column, faulty: Mask) -> float:
    """Return the threshold that maximizes sensitivity plus specificity."""
    false_rate, true_rate, thresholds = roc_curve(faulty, values, drop_intermediate=False)
    best = int(np.argmax(true_rate - false_rate))
    return float(thresholds[min(best + 1, len(thresholds) - 1)])


ALTERNATIVES: dict[str, Method] = {
    "percentile_90": lambda values, _: float(np.quantile(values, 0.9)),
    "upper_quartile": lambda values, _: float(np.quantile(values, 0.75)),
    "varl": compute_varl,
    "roc_youden": compute_youden_threshold,
}
