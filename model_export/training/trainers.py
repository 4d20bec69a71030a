"""Fits a generator with a named trainer, then shifts a banded one to meet the warning budget."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from model_export.training import paper, straight_through
from model_export.training.generator import BandedGenerator, Generator
from model_export.training.task import TrainingTask

DEFAULT_TRAINER = "distilled"
_MAX_SHIFT = 8.0
_CRITIC_ROWS, _CRITIC_EPOCHS, _CRITIC_RATE = 4000, 60, 0.02


def _train_with_critic(generator: BandedGenerator, task: TrainingTask) -> None:
    """The paper's training on a sample of the rows, at a rate that suits the smaller network."""
    sample = np.random.default_rng(task.seed).permutation(len(task.table))[:_CRITIC_ROWS]
    batches = paper.create_balanced_batches(
        task.table.select_rows(sample), [*task.table.metrics, *task.table.history_inputs], task.seed
    )
    metrics = torch.from_numpy(batches.table.to_matrix(generator.inputs))

    def compute_thresholds(rows: Tensor) -> tuple[Tensor, Tensor]:
        logits = generator.compute_logits(metrics[rows])
        return torch.sigmoid(logits), generator.convert_logits_to_limits(logits)

    paper.CriticTrainer(generator, compute_thresholds, batches, task.rules).train(
        _CRITIC_RATE, _CRITIC_EPOCHS
    )


BANDED_TRAINERS: dict[str, Callable[[BandedGenerator, TrainingTask], None]] = {
    "distilled": straight_through.train_on_risk,
    "straight-through": straight_through.train_on_labels,
    "critic": _train_with_critic,
    "untrained": lambda _generator, _task: None,
}


def seed_torch(seed: int) -> None:
    torch.set_num_threads(1)  # the networks are small, and one thread makes runs repeatable
    torch.manual_seed(seed)


def fit_generator(task: TrainingTask, trainer: str) -> Generator:
    seed_torch(task.seed)
    if trainer == "paper":
        return paper.train_as_published(task.history, task.rules, task.seed)[0]
    generator = BandedGenerator(task.table, task.rules)
    task.warm_start(generator, "limits")
    BANDED_TRAINERS[trainer](generator, task)
    shift_to_budget(generator, task, with_history=False)
    return generator


def shift_to_budget(generator: BandedGenerator, task: TrainingTask, *, with_history: bool) -> None:
    """Add to the default rules' logits the largest common offset within `task.budget`."""
    default_rule_ids = {rule.id for rule in task.default_rules}
    is_default = torch.tensor([rule in default_rule_ids for rule, _ in generator.outputs]).double()
    candidates = task.candidates if with_history else task.candidates.clear_history()
    with torch.no_grad():
        logits = generator.compute_logits(torch.from_numpy(candidates.to_matrix(generator.inputs)))
    low, high = -_MAX_SHIFT, _MAX_SHIFT
    for _ in range(12):
        middle = (low + high) / 2
        columns = generator.convert_logits_to_limits(logits + middle * is_default).numpy().T
        is_within_budget = (
            task.compute_flagged_share(dict(zip(generator.outputs, columns, strict=True)))
            <= task.budget
        )
        low, high = (middle, high) if is_within_budget else (low, middle)
    generator.second_bias.data += low * is_default
