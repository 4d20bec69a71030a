"""Trains models from mined data alone, as the shipped ones are trained."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from model_export.calibration.rule_limits import calibrate_limits
from model_export.data.dataset import Dataset, ProjectRevision
from model_export.data.smells import select_applicable_rules
from model_export.data.table import Column, Table, concatenate_tables
from model_export.evaluation.held_out import HeldOutEvaluation
from model_export.evaluation.scores import score_predictions
from model_export.evaluation.splits import (
    create_test_folds,
    create_validation_folds,
    filter_usable_folds,
)
from model_export.evaluation.statistics import Estimate
from model_export.pipelines import limit_sources
from model_export.pipelines.rule_defaults import (
    describe_disabled_rules,
    describe_untested_rules,
    select_disabled_rules,
)
from model_export.reporting.model_card import write_model_card
from model_export.reporting.outcomes import RunReport
from model_export.training.export import (
    ModelComponent,
    export_generator,
    export_network,
    extract_component,
    write_model,
)
from model_export.training.task import TrainingTask, compute_default_budget
from model_export.training.trainers import BANDED_TRAINERS, DEFAULT_TRAINER, fit_generator
from model_export.training.warm_start import Weights
from smellgauge.config.registry import RuleRegistry
from smellgauge.core.catalog import METRICS
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.manifest import Evidence, Manifest, RiskCalibration
from smellgauge.inference.thresholds.model import POOLED, SHIPPED_DIRECTORY, Model
from smellgauge.languages import get_metric_version
from smellgauge.system.memory_cache import MemoryCache
from smellgauge.system.workers import WorkerPool

MIN_FIXED_ROWS = 20
INSUFFICIENT_LABELS = "too few fixed or unfixed entities"
TOO_FEW_FIXES = (
    f"{INSUFFICIENT_LABELS} to learn from (training needs {MIN_FIXED_ROWS} fixed rows, some of "
    "them in the latest period, and some unfixed ones); identify fix commits with --fix-pattern "
    "or --issues, change --window, or use the shipped model"
)


@dataclass(frozen=True)
class TrainingConfig:
    rules: RuleRegistry
    seed: int = 0
    trainer: str | None = None  # None: the best on the validation folds
    budget: float | None = None

    def create_task(self, table: Table, start: Mapping[str, Weights] | None = None) -> TrainingTask:
        rules = select_applicable_rules(table, self.rules.values())
        budget = self.budget or compute_default_budget(table, rules)
        return TrainingTask(table, rules, budget, self.seed, start)

    def create_manifest(self, language: str, projects: list[ProjectRevision]) -> Manifest:
        return Manifest(
            language=language,
            metric_version=get_metric_version(language),
            seed=self.seed,
            projects={project.name: project.commit for project in projects},
            calibrated={},
        )


@dataclass(frozen=True)
class ModelBuilder:
    config: TrainingConfig
    directory: Path
    report_progress: Callable[[str], None]

    @property
    def _is_shipped(self) -> bool:
        return self.directory.resolve() == SHIPPED_DIRECTORY.resolve()

    def build_models(self, datasets: Mapping[str, Dataset], jobs: int) -> None:
        """Write a model per language with enough fixes, and a pooled one if there are several."""
        trainable = [dataset for dataset in datasets.values() if get_trainable_tables(dataset)]
        if not trainable:
            raise SmellgaugeError(TOO_FEW_FIXES)
        report = RunReport()
        for language in sorted(set(datasets) - {dataset.language for dataset in trainable}):
            report.notices.append(f"{language}: {INSUFFICIENT_LABELS}; no model is written")
            self.report_progress(report.notices[-1])
        if len(trainable) > 1:
            trainable.insert(0, _pool_datasets(trainable))
        for dataset, components in self._train_datasets(trainable, jobs):
            report.projects |= {project.name: project.commit for project in dataset.projects}
            report.notices += self._write_language(dataset, components)
        if not self._is_shipped:
            self.report_progress(f"wrote {write_model_card(self.directory, report)}")

    def _train_datasets(
        self, datasets: list[Dataset], jobs: int
    ) -> Iterator[tuple[Dataset, list[ModelComponent]]]:
        tables = {dataset.language: get_trainable_tables(dataset) for dataset in datasets}
        if not self._is_shipped:  # only a refresh stores history; it starts from a shipped model
            tables = {name: [t.clear_history() for t in group] for name, group in tables.items()}
        work = [
            (dataset.language != POOLED, table, self.config, describe_population(dataset))
            for dataset in datasets
            for table in tables[dataset.language]
        ]
        with WorkerPool(jobs) as workers:
            results = (
                workers.map(_train_component, work) if jobs > 1 else map(_train_component, work)
            )
            for dataset in datasets:
                expected_count = len(tables[dataset.language])
                components = list(filter(None, islice(results, expected_count)))
                if len(components) < expected_count:
                    raise SmellgaugeError(
                        f"a worker was killed while training the {dataset.language} model; "
                        "if memory ran out, lower --jobs"
                    )
                yield dataset, components

    def _write_language(self, dataset: Dataset, components: list[ModelComponent]) -> list[str]:
        """Complete `components` from the shipped model, write them, and return the notices."""
        language, rules = dataset.language, self.config.rules
        shipped = load_shipped_model(language)
        manifest = self.config.create_manifest(language, dataset.projects)
        notices: list[str] = []
        for component in components:
            if not self._is_shipped:
                component.trained_until = dataset.tables[component.kind].end_month
            component.disabled_rules = select_disabled_rules(component, rules)
            notices += describe_untested_rules(component, rules)
        for kind in sorted(set(METRICS) - {component.kind for component in components}):
            if (inherited := extract_component(shipped, kind, rules)).calibrated:
                components = [*components, inherited]
                manifest.projects = shipped.manifest.projects | manifest.projects
                notices.append(f"{kind}: {INSUFFICIENT_LABELS}; keeping the shipped limits")
        for component in components:
            notices += describe_disabled_rules(component)
        notices = [f"{language}: {notice}" for notice in notices]
        for notice in notices:
            self.report_progress(notice)
        self.report_progress(f"wrote {write_model(manifest, components, self.directory)}")
        return notices


def describe_population(dataset: Dataset) -> str:
    """Name the code of `dataset`, to follow "in"."""
    names = [project.name for project in dataset.projects]
    return names[0] if len(names) == 1 else f"{len(names)} training projects"


def load_shipped_model(language: str) -> Model:
    path = SHIPPED_DIRECTORY / f"{language}.json"
    return Model(path if path.exists() else path.with_stem(POOLED), MemoryCache())


def get_trainable_tables(dataset: Dataset) -> list[Table]:
    sufficient_tables = (
        table for table in dataset.tables.values() if table.fixed.sum() >= MIN_FIXED_ROWS
    )
    return [table for table in sufficient_tables if filter_usable_folds(create_test_folds(table))]


def _pool_datasets(datasets: list[Dataset]) -> Dataset:
    projects: list[ProjectRevision] = []
    tables = []
    for dataset in datasets:
        for table in dataset.tables.values():
            renumbered = {"project": table["project"] + len(projects)}
            tables.append(Table(table.kind, table.columns | renumbered))
        projects += dataset.projects
    by_kind = {kind: [table for table in tables if table.kind == kind] for kind in METRICS}
    return Dataset(
        POOLED,
        projects,
        {
            kind: concatenate_tables(kind_tables)
            for kind, kind_tables in by_kind.items()
            if kind_tables
        },
    )


def _train_component(job: tuple[bool, Table, TrainingConfig, str]) -> ModelComponent:
    has_networks, table, config, population = job
    task = config.create_task(table)
    evaluation = HeldOutEvaluation(task, filter_usable_folds(create_test_folds(table)))
    validation = _validate_trainers(task) if has_networks and not config.trainer else {}
    trainer = config.trainer or _select_trainer(validation)
    without_history, with_history = limit_sources.create_trainer_fitters(trainer)
    learned = {
        "learned": without_history,
        "learned, with history": with_history,
        "untrained": limit_sources.create_trainer_fitter("untrained"),
    }
    fitters = (learned if has_networks else {}) | {
        "calibrated": limit_sources.fit_calibrated_limits,
        "fixed": limit_sources.get_fixed_source,
    }
    predictions = {name: evaluation.predict(fitter) for name, fitter in fitters.items()}
    evidence: dict[str, dict[str, Evidence]] = {
        source: evaluation.compute_evidence(predictions[source], population)
        for source in ("learned", "calibrated")
        if source in fitters
    }
    component = ModelComponent(
        table.kind, calibrate_limits(task), evidence, score_predictions(evaluation, predictions)
    )
    if has_networks:
        component.scores |= {
            "trainer": trainer,
            "validation": {n: Estimate.from_samples(s) for n, s in validation.items()},
        }
        component.generator = export_generator(fit_generator(task, trainer), task)
        component.classifier = export_network(task.risk.calibrate(table.clear_history()))
        component.risk_calibration = RiskCalibration(
            population, round(float(table.fixed.mean()), 5), round(float(table["months"].mean()))
        )
    return component


def _select_trainer(validation: Mapping[str, Column]) -> str:
    """Return the best trainer whose lead over DEFAULT_TRAINER exceeds its standard error."""
    leads = {name: scores - validation[DEFAULT_TRAINER] for name, scores in validation.items()}
    significant = [name for name, lead in leads.items() if lead[0] > lead[1:].std()]
    return max(significant, key=lambda name: leads[name][0], default=DEFAULT_TRAINER)


def _validate_trainers(task: TrainingTask) -> dict[str, Column]:
    """Score each trainer by the hit rate of its default warnings, over that of size alone."""
    if not (usable_folds := filter_usable_folds(create_validation_folds(task.history))):
        return {}
    evaluation, scores_by_trainer = HeldOutEvaluation(task, usable_folds), {}
    for trainer in sorted(set(BANDED_TRAINERS) - {"untrained"}):
        prediction = evaluation.predict(limit_sources.create_trainer_fitter(trainer))
        flagged = prediction.get_flagged_rows(task.default_rules)
        scores_by_trainer[trainer] = evaluation.bootstrap.compute_ratio_to_longest(flagged)
    return scores_by_trainer
