"""Chooses between a rule's metrics and their alternatives."""

from smellgauge.config.rule import Rule
from smellgauge.config.settings import Settings
from smellgauge.inference.thresholds.model import Model


def select_rule_metrics(rule: Rule, settings: Settings, model: Model | None) -> Rule:
    """Return `rule` on the metrics that `settings`, or else the project's own `model`, limit."""
    fitted = model.manifest.calibrated.get(rule.id, {}) if model and not model.is_shipped else {}
    named = [*fitted, *settings.limits.get(rule.id, {})]
    chosen = [_find_last(named, pair) for pair in rule.alternatives.items()]
    return rule.apply_alternatives(list(filter(None, chosen)))


def _find_last(metrics: list[str], candidates: tuple[str, str]) -> str | None:
    return next((metric for metric in reversed(metrics) if metric in candidates), None)
