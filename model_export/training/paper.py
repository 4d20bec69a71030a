"""The Thresholds Generator paper's four parts and three-phase training, as it describes them."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from imblearn.over_sampling import SMOTE
from sklearn.model_selection import train_test_split
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from model_export.data.smells import LimitColumns, list_outputs
from model_export.data.table import Column, Table
from model_export.training.calculator import Calculator
from model_export.training.generator import Generator
from smellgauge.config.conditions import iter_comparisons
from smellgauge.config.rule import Rule

HIDDEN_SIZE, BATCH_SIZE, MAX_EPOCHS, EARLY_STOPPING_EPOCHS = 256, 8192, 200, 20
GENERATOR_LEARNING_RATE, LEARNING_RATE, NOISE = 0.0002, 0.001, 0.2
_SMOTE_NEIGHBOURS = 5


class Batches(NamedTuple):
    """Training rows after SMOTE, followed by the validation rows."""

    table: Table
    training: Tensor
    validation: Tensor

    def iter_batches(self) -> Iterator[Tensor]:
        yield from self.training[torch.randperm(len(self.training))].chunk(
            -(-len(self.training) // BATCH_SIZE)
        )


def build_perceptron(*sizes: int) -> nn.Sequential:
    layers = [m for a, b in pairwise(sizes) for m in (nn.Linear(a, b), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def compute_version_ranges(table: Table, metrics: Sequence[str]) -> tuple[Column, Column]:
    """For each row, the minimum and the range of each metric in its version of its project."""
    version, values = table.compute_group_ids("project", "month"), table.to_matrix(metrics)
    low, high = (np.full((version.max() + 1, len(metrics)), end) for end in (np.inf, -np.inf))
    np.minimum.at(low, version, values)
    np.maximum.at(high, version, values)
    return low[version], np.where(high > low, high - low, 1)[version]


class PaperGenerator(Generator):
    """Scales by each version's extremes. Exported, it scales by their means in training."""

    low: Tensor
    span: Tensor

    def __init__(self, table: Table, rules: Sequence[Rule]) -> None:
        super().__init__()
        used = {
            comparison.metric for rule in rules for comparison in iter_comparisons(rule.condition)
        }
        self.inputs = [name for name in table.metrics if name in used]
        self.outputs = list_outputs(rules)
        self.limited = [self.inputs.index(metric) for _, metric in self.outputs]
        self.network = build_perceptron(
            len(self.inputs), HIDDEN_SIZE, HIDDEN_SIZE, len(self.outputs)
        )
        low, span = compute_version_ranges(table, self.inputs)
        self.register_buffer("low", torch.from_numpy(low.mean(0)))
        self.register_buffer("span", torch.from_numpy(span.mean(0)))

    def forward(self, metrics: Tensor) -> Tensor:
        return self._compute_unscaled_limits(metrics, self.low[None], self.span[None])

    def compute_limits(self, table: Table) -> LimitColumns:
        low, span = map(torch.from_numpy, compute_version_ranges(table, self.inputs))
        with torch.no_grad():
            values = self._compute_unscaled_limits(
                torch.from_numpy(table.to_matrix(self.inputs)), low, span
            )
        return dict(zip(self.outputs, values.numpy().T, strict=True))

    def normalize_table(self, table: Table) -> Table:
        low, span = compute_version_ranges(table, self.inputs)
        scaled = (table.to_matrix(self.inputs) - low) / span
        return Table(table.kind, table.columns | dict(zip(self.inputs, scaled.T, strict=True)))

    def _compute_unscaled_limits(self, metrics: Tensor, low: Tensor, span: Tensor) -> Tensor:
        shares = torch.sigmoid(self.network(((metrics - low) / span).float())).double()
        return low[:, self.limited] + span[:, self.limited] * shares


def create_balanced_batches(table: Table, metrics: Sequence[str], seed: int) -> Batches:
    """Reserve 10% of the rows for early stopping, and oversample the rest with SMOTE."""
    training, validation = train_test_split(np.arange(len(table)), test_size=0.1, random_state=seed)
    values, fixed = table.to_matrix(metrics), table.fixed
    training_values, labels = values[training], fixed[training]
    if min(labels.sum(), (~labels).sum()) > _SMOTE_NEIGHBOURS:
        training_values, labels = SMOTE(
            k_neighbors=_SMOTE_NEIGHBOURS, random_state=seed
        ).fit_resample(training_values, labels)
    columns = dict(zip(metrics, np.vstack([training_values, values[validation]]).T, strict=True))
    columns["fixes"] = np.concatenate([labels, fixed[validation]]).astype(int)
    rows = torch.arange(len(columns["fixes"]))
    return Batches(
        Table(table.kind, columns), rows[: len(training_values)], rows[len(training_values) :]
    )


def train_with_early_stopping(
    module: nn.Module, run_epoch: Callable[[], float], max_epochs: int
) -> None:
    """Call `run_epoch` up to `max_epochs` times, and restore the best weights.

    Stop when its validation loss has not decreased for EARLY_STOPPING_EPOCHS epochs.
    """
    best_loss, best_epoch, best_state = float("inf"), 0, deepcopy(module.state_dict())
    for epoch in range(max_epochs):
        if (loss := run_epoch()) < best_loss:
            best_loss, best_epoch, best_state = loss, epoch, deepcopy(module.state_dict())
        elif epoch - best_epoch >= EARLY_STOPPING_EPOCHS:
            break
    module.load_state_dict(best_state)


class CriticTrainer:
    """Trains a generator together with the paper's classifier and cooperative critic."""

    def __init__(
        self,
        generator: nn.Module,
        compute_thresholds: Callable[[Tensor], tuple[Tensor, Tensor]],
        batches: Batches,
        rules: Sequence[Rule],
    ) -> None:
        """`compute_thresholds` maps rows to their limits, in [0, 1] and in the table's units."""
        self._generator, self._compute_thresholds, self._batches = (
            generator,
            compute_thresholds,
            batches,
        )
        self._calculator = Calculator(batches.table, rules, rounded=False)
        self._fixed = torch.from_numpy(batches.table.fixed).float()
        self.classifier = build_perceptron(len(rules), HIDDEN_SIZE, 1)
        self._critic = build_perceptron(len(list_outputs(rules)) + 1, HIDDEN_SIZE, 1)

    def train(self, generator_rate: float, epochs: int) -> None:
        modules = (self.classifier, self._critic, self._generator)
        rates = (LEARNING_RATE, LEARNING_RATE, generator_rate)
        optimizers = [
            torch.optim.Adam(p.parameters(), r) for p, r in zip(modules, rates, strict=True)
        ]

        def run_epoch() -> float:
            for rows in self._batches.iter_batches():
                for optimizer, loss in zip(optimizers, self._iter_phase_losses(rows), strict=True):
                    optimizer.zero_grad()
                    torch.autograd.backward(loss)
                    optimizer.step()
            with torch.no_grad():
                return [*self._iter_phase_losses(self._batches.validation)][-1].item()

        train_with_early_stopping(nn.ModuleList(modules), run_epoch, epochs)

    def _iter_phase_losses(self, rows: Tensor) -> Iterator[Tensor]:
        """Yield the classifier's, critic's and generator's loss, each after the previous update."""
        shares, limits = self._compute_thresholds(rows)
        logits = self.classifier(self._calculator(limits.detach(), rows).float())[:, 0]
        losses = binary_cross_entropy_with_logits(logits, self._fixed[rows], reduction="none")
        yield losses.mean()
        real = losses.detach()
        noised = real + (torch.rand_like(real) * 2 - 1) * NOISE
        detached_shares = shares.detach()
        yield (
            softplus(-self._run_critic(detached_shares, real))
            + softplus(self._run_critic(detached_shares, noised))
        ).mean()
        yield (softplus(-self._run_critic(shares, real)) * (1 + real)).mean()

    def _run_critic(self, shares: Tensor, losses: Tensor) -> Tensor:
        logits: Tensor = self._critic(torch.cat([shares.float(), losses[:, None]], 1))[:, 0]
        return logits


def train_as_published(
    table: Table, rules: Sequence[Rule], seed: int
) -> tuple[PaperGenerator, nn.Module]:
    """Return the trained generator and its classifier."""
    generator = PaperGenerator(table, rules)
    batches = create_balanced_batches(generator.normalize_table(table), generator.inputs, seed)
    scaled = torch.from_numpy(batches.table.to_matrix(generator.inputs)).float()

    def compute_thresholds(rows: Tensor) -> tuple[Tensor, Tensor]:
        shares = torch.sigmoid(generator.network(scaled[rows]))
        return shares, shares.double()

    critic_trainer = CriticTrainer(generator, compute_thresholds, batches, rules)
    critic_trainer.train(GENERATOR_LEARNING_RATE, MAX_EPOCHS)
    return generator, critic_trainer.classifier
