"""Proposes limits from a team's "not a smell" verdicts.

Verdicts are given only on findings, so they are a biased sample, and no threshold is fitted to
them. The team decides whether to configure a proposed limit.
"""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median_high

from smellgauge.config.rule import Rule
from smellgauge.core.facts import Metrics
from smellgauge.workspace.project import Project

MIN_VERDICTS_FOR_PROPOSAL = 5


def review_dismissals(project: Project) -> Iterator[str]:
    """Yield one notice for each rule that has "not a smell" verdicts."""
    recorded_by_rule: dict[str, list[Metrics]] = defaultdict(list)
    for verdict in project.dismissals:
        if verdict.metrics is not None and verdict.rule in project.rules:
            recorded_by_rule[verdict.rule].append(verdict.metrics)
    for rule_id, recorded in sorted(recorded_by_rule.items()):
        proposal = next(_iter_proposals(project.rules[rule_id], recorded), "no limit is proposed")
        yield f'{rule_id}: {len(recorded)} marked "not a smell"; {proposal}'


def _iter_proposals(rule: Rule, recorded: list[Metrics]) -> Iterator[str]:
    """Propose the median of the dismissed values, which one outlier cannot move."""
    for metric, comparison in rule.limit_comparisons.items():
        values = [metrics[metric] for metrics in recorded if metric in metrics]
        if comparison.operator == ">" and len(values) >= MIN_VERDICTS_FOR_PROPOSAL:
            limit = median_high(values)
            cleared_count = sum(value <= limit for value in values)
            setting = f"limits.{rule.id}.{metric} = {limit:g}"
            yield f"`{setting}` in the settings would clear {cleared_count} of them"
