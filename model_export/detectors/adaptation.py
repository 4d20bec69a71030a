"""Adapts a shipped detector to a team's verdicts, without its training data."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit
from sklearn.metrics import matthews_corrcoef

from model_export.data.table import Column, Mask
from model_export.detectors.ensembles import VotingEnsemble
from model_export.detectors.labelled_dataset import MIN_CODE_LINES, LabelledDataset
from smellgauge.inference.detectors.manifest import Correction

MIN_VERDICTS = 5
_BIAS_SPREAD, _WEIGHT_SPREAD = 2.0, 0.4  # standard deviations of the prior
_TRIALS = 30


def fit_correction(logits: Column, centred: Column, smelly: Mask) -> Correction:
    """Fit a logistic model with `logits` as its offset and a zero-mean Gaussian prior."""
    inputs = np.column_stack([np.ones(len(logits)), centred])
    precision = np.array([_BIAS_SPREAD] + [_WEIGHT_SPREAD] * centred.shape[1]) ** -2

    def compute_loss(weights: Column) -> tuple[float, Column]:
        corrected = logits + inputs @ weights
        value = np.logaddexp(0, corrected).sum() - smelly @ corrected + precision @ weights**2 / 2
        return value, inputs.T @ (expit(corrected) - smelly) + precision * weights

    bias, *weights = minimize(compute_loss, np.zeros(len(precision)), jac=True).x.round(4).tolist()
    return Correction(bias, weights, len(logits))


def run_adaptation_study(
    source: LabelledDataset, team: LabelledDataset
) -> Iterator[dict[str, Any]]:
    """Simulate adapting the `source` detector with verdicts on half of the `team` rows."""
    detector, values = (
        VotingEnsemble().fit(source.get_log_features(), source.smelly),
        team.get_log_features(),
    )
    logits = logit(detector.model.predict_proba(values)[:, 1].clip(1e-6, 1 - 1e-6))
    centred = values - np.median(source.get_log_features()[~source.smelly], axis=0)
    is_candidate = team.values[:, 0] >= MIN_CODE_LINES[team.rule]
    pools = {
        "findings": is_candidate & (expit(logits) > detector.cut),
        "any candidate": is_candidate,
    }

    def run_trial(pool: Mask, count: int, seed: int) -> float:
        train_rows, test_rows = np.array_split(
            np.random.default_rng(seed).permutation(len(logits)), 2
        )
        labelled_rows = train_rows[pool[train_rows]][:count]
        correction = fit_correction(
            logits[labelled_rows], centred[labelled_rows], team.smelly[labelled_rows]
        )
        predicted = is_candidate & (
            expit(logits + correction.bias + centred @ correction.weights) > detector.cut
        )
        return float(matthews_corrcoef(team.smelly[test_rows], predicted[test_rows]))

    for name, pool in pools.items():
        for count in (0, 5, 10, 20, 40, 80):
            mcc = np.mean([run_trial(pool, count, seed) for seed in range(_TRIALS)])
            yield {"model": f"{count} verdicts on {name}", "mcc": round(float(mcc), 3)}
