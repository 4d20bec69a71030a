"""The sources of limits that are fitted and compared."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from model_export.calibration.rule_limits import calibrate_limits
from model_export.data.smells import (
    LimitColumns,
    LimitSource,
    create_constant_source,
    get_fixed_limits,
    ignore_history,
)
from model_export.data.table import Table
from model_export.evaluation.held_out import Fitter
from model_export.training.task import TrainingTask
from model_export.training.trainers import fit_generator
from smellgauge.config.rule import Rule
from smellgauge.inference.thresholds.model import Model


def create_trainer_fitter(trainer: str) -> Fitter:
    return lambda task: ignore_history(fit_generator(task, trainer).compute_limits)


def create_trainer_fitters(trainer: str) -> tuple[Fitter, Fitter]:
    """Return fitters without and with history, which share one generator for each task."""
    sources: dict[int, LimitSource] = {}

    def fit_once(task: TrainingTask) -> LimitSource:
        if id(task) not in sources:
            sources[id(task)] = fit_generator(task, trainer).compute_limits
        return sources[id(task)]

    return lambda task: ignore_history(fit_once(task)), fit_once


def create_model_fitter(model: Model, *, learned: bool = True) -> Fitter:
    """Return a fitter that ignores the task's rows and applies `model` as `check` does."""
    return lambda task: partial(_compute_model_limits, model, task.rules, learned)


def fit_calibrated_limits(task: TrainingTask) -> LimitSource:
    return create_constant_source(calibrate_limits(task))


def get_fixed_source(task: TrainingTask) -> LimitSource:
    return create_constant_source(get_fixed_limits(task.rules))


def _compute_model_limits(
    model: Model, rules: Sequence[Rule], learned: bool, table: Table
) -> LimitColumns:
    columns = {}
    if learned and (generator := model.generators.get(table.kind)):
        rows = table if table.kind in model.manifest.history else table.clear_history()
        values = generator.run_matrix(rows.to_matrix(generator.network.inputs))
        columns = dict(zip(generator.network.outputs, values.T, strict=True))
    limits = {}
    for rule in rules:
        calibrated_limits = model.manifest.calibrated.get(rule.id, {})
        for metric, limit in rule.limits.items():
            value = columns.get((rule.id, metric), calibrated_limits.get(metric, limit.fixed))
            limits[rule.id, metric] = np.clip(value, *limit.band)
    return limits
