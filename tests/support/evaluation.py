"""Evaluates rules on source text, without a project."""

from smellgauge.checks.check import CheckContext
from smellgauge.checks.evaluator import RuleEvaluator
from smellgauge.checks.thresholds import ThresholdResolver
from smellgauge.config.registry import load_shipped_rules
from smellgauge.config.settings import Settings
from smellgauge.core.facts import FileFacts
from smellgauge.core.findings import Finding
from smellgauge.inference.thresholds.model import Model


def create_evaluator(settings: Settings, model: Model | None = None) -> RuleEvaluator:
    thresholds = ThresholdResolver(settings.thresholds, model, settings.limits)
    return RuleEvaluator(settings, load_shipped_rules(), thresholds)


def evaluate_facts(evaluator: RuleEvaluator, facts: FileFacts) -> list[Finding]:
    return evaluator.check_file(CheckContext("/a.py", facts)).findings
