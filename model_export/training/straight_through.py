"""Trains the generator through the calculator, with a penalty on every smell that it reports."""

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from model_export.data.table import Column
from model_export.training.calculator import Calculator
from model_export.training.generator import BandedGenerator
from model_export.training.risk import compute_base_log_odds
from model_export.training.task import TrainingTask

STEPS = 200
BATCH_SIZE = 1024
LEARNING_RATE = 0.05
_INITIAL_PENALTY = 0.02
_PENALTY_STEP = 0.04
_SATURATION_PENALTY = 1e-4  # keeps the limits from saturating at the ends of their bands


def train_on_labels(generator: BandedGenerator, task: TrainingTask) -> None:
    table = task.table
    _train_generator(
        generator,
        task,
        table.fixed.astype(float),
        compute_base_log_odds(table)[table.compute_group_ids("project")],
    )


def train_on_risk(generator: BandedGenerator, task: TrainingTask) -> None:
    """Distils the risk model, whose probabilities are far less noisy than the labels."""
    risk = task.risk
    if "limits" not in (task.start or {}):
        weights = dict(zip(risk.inputs, risk.weights[:, 0].tolist(), strict=True))
        shares = np.array([weights.get(name, 0) for name in generator.inputs]) + 1e-3
        generator.log_first.data[:] = torch.from_numpy(np.log(shares / shares.sum()))[:, None]
    base = np.full(len(task.table), risk.bias.item())
    _train_generator(generator, task, expit(risk.compute_scores(task.table) + base), base)


def _train_generator(
    generator: BandedGenerator, task: TrainingTask, targets: Column, base: Column
) -> None:
    table = task.table
    metrics = torch.from_numpy(table.to_matrix(generator.inputs))
    target_tensor, base_odds = torch.from_numpy(targets), torch.from_numpy(base)
    # Importance sampling by size: the limits rarely affect small entities.
    sampling_weight = torch.from_numpy(table["copies"] * (table["code_lines"] + 1.0) ** 0.75)
    weight = torch.from_numpy(table["copies"]) / sampling_weight
    batches = torch.multinomial(sampling_weight, STEPS * BATCH_SIZE, replacement=True).view(
        STEPS, BATCH_SIZE
    )
    calculator, classifier = Calculator(table, task.rules), _Classifier(len(task.rules))
    is_default = torch.tensor([rule.default for rule in task.rules])
    optimizer = torch.optim.Adam([*generator.parameters(), *classifier.parameters()], LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, STEPS)
    penalty = _INITIAL_PENALTY
    for rows in batches:
        limit_logits, weights = (
            generator.compute_logits(metrics[rows]),
            weight[rows] / weight[rows].sum(),
        )
        smells = calculator(generator.convert_logits_to_limits(limit_logits), rows)
        logits = classifier(smells) + base_odds[rows]
        loss = binary_cross_entropy_with_logits(
            logits, target_tensor[rows], weights, reduction="sum"
        )
        cost = penalty * smells[:, is_default].sum(1) + _SATURATION_PENALTY * (
            limit_logits.relu() ** 2
        ).mean(1)
        optimizer.zero_grad()
        torch.autograd.backward(loss + weights @ cost)
        optimizer.step()
        schedule.step()
        flagged = weights @ smells[:, is_default].any(1).double()
        penalty *= 1 + (_PENALTY_STEP if flagged > task.budget else -_PENALTY_STEP)


class _Classifier(nn.Module):
    """A linear classifier on the smells, initialized with positive weights."""

    def __init__(self, smell_count: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.full((smell_count,), 0.5, dtype=torch.float64))
        self.bias = nn.Parameter(torch.zeros(1, dtype=torch.float64))

    def forward(self, smells: Tensor) -> Tensor:
        return smells @ self.weights + self.bias
