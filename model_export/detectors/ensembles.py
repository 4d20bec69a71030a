"""The ensemble paper's five learners and their study, and the ensemble that ships."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as resampling_pipeline
from sklearn import ensemble
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from model_export.data.table import Column, Mask
from model_export.detectors.labelled_dataset import MIN_CODE_LINES, LabelledDataset
from model_export.detectors.validation import (
    OneThreshold,
    create_fold_predictor,
    cross_validate,
    find_best_threshold,
)
from model_export.evaluation.statistics import compute_paired_p_value

_SELECTED_FEATURE_COUNT = 10


def _create_xgboost() -> Any:
    from xgboost import XGBClassifier

    return XGBClassifier(n_estimators=50, n_jobs=1)


def _create_max_voting() -> Any:
    voters = {
        "tree": DecisionTreeClassifier(random_state=0),
        "forest": ensemble.RandomForestClassifier(30, random_state=0),
        "logistic": LogisticRegression(max_iter=500),
    }
    return ensemble.VotingClassifier(list(voters.items()))


LEARNERS: dict[str, Callable[[], Any]] = {
    "Bagging": lambda: ensemble.BaggingClassifier(random_state=0),
    "Gradient Boosting": lambda: ensemble.GradientBoostingClassifier(
        max_features="sqrt", random_state=0
    ),
    "Max Voting": _create_max_voting,
    "AdaBoost": lambda: ensemble.AdaBoostClassifier(random_state=0),
    "XGBoost": _create_xgboost,
}


class VotingEnsemble:
    """A soft vote of boosted trees and a logistic model, with a cross-validated threshold."""

    def __init__(self, floor: int = 0) -> None:
        boosted = ensemble.GradientBoostingClassifier(
            learning_rate=0.05, subsample=0.7, max_features="sqrt", random_state=0
        )
        linear = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
        voters = [("boosted", boosted), ("linear", linear)]
        self.model = ensemble.VotingClassifier(voters, voting="soft", flatten_transform=False)
        self.floor = floor

    def fit(self, values: Column, smelly: Mask) -> Self:
        inner_probabilities = cross_val_predict(
            self.model, values, smelly, cv=3, method="predict_proba"
        )[:, 1]
        self.cut = round(
            float(np.clip(find_best_threshold(inner_probabilities, smelly), 0.2, 0.8)), 2
        )
        self.model.fit(values, smelly.astype(int))
        return self

    def predict(self, values: Column) -> Mask:
        probability = self.model.predict_proba(values)[:, 1]
        predicted: Mask = (probability > self.cut) & (values[:, 0] >= np.log1p(self.floor))
        return predicted


class SizeDetector:
    """One threshold on the size, with a logistic curve that gives it probabilities."""

    def __init__(self, floor: int = 0) -> None:
        self.model = LogisticRegression()
        self.floor = floor

    def fit(self, values: Column, smelly: Mask) -> Self:
        threshold = round(float(np.expm1(find_best_threshold(values[:, 0], smelly))))
        self.floor = max(self.floor, threshold + 1)
        self.model.fit(values[:, :1], smelly.astype(int))
        self.cut = round(float(self.model.predict_proba(np.log1p([[self.floor - 0.5]]))[0, 1]), 4)
        return self

    def predict(self, values: Column) -> Mask:
        predicted: Mask = values[:, 0] >= np.log1p(self.floor)
        return predicted


def select_detector(data: LabelledDataset) -> VotingEnsemble | SizeDetector:
    """Return the ensemble, unfitted, unless one threshold does as well in cross-validation."""
    values, floor = data.get_log_features(), MIN_CODE_LINES[data.rule]
    ensemble_mcc, size_mcc = (
        cross_validate(data.smelly, create_fold_predictor(create, values, data.smelly), 1)["mcc"]
        for create in (partial(VotingEnsemble, floor), partial(SizeDetector, floor))
    )
    return VotingEnsemble(floor) if ensemble_mcc > size_mcc else SizeDetector(floor)


def run_ensemble_study(data: LabelledDataset, repeats: int) -> Iterator[dict[str, Any]]:
    """Scaling, selection and resampling are all fitted inside each training fold."""
    values, smelly = data.get_log_features(), data.smelly
    factories: dict[str, Callable[[], Any]] = {
        "one threshold": OneThreshold,
        "one threshold, with the floor": partial(SizeDetector, MIN_CODE_LINES[data.rule]),
        "voting ensemble": VotingEnsemble,
        "voting ensemble, with the floor": partial(VotingEnsemble, MIN_CODE_LINES[data.rule]),
    }
    for (name, learner), selects, resamples in product(
        LEARNERS.items(), (False, True), (False, True)
    ):
        title = name + " + chi-square" * selects + " + SMOTE" * resamples
        factories[title] = _create_pipeline_factory(learner, selects=selects, resamples=resamples)
    results = {
        name: cross_validate(smelly, create_fold_predictor(create_model, values, smelly), repeats)
        for name, create_model in factories.items()
    }
    for name, result in results.items():
        others = {"threshold": "one threshold", "plain": name.partition(" +")[0]}
        tests = {
            f"p_against_{key}": compute_paired_p_value(result["folds"], results[other]["folds"])
            for key, other in others.items()
        }
        yield {"model": name, **{k: v for k, v in result.items() if k != "folds"}, **tests}


def _create_pipeline_factory(
    learner: Callable[[], Any], *, selects: bool, resamples: bool
) -> Callable[[], Any]:
    def create_model() -> Any:
        steps = [SMOTE(random_state=0)] * resamples + [
            SelectKBest(chi2, k=_SELECTED_FEATURE_COUNT)
        ] * selects
        return resampling_pipeline(MinMaxScaler(), *steps, learner())

    return create_model
