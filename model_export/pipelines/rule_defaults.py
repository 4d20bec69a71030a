"""Decides which default rules a model disables, and describes each decision."""

from collections.abc import Iterator

from model_export.training.export import ModelComponent
from smellgauge.config.registry import RuleRegistry
from smellgauge.inference.thresholds.manifest import find_sufficient_evidence


def select_disabled_rules(component: ModelComponent, rules: RuleRegistry) -> list[str]:
    """Disable a default rule only on evidence that is sufficient and unconvincing."""
    return [
        rule_id
        for rule_id in component.evidence["calibrated"]
        if (evidence := find_sufficient_evidence(component.evidence, rule_id))
        if rules[rule_id].default and not evidence.is_convincing
    ]


def describe_disabled_rules(component: ModelComponent) -> Iterator[str]:
    for rule_id in component.disabled_rules:
        if evidence := find_sufficient_evidence(component.evidence, rule_id):
            yield (
                f"{rule_id} is off by default: {evidence.flagged_fixed:,} of {evidence.flagged:,} "
                f"flagged rows were fixed, a risk ratio of {evidence.lift:.2f} (95% lower bound "
                f"{evidence.lift_low:.2f}); enable it with the `extend-select` setting"
            )


def describe_untested_rules(component: ModelComponent, rules: RuleRegistry) -> Iterator[str]:
    rule_ids = [
        rule_id
        for rule_id in component.evidence["calibrated"]
        if rules[rule_id].default and not find_sufficient_evidence(component.evidence, rule_id)
    ]
    if rule_ids:
        yield f"too little evidence for {', '.join(rule_ids)}; keeping the shipped default"
