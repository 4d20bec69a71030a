"""Repeated stratified 10-fold validation, and the baseline that every model is shown beside."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn import metrics
from sklearn.model_selection import RepeatedStratifiedKFold

from model_export.calibration.levels import count_above
from model_export.data.table import Column, Mask

FOLDS = 10
MEASURES: dict[str, Callable[[Mask, Mask], Any]] = {
    "accuracy": metrics.accuracy_score,
    "precision": lambda expected, predicted: metrics.precision_score(
        expected, predicted, zero_division=0
    ),
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
    "kappa": metrics.cohen_kappa_score,
    "mcc": metrics.matthews_corrcoef,
}
type Predict = Callable[[Column, Column], Mask]  # from the training rows and the test rows


def cross_validate(smelly: Mask, predict: Predict, repeats: int) -> dict[str, Any]:
    """Each measure of the pooled predictions, averaged over repeats; and each fold's MCC."""
    folds = RepeatedStratifiedKFold(n_splits=FOLDS, n_repeats=repeats, random_state=0)
    predicted, by_fold = np.zeros((repeats, len(smelly)), dtype=bool), []
    for index, (train, test) in enumerate(folds.split(smelly, smelly)):
        predicted[index // FOLDS, test] = predict(train, test)
        by_fold.append(metrics.matthews_corrcoef(smelly[test], predicted[index // FOLDS, test]))
    means = {
        name: np.mean([measure(smelly, predictions) for predictions in predicted])
        for name, measure in MEASURES.items()
    }
    return {name: round(float(mean), 3) for name, mean in means.items()} | {"folds": by_fold}


def create_fold_predictor(create_model: Callable[[], Any], values: Column, smelly: Mask) -> Predict:
    return lambda train, test: (
        create_model().fit(values[train], smelly[train]).predict(values[test])
    )


def find_best_threshold(scores: Column, smelly: Mask) -> float:
    """The score above which flagging gives the highest MCC."""
    levels = np.unique(scores)
    flagged, hits = count_above(scores, levels), count_above(scores[smelly], levels)
    spread = np.sqrt(flagged * (len(scores) - flagged).astype(float))
    mcc = (len(scores) * hits - flagged * smelly.sum()) / np.maximum(spread, 1)
    return float(levels[np.argmax(mcc)])


class OneThreshold:
    """The baseline: one threshold on the first column, which is the size."""

    def fit(self, values: Column, smelly: Mask) -> Self:
        self._cut = find_best_threshold(values[:, 0], smelly)
        return self

    def predict(self, values: Column) -> Mask:
        return values[:, 0] > self._cut
