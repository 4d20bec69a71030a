"""The exported classifier: the probability that a fix changes an entity within a window."""

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import expit, logit
from torch import Tensor, nn

from model_export.data.table import Column, Table
from smellgauge.core.catalog import METRICS
from smellgauge.inference.thresholds.history import HISTORY_INPUTS

_SHRINKAGE = 30.0


class LogScaler(nn.Module):
    """Standardizes log metrics with constants fixed at construction, independent of other
    entities.
    """

    mean: Tensor
    spread: Tensor

    def __init__(self, table: Table, inputs: list[str]) -> None:
        super().__init__()
        logged = torch.from_numpy(np.log1p(table.to_matrix(inputs)))
        # History inputs are centred already, and must stay neutral at 0.
        is_metric = torch.tensor([name not in HISTORY_INPUTS for name in inputs])
        spread = logged.std(0, correction=0).clamp(min=0.1)
        self.register_buffer("mean", torch.where(is_metric, logged.mean(0), 0))
        self.register_buffer("spread", torch.where(is_metric, spread, 1))

    def forward(self, metrics: Tensor) -> Tensor:
        return (torch.log(metrics + 1) - self.mean) / self.spread


class RiskModel(nn.Module):
    """Logistic regression on log metrics and history. No weight is negative."""

    weights: Tensor
    bias: Tensor

    def __init__(self, table: Table) -> None:
        super().__init__()
        self.inputs = [*_list_risk_metrics(table), *table.history_inputs]
        self.scaler = LogScaler(table, self.inputs)
        self.register_buffer("weights", torch.zeros(len(self.inputs), 1, dtype=torch.float64))
        self.register_buffer("bias", torch.zeros(1, dtype=torch.float64))

    def forward(self, metrics: Tensor) -> Tensor:
        return torch.sigmoid(self.scaler(metrics) @ self.weights + self.bias)

    def compute_scores(self, table: Table) -> Column:
        """Return the log odds without the bias."""
        scores: Column = self._scale_inputs(table) @ self.weights.numpy()[:, 0]
        return scores

    def predict_probability(self, table: Table) -> Column:
        probabilities: Column = expit(self.compute_scores(table) + self.bias.item())
        return probabilities

    def fit(self, history: Table, *, only_history: bool = False) -> RiskModel:
        """Fit with an L2 penalty towards the current weights, then calibrate.

        With `only_history`, the weights of the metrics stay as they are.
        """
        scaled, fixed = self._scale_inputs(history), history.fixed.astype(float)
        project, prior = history.compute_group_ids("project"), self.weights.numpy()[:, 0].copy()
        count = len(prior)

        def compute_loss(parameters: Column) -> tuple[float, Column]:
            displacement = parameters[:count] - prior
            logits = scaled @ parameters[:count] + parameters[count:][project]
            error = expit(logits) - fixed
            value = (
                np.logaddexp(0, logits).sum()
                - fixed @ logits
                + _SHRINKAGE * displacement @ displacement
            )
            gradients = (
                scaled.T @ error + 2 * _SHRINKAGE * displacement,
                np.bincount(project, error),
            )
            return value, np.concatenate(gradients)

        # One intercept per project: the detected fix rate depends on its commit message style.
        start = np.concatenate([prior, compute_base_log_odds(history)])
        bounds = [
            (weight, weight) if only_history and name not in HISTORY_INPUTS else (0, None)
            for name, weight in zip(self.inputs, prior, strict=True)
        ] + [(-15, 15)] * (len(start) - count)
        solution = minimize(compute_loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        self.weights = torch.from_numpy(solution[:count, None].copy())
        return self.calibrate(history)

    def calibrate(self, history: Table) -> RiskModel:
        """Set the bias so that the mean risk equals the fix rate of `history`."""
        fixed = history.fixed
        scores, bias = self.compute_scores(history), float(compute_base_log_odds(history).mean())
        for _ in range(30):
            bias += float(
                logit((fixed.sum() + 1) / (len(fixed) + 2)) - logit(expit(scores + bias).mean())
            )
        self.bias = torch.tensor([bias], dtype=torch.float64)
        return self

    def _scale_inputs(self, table: Table) -> Column:
        scaled: Column = self.scaler(torch.from_numpy(table.to_matrix(self.inputs))).numpy()
        return scaled


def _list_risk_metrics(table: Table) -> list[str]:
    catalog = METRICS[table.kind]
    return [
        name
        for name in table.metrics
        if catalog[name].additive
        and not (catalog[name].cross_file or catalog[name].depends_on_layout)
    ]


def compute_base_log_odds(table: Table) -> Column:
    """Return the log odds of a fix per project, ordered by project group id."""
    project = table.compute_group_ids("project")
    logits: Column = logit((np.bincount(project, table.fixed) + 1) / (np.bincount(project) + 2))
    return logits
