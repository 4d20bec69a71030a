"""Adapts the models in use to a project's history, and reports what that changes."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from model_export.data.dataset import Dataset
from model_export.data.table import Table
from model_export.evaluation.splits import filter_usable_folds, split_latest_period
from model_export.pipelines.build import (
    INSUFFICIENT_LABELS,
    MIN_FIXED_ROWS,
    TOO_FEW_FIXES,
    TrainingConfig,
    load_shipped_model,
)
from model_export.pipelines.component_refresh import ComponentRefresher
from model_export.pipelines.finding_changes import compare_findings
from model_export.pipelines.limit_selection import MIN_FIXED_IN_TEST
from model_export.pipelines.rule_defaults import describe_disabled_rules
from model_export.reporting import sentences
from model_export.reporting.model_card import CARD_FILENAME, write_model_card
from model_export.reporting.outcomes import RunReport
from model_export.training.export import ModelComponent, extract_component, write_model
from smellgauge.core.catalog import METRICS
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.manifest import FORMAT_VERSION, Manifest
from smellgauge.inference.thresholds.model import CorruptModelError, Model, ModelRegistry
from smellgauge.workspace.project import Project

_TERMINAL_EXAMPLES = 5  # changed findings listed for each rule; the card lists all


class _StoredModel(NamedTuple):
    model: Model  # the shipped one, if the project's is absent or unusable
    repairs: list[str]  # why the project's files must be rewritten, whatever the comparison shows


class _PendingModel(NamedTuple):
    manifest: Manifest
    components: list[ModelComponent]


@dataclass(frozen=True)
class ModelRefresher:
    config: TrainingConfig
    project: Project
    directory: Path  # of the project's own models
    report_progress: Callable[[str], None]
    jobs: int = 1
    is_dry_run: bool = False
    compares_findings: bool = True  # False if the mined code is not in the project's work tree
    _report: RunReport = field(default_factory=RunReport, init=False)

    def run(self, datasets: Mapping[str, Dataset]) -> None:
        usable = [d for d in datasets.values() if any(map(has_enough_fixes, d.tables.values()))]
        if not usable:
            raise SmellgaugeError(TOO_FEW_FIXES)
        stored = {dataset.language: self._load_model(dataset.language) for dataset in usable}
        if (self.directory / CARD_FILENAME).exists() and all(
            self._is_up_to_date(dataset, stored[dataset.language]) for dataset in usable
        ):
            self.report_progress("The model is up to date with this history; no file changed.")
            return
        for language in sorted(datasets.keys() - stored.keys()):
            self._add_notice(f"{language}: skipped, {INSUFFICIENT_LABELS}")
        pending = [self._refresh_language(dataset, stored[dataset.language]) for dataset in usable]
        self._report_bypass()
        if self.compares_findings:
            self._report_finding_changes(pending)
        if self.is_dry_run:
            self.report_progress("This was a dry run; no file was written.")
            return
        for manifest, components in pending:
            self.report_progress(f"wrote {write_model(manifest, components, self.directory)}")
        self.report_progress(f"wrote {write_model_card(self.directory, self._report)}")

    def _add_notice(self, notice: str) -> None:
        self._report.notices.append(notice)
        self.report_progress(notice)

    def _load_model(self, language: str) -> _StoredModel:
        try:
            model = ModelRegistry(self.directory).load_model(language)
        except CorruptModelError:
            return _StoredModel(load_shipped_model(language), [_describe_discard("is corrupt")])
        if (model.is_outdated or model.manifest.format < FORMAT_VERSION) and not model.is_shipped:
            cause = "was fitted to older metrics"
            return _StoredModel(load_shipped_model(language), [_describe_discard(cause)])
        manifest = model.manifest
        unjustified = sorted(set(manifest.off_by_default) - set(manifest.disabled_rules))
        manifest.off_by_default = manifest.disabled_rules
        return _StoredModel(
            model, [f"{rule} was off without evidence, and is on again" for rule in unjustified]
        )

    def _is_up_to_date(self, dataset: Dataset, stored: _StoredModel) -> bool:
        digest = stored.model.manifest.refresh_digest
        return not stored.repairs and digest == self._compute_digest(dataset)

    def _compute_digest(self, dataset: Dataset) -> str:
        """Hash all that a refresh reads, except for the model that it starts from."""
        config, shipped = self.config, load_shipped_model(dataset.language).manifest
        rules = [(r.id, r.when, r.default, r.limits, [*r.exempt]) for r in config.rules.values()]
        options = config.seed, config.trainer, config.budget, self.project.settings.thresholds
        histories = [code.history for code in dataset.current.values()]
        digest = sha256(msgspec.json.encode((rules, options, shipped.generators, histories)))
        for table in (*dataset.tables.values(), *(code.table for code in dataset.current.values())):
            digest.update(table.to_matrix(table.columns).tobytes())
        return digest.hexdigest()[:16]

    def _refresh_language(self, dataset: Dataset, stored: _StoredModel) -> _PendingModel:
        language, model = dataset.language, stored.model
        for repair in stored.repairs:
            self._report.repairs.append(f"{language}: {repair}")
            self._add_notice(f"{language}: {repair}")
        components = {kind: extract_component(model, kind, self.config.rules) for kind in METRICS}
        for kind in (kind for kind in METRICS if kind in dataset.tables):
            if has_enough_fixes(dataset.tables[kind]):
                components[kind] = self._refresh_component(dataset, dataset.tables[kind], model)
            else:
                self._add_notice(f"{language} {kind}: skipped, {INSUFFICIENT_LABELS}")
        for component in components.values():
            for notice in describe_disabled_rules(component):
                self._add_notice(f"{language}: {notice}")
        manifest = self.config.create_manifest(language, dataset.projects)
        manifest.projects = model.manifest.projects | manifest.projects
        manifest.refresh_digest = self._compute_digest(dataset)
        self._report.projects |= {project.name: project.commit for project in dataset.projects}
        return _PendingModel(manifest, list(components.values()))

    def _refresh_component(self, dataset: Dataset, table: Table, model: Model) -> ModelComponent:
        component, outcome = ComponentRefresher(
            apply_model_defaults(model, self.config),
            dataset.language,
            model,
            table,
            dataset.current.get(table.kind),
            lambda notice: self._add_notice(f"{dataset.language} {table.kind}: {notice}"),
        ).refresh_component()
        self._report.outcomes.append(outcome)
        self.report_progress(f"{outcome.title}: {' '.join(sentences.describe_outcome(outcome))}")
        return component

    def _report_bypass(self) -> None:
        if (source := self.project.settings.thresholds) != "learned":
            unused = "this model" if source == "fixed" else "the learned limits or the history"
            self._report.bypass = f'with `thresholds = "{source}"`, `check` does not use {unused}'
            self._add_notice(self._report.bypass)

    def _report_finding_changes(self, pending: list[_PendingModel]) -> None:
        with TemporaryDirectory() as temporary:
            staging = Path(temporary)
            if self.directory.is_dir():
                shutil.copytree(self.directory, staging, dirs_exist_ok=True)
            for manifest, components in pending:
                write_model(manifest, components, staging)
            changes = compare_findings(self.project.root, self.directory, staging, self.jobs)
        self._report.changes = changes
        for line in sentences.describe_changes(changes, _TERMINAL_EXAMPLES):
            self.report_progress(line)


def has_enough_fixes(table: Table) -> bool:
    fold = split_latest_period(table)
    return bool(
        fold.train.fixed.sum() >= MIN_FIXED_ROWS
        and fold.test.fixed.sum() >= MIN_FIXED_IN_TEST
        and filter_usable_folds([fold])
    )


def _describe_discard(cause: str) -> str:
    return f"the stored model {cause}, and is overwritten, starting from the shipped one"


def apply_model_defaults(model: Model, config: TrainingConfig) -> TrainingConfig:
    """Return `config` with `default=False` on the rules that `model` disables."""
    disabled_ids = set(model.manifest.disabled_rules).intersection(config.rules)
    changed = {
        name: msgspec.structs.replace(config.rules[name], default=False) for name in disabled_ids
    }
    return replace(config, rules=config.rules | changed)
