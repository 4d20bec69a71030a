"""The generator paper's experiment: each project's newest version is the test, over three seeds."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score, roc_auc_score
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from model_export.data.smells import (
    LimitSource,
    create_constant_source,
    detect_smells,
    get_fixed_limits,
)
from model_export.data.table import Column, Table
from model_export.evaluation.statistics import compute_paired_p_value, iter_scorable_projects
from model_export.training import paper
from model_export.training.task import TrainingTask
from model_export.training.trainers import fit_generator, seed_torch
from smellgauge.core.errors import SmellgaugeError

SEED_COUNT = 3
MEASURES: dict[str, Callable[[Column, Column], Any]] = {
    "f1": lambda fixed, probability: f1_score(fixed, probability > 0.5),
    "auc_roc": roc_auc_score,
    "auc_prc": average_precision_score,
}


def run_paper_protocol(task: TrainingTask, trainers: list[str]) -> dict[str, Any]:
    """Return each source's means over projects, with a paired t-test against `fixed`."""
    table = task.history.clear_history()  # the paper has metrics alone
    project = table.compute_group_ids("project")
    newest = np.zeros(project.max() + 1, dtype=np.int64)
    np.maximum.at(newest, project, table["month"])
    is_test = table["month"] == newest[project]
    task, test = replace(task, history=table.select_rows(~is_test)), table.select_rows(is_test)
    if not (task.table.has_both_labels and list(iter_scorable_projects(test))):
        raise SmellgaugeError(
            "the older and the newest snapshots must each have fixed and unfixed entities"
        )
    results = {
        name: np.mean(
            [
                _score_source(replace(task, seed=task.seed + n), name, test)
                for n in range(SEED_COUNT)
            ],
            0,
        )
        for name in dict.fromkeys(("fixed", *trainers, "untrained", "size alone"))
    }
    return {
        name: {
            measure: {
                "mean": round(float(scores[:, index].mean()), 4),
                "p_value": compute_paired_p_value(scores[:, index], results["fixed"][:, index]),
            }
            for index, measure in enumerate(MEASURES)
        }
        for name, scores in results.items()
    }


def _score_source(task: TrainingTask, source: str, test: Table) -> list[list[float]]:
    probability = _predict_probabilities(task, source, test)
    return [
        [measure(test.fixed[rows], probability[rows]) for measure in MEASURES.values()]
        for rows in iter_scorable_projects(test)
    ]


def _predict_probabilities(task: TrainingTask, source: str, test: Table) -> Column:
    seed_torch(task.seed)
    if source == "size alone":
        train_features, test_features = (
            np.log1p(table.to_matrix(["code_lines"])) for table in (task.history, test)
        )
        regression = LogisticRegression(class_weight="balanced").fit(
            train_features, task.history.fixed
        )
        return np.asarray(regression.predict_proba(test_features)[:, 1])
    if source == "paper":
        generator, classifier = paper.train_as_published(task.history, task.rules, task.seed)
        return _run_classifier(
            classifier, _build_smell_matrix(task, test, generator.compute_limits)
        )
    limits = (
        create_constant_source(get_fixed_limits(task.rules))
        if source == "fixed"
        else fit_generator(task, source).compute_limits
    )
    train_features, test_features = (
        _build_smell_matrix(task, table, limits) for table in (task.history, test)
    )
    return _run_classifier(_train_classifier(train_features, task), test_features)


def _build_smell_matrix(task: TrainingTask, table: Table, limits: LimitSource) -> Column:
    return np.column_stack(list(detect_smells(table, task.rules, limits(table)).values())).astype(
        float
    )


def _train_classifier(features: Column, task: TrainingTask) -> nn.Module:
    """The paper's classifier, trained by itself."""
    columns = {str(n): column for n, column in enumerate(features.T)}
    table = Table(task.history.kind, columns | {"fixes": task.history["fixes"]})
    batches = paper.create_balanced_batches(table, list(columns), task.seed)
    inputs = torch.from_numpy(batches.table.to_matrix(columns)).float()
    fixed = torch.from_numpy(batches.table.fixed).float()
    classifier = paper.build_perceptron(len(columns), paper.HIDDEN_SIZE, 1)
    optimizer = torch.optim.Adam(classifier.parameters(), paper.LEARNING_RATE)

    def compute_loss(rows: torch.Tensor) -> torch.Tensor:
        return binary_cross_entropy_with_logits(classifier(inputs[rows])[:, 0], fixed[rows])

    def run_epoch() -> float:
        for rows in batches.iter_batches():
            optimizer.zero_grad()
            torch.autograd.backward(compute_loss(rows))
            optimizer.step()
        return compute_loss(batches.validation).item()

    paper.train_with_early_stopping(classifier, run_epoch, paper.MAX_EPOCHS)
    return classifier


def _run_classifier(classifier: nn.Module, features: Column) -> Column:
    with torch.no_grad():
        return torch.sigmoid(classifier(torch.from_numpy(features).float()))[:, 0].numpy()
