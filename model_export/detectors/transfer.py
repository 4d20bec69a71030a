"""The transfer paper's five methods: a Java source, and a target in another language."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import wilcoxon
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import has_fit_parameter

from model_export.data.table import Column, Mask
from model_export.detectors.labelled_dataset import LabelledDataset
from model_export.detectors.validation import OneThreshold, create_fold_predictor, cross_validate

type Base = Callable[[], Any]
type Classify = Callable[[Column], Mask]
_TREES, _NEIGHBOURS, _ROUNDS, _MAX_SOURCE_ROWS = 25, 5, 5, 1000

BASES: dict[str, Base] = {
    "DT": lambda: DecisionTreeClassifier(min_samples_leaf=3, random_state=0),
    "LR": lambda: LogisticRegression(max_iter=500),
    "MLP": lambda: MLPClassifier((16,), solver="lbfgs", alpha=1, max_iter=60, random_state=0),
    "KNN": KNeighborsClassifier,
    "RF": lambda: ensemble.RandomForestClassifier(_TREES, min_samples_leaf=2, random_state=0),
    "ET": lambda: ensemble.ExtraTreesClassifier(_TREES, min_samples_leaf=2, random_state=0),
    "GB": lambda: ensemble.GradientBoostingClassifier(
        n_estimators=40, max_features="sqrt", random_state=0
    ),
    "HGB": lambda: ensemble.HistGradientBoostingClassifier(
        max_iter=25, learning_rate=0.2, max_depth=4
    ),
    "Ada": lambda: ensemble.AdaBoostClassifier(n_estimators=_TREES, random_state=0),
}


@dataclass(frozen=True)
class Domains:
    """The source, and the target's training fold."""

    source: Column
    source_smelly: Mask
    target: Column
    target_smelly: Mask


def fit_source_only(base: Base, data: Domains) -> Classify:
    return _fit_weighted(base, data.source, data.source_smelly, np.ones(len(data.source)))


def fit_target_only(base: Base, data: Domains) -> Classify:
    return _fit_weighted(base, data.target, data.target_smelly, np.ones(len(data.target)))


def fit_importance_weighted(base: Base, data: Domains) -> Classify:
    """Weight source rows by a domain classifier's odds that they are target rows."""
    is_target = np.repeat([False, True], [len(data.source), len(data.target)])
    domain = LogisticRegression(max_iter=500).fit(np.vstack([data.source, data.target]), is_target)
    logits = np.exp(domain.decision_function(data.source).clip(-5, 5))
    return _fit_weighted(base, data.source, data.source_smelly, logits)


def fit_neighbour_weighted(base: Base, data: Domains) -> Classify:
    """Weight source rows by how often they are nearest neighbours of target rows."""
    nearest = NearestNeighbors(n_neighbors=_NEIGHBOURS).fit(data.source).kneighbors(data.target)[1]
    counts = np.bincount(nearest.ravel(), minlength=len(data.source))
    return _fit_weighted(base, data.source, data.source_smelly, counts + 1e-3)


def fit_tradaboost(base: Base, data: Domains) -> Classify:
    """Each round, misclassified source rows lose weight, and misclassified target rows gain it."""
    values, smelly = (
        np.vstack([data.source, data.target]),
        np.concatenate([data.source_smelly, data.target_smelly]),
    )
    is_target, weights, voters = (
        np.arange(len(values)) >= len(data.source),
        np.ones(len(values)),
        [],
    )
    source_decay = 1 / (1 + np.sqrt(2 * np.log(len(data.source)) / _ROUNDS))
    for _ in range(_ROUNDS):
        classify = _fit_weighted(base, values, smelly, weights)
        misclassified = classify(values) != smelly
        error = np.clip(
            np.average(misclassified[is_target], weights=weights[is_target]), 1e-3, 0.49
        )
        voters.append((np.log((1 - error) / error), classify))
        weights = weights * np.where(is_target, (1 - error) / error, source_decay) ** misclassified
    later = voters[_ROUNDS // 2 :]
    return lambda rows: (
        np.sum([vote_weight * (2.0 * vote(rows) - 1) for vote_weight, vote in later], axis=0) > 0
    )


def fit_transfer_trees(base: Base, data: Domains) -> Classify:
    """Keeps the source's trees. Leaves that target rows reach are relabelled, or grown further."""
    model = base().fit(data.source, data.source_smelly)
    trees = [_adapt_tree(tree, data) for tree in getattr(model, "estimators_", [model])]
    return lambda rows: np.mean([tree(rows) for tree in trees], axis=0) > 0.5


def _adapt_tree(tree: Any, data: Domains) -> Callable[[Column], Column]:
    target_leaves, smelly = tree.apply(data.target), data.target_smelly
    counts = np.bincount(target_leaves, minlength=tree.tree_.node_count)
    shares = np.bincount(target_leaves, smelly, len(counts)) / np.maximum(counts, 1)
    shares = np.where(counts > 0, shares, tree.tree_.value[:, 0, -1])
    mixed = np.flatnonzero((counts >= 10) & (shares > 0) & (shares < 1))
    grown = {
        leaf: BASES["DT"]().fit(data.target[target_leaves == leaf], smelly[target_leaves == leaf])
        for leaf in mixed
    }

    def predict_probability(rows: Column) -> Column:
        leaves = tree.apply(rows)
        probabilities: Column = shares[leaves]
        for leaf in set(grown).intersection(leaves):
            probabilities[leaves == leaf] = grown[leaf].predict_proba(rows[leaves == leaf])[:, 1]
        return probabilities

    return predict_probability


def _fit_weighted(base: Base, values: Column, smelly: Mask, weights: Column) -> Classify:
    model = base()
    if has_fit_parameter(model, "sample_weight"):
        model.fit(values, smelly, sample_weight=weights / weights.mean())
    else:
        drawn = np.random.default_rng(0).choice(len(values), len(values), p=weights / weights.sum())
        rows = drawn if np.ptp(weights) else np.arange(len(values))
        model.fit(values[rows], smelly[rows])
    classify: Classify = model.predict
    return classify


METHODS = {
    "source only": fit_source_only,
    "target only": fit_target_only,
    "importance weighting": fit_importance_weighted,
    "neighbour weighting": fit_neighbour_weighted,
    "TrAdaBoost": fit_tradaboost,
}
_MODELS = {
    **{(m, b): partial(method, base) for m, method in METHODS.items() for b, base in BASES.items()},
    ("Transfer Tree", "DT"): partial(fit_transfer_trees, BASES["DT"]),
    ("Transfer Forest", "RF"): partial(fit_transfer_trees, BASES["RF"]),
}


def run_transfer_study(
    source: LabelledDataset, target: LabelledDataset
) -> Iterator[dict[str, Any]]:
    """Each model's MCC on the target's folds, and how many others it beats or loses to."""
    shared = [feature for feature in target.features if feature in source.features]
    sample = np.random.default_rng(0).permutation(len(source.smelly))[:_MAX_SOURCE_ROWS]
    scaler = StandardScaler().fit(source.get_log_features(shared)[sample])
    target_values, source_values = (
        scaler.transform(target.get_log_features(shared)),
        scaler.transform(source.get_log_features(shared)[sample]),
    )

    def predict(fit: Callable[[Domains], Classify], train: Column, test: Column) -> Mask:
        return fit(
            Domains(
                source_values, source.smelly[sample], target_values[train], target.smelly[train]
            )
        )(target_values[test])

    results = {
        key: cross_validate(target.smelly, partial(predict, fit), 1) for key, fit in _MODELS.items()
    }
    results["one threshold", ""] = cross_validate(
        target.smelly, create_fold_predictor(OneThreshold, target_values, target.smelly), 1
    )
    for (method, base), result in results.items():
        record = Counter(
            _compare_fold_scores(result["folds"], other["folds"]) for other in results.values()
        )
        yield {
            "model": method,
            "base": base,
            "mcc": result["mcc"],
            "wins": record[1],
            "losses": record[-1],
        }


def _compare_fold_scores(scores: list[float], other: list[float]) -> int:
    """Return the sign of the mean difference if it is significant, else 0."""
    differences: Column = np.subtract(scores, other)
    is_significant = differences.any() and wilcoxon(differences).pvalue < 0.05
    return int(np.sign(differences.mean())) if is_significant else 0
