"""The lower confidence bound of the faulty entities' location, by inverting Wilcoxon's test."""

import numpy as np
from scipy.stats import wilcoxon

from model_export.data.table import Column

ALPHA = 0.05
_LINEAR_SEARCH_STEPS = 32


def compute_lower_bound(faulty: Column, step: float = 1) -> float:
    """Return the last threshold that `faulty` exceeds (Algorithm 1 of the statistical paper).

    The paper counts up from 0 while the test rejects, then steps back once, so the result is
    `-step` if even 0 is not exceeded. Ties make the test non-monotonic among small values, so those
    are searched linearly, and larger ones by exponential search.
    """
    for count in range(_LINEAR_SEARCH_STEPS):
        if not _is_significantly_above(faulty, count * step):
            return round((count - 1) * step, 9)
    rejected, accepted = _LINEAR_SEARCH_STEPS - 1, 2 * _LINEAR_SEARCH_STEPS
    while _is_significantly_above(faulty, accepted * step):
        rejected, accepted = accepted, accepted * 2
    while accepted - rejected > 1:
        middle = (rejected + accepted) // 2
        rejected, accepted = (
            (middle, accepted)
            if _is_significantly_above(faulty, middle * step)
            else (rejected, middle)
        )
    return round(rejected * step, 9)


def _is_significantly_above(values: Column, threshold: float) -> bool:
    differences = np.round(values - threshold, 9)
    return bool(
        (differences > 0).any() and wilcoxon(differences, alternative="greater").pvalue < ALPHA
    )
