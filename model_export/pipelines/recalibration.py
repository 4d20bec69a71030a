"""Measures a project's own evidence and fix risk, whichever limits a refresh selects."""

from collections.abc import Mapping
from dataclasses import replace

from model_export.data.smells import LimitSource, detect_smells
from model_export.data.table import Table
from model_export.evaluation.splits import split_latest_period
from model_export.evaluation.statistics import Bootstrap
from model_export.reporting.outcomes import RiskTest
from model_export.training.export import ModelComponent
from model_export.training.risk import RiskModel
from model_export.training.task import TrainingTask
from smellgauge.inference.thresholds.manifest import Evidence, RiskCalibration

PROJECT_POPULATION = "this project"


def measure_evidence(
    component: ModelComponent, task: TrainingTask, sources: Mapping[str, LimitSource], test: Table
) -> dict[str, dict[str, Evidence]]:
    """Return the evidence on `test`. A disabled rule keeps that which justified disabling it."""
    if not len(test):
        return component.evidence
    bootstrap = Bootstrap(test)
    evidence = {
        name: {
            rule_id: bootstrap.compute_evidence(rows, PROJECT_POPULATION)
            for rule_id, rows in detect_smells(test, task.rules, source(test)).items()
        }
        for name, source in sources.items()
    }
    for name, by_rule in component.evidence.items():
        for rule_id in sorted(by_rule.keys() & component.disabled_rules):
            evidence.setdefault(name, {})[rule_id] = by_rule[rule_id]
    return evidence


def recalibrate_risk(task: TrainingTask) -> tuple[RiskModel, RiskCalibration, RiskTest]:
    """Fit to all periods. Test the same procedure on the latest one, from the earlier ones."""
    train, test = split_latest_period(task.history)
    predicted = _fit_risk(replace(task, history=train)).predict_probability(test)
    risk_test = RiskTest(float(predicted.sum()), int(test.fixed.sum()))
    calibration = RiskCalibration(
        PROJECT_POPULATION,
        mean=round(float(test.fixed.mean()), 5),
        months=round(float(test["months"].mean())),
        is_probability=risk_test.is_calibrated,
    )
    return _fit_risk(task), calibration, risk_test


def _fit_risk(task: TrainingTask) -> RiskModel:
    """The fix rate drifts over the years, so the bias follows the latest period alone."""
    return task.risk.calibrate(split_latest_period(task.history).test)
