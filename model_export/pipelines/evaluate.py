"""Scores the models in use, or trainers, on mined data."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from model_export.data.dataset import Dataset
from model_export.data.table import Table
from model_export.evaluation.held_out import HeldOutEvaluation
from model_export.evaluation.paper_protocol import run_paper_protocol
from model_export.evaluation.scores import score_predictions
from model_export.evaluation.splits import create_test_folds, filter_usable_folds
from model_export.pipelines import limit_sources
from model_export.pipelines.build import TOO_FEW_FIXES, TrainingConfig, get_trainable_tables
from model_export.pipelines.refresh import apply_model_defaults
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.model import Model, ModelRegistry


def evaluate_datasets(
    datasets: Mapping[str, Dataset],
    config: TrainingConfig,
    models: ModelRegistry,
    trainers: list[str] | None,
) -> dict[str, dict[str, Any]]:
    """Return the scores by language, then by entity kind."""
    results: dict[str, dict[str, Any]] = defaultdict(dict)
    for language, dataset in datasets.items():
        for table in get_trainable_tables(dataset):
            kind = table.kind
            if not trainers:
                results[language][kind] = _score_current_model(
                    table, config, models.load_model(language)
                )
            elif kind == "class" or "class" not in dataset.tables:  # the paper is about classes
                results[language][kind] = run_paper_protocol(config.create_task(table), trainers)
    if not results:
        raise SmellgaugeError(TOO_FEW_FIXES)
    return dict(results)


def _score_current_model(table: Table, config: TrainingConfig, model: Model) -> dict[str, Any]:
    evaluation = HeldOutEvaluation(
        apply_model_defaults(model, config).create_task(table),
        filter_usable_folds(create_test_folds(table)),
    )
    fitters = {
        "learned": limit_sources.create_model_fitter(model),
        "untrained": limit_sources.create_trainer_fitter("untrained"),
        "calibrated": limit_sources.create_model_fitter(model, learned=False),
        "fixed": limit_sources.get_fixed_source,
    }
    return score_predictions(
        evaluation, {name: evaluation.predict(fitter) for name, fitter in fitters.items()}
    )
