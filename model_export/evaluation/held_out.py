"""Fits each source of limits on the training folds, and pools its predictions on the test rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from model_export.data.smells import LimitSource, combine_masks, detect_smells
from model_export.data.table import Column, Mask, Table, concatenate_tables
from model_export.evaluation.splits import Fold
from model_export.evaluation.statistics import Bootstrap
from model_export.training.task import TrainingTask
from smellgauge.config.rule import Rule
from smellgauge.inference.thresholds.manifest import Evidence

type Fitter = Callable[[TrainingTask], LimitSource]


@dataclass(frozen=True)
class Prediction:
    smells: dict[str, Mask]
    risk: Column  # from a classifier whose only inputs are the smells

    def get_flagged_rows(self, rules: Sequence[Rule]) -> Mask:
        return combine_masks((self.smells[rule.id] for rule in rules), len(self.risk))


class HeldOutEvaluation:
    def __init__(self, task: TrainingTask, folds: Sequence[Fold]) -> None:
        self.task = task
        self._folds = [
            (task if fold.train is task.history else replace(task, history=fold.train), fold.test)
            for fold in folds
        ]
        self.table = concatenate_tables([fold.test for fold in folds])
        self.bootstrap = Bootstrap(self.table)

    def predict(self, fitter: Fitter) -> Prediction:
        predictions = [_predict_fold(task, fitter(task), test) for task, test in self._folds]
        test_smells = {
            rule.id: np.concatenate([prediction.smells[rule.id] for prediction in predictions])
            for rule in self.task.rules
        }
        return Prediction(
            test_smells, np.concatenate([prediction.risk for prediction in predictions])
        )

    def predict_fix_risk(self) -> Column:
        """Return the risk without history, as the shipped classifiers give it."""
        return np.concatenate(
            [task.risk.predict_probability(test.clear_history()) for task, test in self._folds]
        )

    def compute_evidence(self, prediction: Prediction, population: str) -> dict[str, Evidence]:
        return {
            rule: self.bootstrap.compute_evidence(rows, population)
            for rule, rows in prediction.smells.items()
        }


def _predict_fold(task: TrainingTask, source: LimitSource, test: Table) -> Prediction:
    train = task.table
    train_smells, test_smells = (
        detect_smells(table, task.rules, source(table)) for table in (train, test)
    )
    patterns, counts = np.unique(
        np.column_stack([*train_smells.values(), train.fixed]), axis=0, return_counts=True
    )
    classifier = LogisticRegression().fit(patterns[:, :-1], patterns[:, -1], counts)
    return Prediction(
        test_smells, classifier.predict_proba(np.column_stack(list(test_smells.values())))[:, 1]
    )
