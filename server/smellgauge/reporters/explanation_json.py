"""Converts the results of `explain` to JSON objects."""

from msgspec import to_builtins

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.checks.explanation import Explanation
from smellgauge.config.rule import Rule
from smellgauge.languages import FAMILIES
from smellgauge.reporters.json import JsonObject, convert_entity, convert_finding
from smellgauge.workspace.project import Project


def convert_explanation(checked: CheckedFile, explanation: Explanation) -> JsonObject:
    entity, evaluator, path = explanation.entity, checked.evaluator, checked.file.path
    limits = [
        {"rule": rule.id, **to_builtins(condition)}
        for rule in evaluator.rules
        if rule.kind == entity.kind and rule not in evaluator.detector_rules
        if entity.traits.isdisjoint(rule.exempt)
        for condition in evaluator.thresholds.explain_thresholds(rule, entity, path)
    ]
    return convert_entity(path, entity) | {
        "findings": list(map(convert_finding, explanation.findings)),
        "limits": limits,
        "readings": explanation.readings,
        "risk": explanation.risk,
        "risk_description": explanation.risk_sentence,
    }


def convert_rule(rule: Rule, project: Project) -> JsonObject:
    evaluators = {language: project.get_evaluator("", language) for language in FAMILIES}
    return {
        "rule": rule.id,
        "title": rule.title,
        "kind": rule.kind,
        "severity": rule.severity,
        "when": rule.when,
        "explanation": " ".join(rule.explanation.split()),
        "advice": rule.advice,
        "limits": rule.limits,
        "exempt": rule.exempt,
        "replaces": rule.replaces,
        "example": rule.example,
        "enabled_in": [
            language
            for language, evaluator in evaluators.items()
            if any(enabled.id == rule.id for enabled in evaluator.rules)
        ],
    }
