"""Renders the output of `explain`."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

from smellgauge.checks.alternatives import select_rule_metrics
from smellgauge.checks.evaluator import RuleEvaluator
from smellgauge.checks.explanation import Explanation
from smellgauge.config.conditions import iter_comparisons
from smellgauge.config.rule import Rule
from smellgauge.config.rule_reference import describe_rule
from smellgauge.config.settings import Settings
from smellgauge.core.catalog import LIZARD_METRICS
from smellgauge.languages import FAMILIES, LIZARD_LANGUAGES
from smellgauge.workspace.paths import format_path
from smellgauge.workspace.project import Project

_WIDTH = 96


def render_rule(rule: Rule, project: Project) -> Iterator[str]:
    yield from (f"{rule.id}: {rule.title}", "", *textwrap.wrap(rule.explanation, _WIDTH), "")
    yield from (f"What to do: {rule.advice}", "", *(f"- {s}" for s in describe_rule(rule)), "")
    base, *overridden = (
        list(_render_limits(rule, project, settings))
        for settings in project.iter_effective_settings()
    )
    yield from base
    for override, lines in zip(project.settings.overrides, overridden, strict=False):
        if lines != base:
            yield from ("", f"In {', '.join(override.paths)}:", *lines)


def _render_limits(rule: Rule, project: Project, settings: Settings) -> Iterator[str]:
    """Yield a line for each language, and one for all those that lizard measures alike."""
    others: dict[str, list[str]] = defaultdict(list)
    for language in FAMILIES:
        description = _describe_limits(rule, project.create_evaluator(settings, language))
        if language in LIZARD_LANGUAGES:
            others[description if _is_measured_by_lizard(rule) else "not measured"].append(language)
        else:
            yield f"{language}: {description}"
    for description, languages in others.items():
        yield f"{'other languages' if len(others) == 1 else ', '.join(languages)}: {description}"


def _describe_limits(rule: Rule, evaluator: RuleEvaluator) -> str:
    settings, thresholds = evaluator.settings, evaluator.thresholds
    if rule in evaluator.detector_rules:
        return f"on; checked by the {settings.detector} detector"
    rule = select_rule_metrics(rule, settings, thresholds.model)
    limits = []
    for metric, (value, source) in thresholds.get_static_thresholds(rule).items():
        low, high = rule.limits[metric].band
        limits.append(
            f"{metric} {low:g} to {high:g} (learned for each {rule.kind})"
            if thresholds.is_learned(rule, metric)
            else f"{metric} {value} ({source})"
        )
    state = "on" if any(enabled.id == rule.id for enabled in evaluator.rules) else "off"
    parts = [state, ", ".join(limits)]
    if evidence := thresholds.get_evidence(rule, settings.thresholds):
        ratio = f"{evidence.lift:.1f}x as often as the rest"
        parts.append(f"in {evidence.population}, flagged code was fixed {ratio}")
    return "; ".join(filter(None, parts))


def _is_measured_by_lizard(rule: Rule) -> bool:
    metrics = {comparison.metric for comparison in iter_comparisons(rule.condition)}
    is_measured = rule.kind == "file" or (rule.kind == "function" and metrics <= LIZARD_METRICS)
    return is_measured and not rule.reports


def render_entity(path: str, explanation: Explanation) -> Iterator[str]:
    entity = explanation.entity
    yield f"{format_path(path)}:{entity.line}: {explanation.title}"
    for message in explanation.messages or ["No findings."]:
        yield from ("", message)
    related = dict.fromkeys(r for finding in explanation.findings for r in finding.related)
    for location in related:
        prefix = f"{format_path(location.path)}:" if location.path else "line "
        yield f"  {prefix}{location.line}: {location.message}"
    yield from ("", "Limits:", *(f"  {reading}" for reading in explanation.readings), "")
    yield from filter(None, [explanation.risk_sentence])
    yield from textwrap.wrap(" ".join(f"{k}={v}" for k, v in entity.metrics.items()), _WIDTH)
