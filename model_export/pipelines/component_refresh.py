"""Refreshes the limits, evidence and fix risk of one entity kind in one language."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from model_export.calibration.rule_limits import calibrate_limits
from model_export.data.dataset import CurrentCode
from model_export.data.smells import LimitSource, flag_rows, ignore_history
from model_export.data.table import Table
from model_export.evaluation.equal_volume import score_limits
from model_export.evaluation.splits import split_latest_period
from model_export.pipelines import limit_sources
from model_export.pipelines.build import TrainingConfig, load_shipped_model
from model_export.pipelines.limit_selection import LimitSelection, LimitSelector
from model_export.pipelines.recalibration import measure_evidence, recalibrate_risk
from model_export.reporting.outcomes import REBUDGETED, RETRAINED, ComponentOutcome
from model_export.training.export import (
    ModelComponent,
    export_generator,
    export_network,
    extract_component,
)
from model_export.training.generator import BandedGenerator
from model_export.training.risk import RiskModel
from model_export.training.trainers import DEFAULT_TRAINER
from model_export.training.warm_start import WarmStartError, Weights, load_weights, read_weights
from smellgauge.inference.runner import NetworkRunner
from smellgauge.inference.thresholds.model import Model

_BUDGET_TOLERANCE = 0.1  # the relative difference within which a budget counts as met


@dataclass(frozen=True)
class ComponentRefresher:
    config: TrainingConfig
    language: str
    model: Model  # the one in use
    table: Table
    current: CurrentCode | None
    report_notice: Callable[[str], None]

    def refresh_component(self) -> tuple[ModelComponent, ComponentOutcome]:
        selector = self.create_selector()
        selection = self._rebudget_kept_limits(selector, selector.select_limits())
        component = self._update_limits(selector, selection)
        task = selector.task
        if component.history is None:
            task = replace(task, history=self.table.clear_history())
        risk, component.risk_calibration, risk_test = recalibrate_risk(task)
        component.classifier = export_network(risk)
        test, source, rules = selection.test, selection.tested_source, task.default_rules
        score = score_limits(test, rules, source(test)) if len(test) else None
        if score:
            component.scores = {"limits": selection.name, "default_warnings": score._asdict()}
        deployed = self._get_deployed_source(selector, selection)
        target = selector.target_task.history
        limits = deployed(target)
        share = float(flag_rows(target, rules, limits).mean())
        self._report_missed_budget(share)
        outcome = ComponentOutcome(
            language=self.language,
            selected=selection.name,
            trials=selection.trials,
            score=score,
            risk_test=risk_test,
            evidence=component.evidence.get("learned", {}),
            history_count=len(component.history.entries) if component.history else 0,
            flagged_share=share,
            rules=rules,
            table=self.table,
            limits=deployed(self.table),
        )
        return component, outcome

    def create_selector(self) -> LimitSelector:
        kind, manifest = self.table.kind, self.model.manifest
        task = self.config.create_task(self.table, start=self._read_initial_weights())
        return LimitSelector(
            task,
            self.config.trainer or DEFAULT_TRAINER,
            in_use=limit_sources.create_model_fitter(self.model)(task),
            current=self.current.table if self.current else None,
            requested_budget=self.config.budget,
            trained_until=manifest.trained_until.get(kind, 0),
            has_history=kind in manifest.history,
        )

    def _read_initial_weights(self) -> dict[str, Weights]:
        """Return the shipped weights that fit the table, by role, and report those that do not."""
        shipped, table = load_shipped_model(self.language), self.table
        generator = BandedGenerator(table, self.config.create_task(table).rules)
        networks: dict[str, tuple[NetworkRunner | None, BandedGenerator | RiskModel]] = {
            "limits": (shipped.generators.get(table.kind), generator),
            "risk": (shipped.classifiers.get(table.kind), RiskModel(table)),
        }
        weights_by_role = {}
        for role, (runner, module) in networks.items():
            try:
                weights_by_role[role] = _load_network(runner, module)
            except WarmStartError as error:
                self.report_notice(
                    f"no warm start for the {role} network ({error}); training it from scratch"
                )
        return weights_by_role

    def _rebudget_kept_limits(
        self, selector: LimitSelector, selection: LimitSelection
    ) -> LimitSelection:
        """`--budget` also applies to a generator that no candidate beats."""
        if selection.generator or not self.config.budget:
            return selection
        generator = BandedGenerator(self.table, selector.task.rules)
        try:
            _load_network(self.model.generators.get(self.table.kind), generator)
        except WarmStartError:
            return selection
        if not selector.has_history:
            selector = replace(selector, current=selector.target_task.history.clear_history())
        selector.apply_budget(generator)
        source: LimitSource = generator.compute_limits
        source = source if selector.has_history else ignore_history(source)
        return replace(selection, name=REBUDGETED, generator=generator, tested_source=source)

    def _update_limits(self, selector: LimitSelector, selection: LimitSelection) -> ModelComponent:
        task, kind = selector.task, self.table.kind
        component = extract_component(self.model, kind, self.config.rules)
        calibrated = limit_sources.create_model_fitter(self.model, learned=False)(task)
        if selection.generator:
            component.generator = export_generator(selection.generator, selector.target_task)
        if selection.name == RETRAINED:
            component.calibrated = calibrate_limits(task)
            component.trained_until = self.table.end_month
            earlier = replace(task, history=split_latest_period(self.table).train)
            calibrated = limit_sources.fit_calibrated_limits(earlier)
        if self.current and (selector.has_history or selection.is_replacement):
            component.history = self.current.history
        elif selection.is_replacement:
            component.history = None
        sources = {"learned": selection.tested_source, "calibrated": calibrated}
        component.evidence = measure_evidence(component, task, sources, selection.test)
        return component

    def _get_deployed_source(
        self, selector: LimitSelector, selection: LimitSelection
    ) -> LimitSource:
        if not (selection.generator and selection.name == RETRAINED):
            return selection.tested_source
        source = selection.generator.compute_limits
        return ignore_history(source) if selector.current is None else source

    def _report_missed_budget(self, share: float) -> None:
        budget = self.config.budget
        if budget and abs(share - budget) > _BUDGET_TOLERANCE * budget:
            self.report_notice(
                f"--budget {budget:g} was not met: {share:.1%} are flagged, the nearest share "
                "that the rules' bands allow"
            )


def _load_network(runner: NetworkRunner | None, module: BandedGenerator | RiskModel) -> Weights:
    if runner is None:
        raise WarmStartError("the stored model has no such network")
    weights = read_weights(runner.network, runner.onnx)
    load_weights(weights, module)
    return weights
