"""Evaluates one rule's condition on metrics."""

from collections.abc import Callable, Mapping
from functools import reduce
from math import inf, nan

from smellgauge.checks.thresholds import Threshold
from smellgauge.config.conditions import OPERATORS, Comparison, fold_condition
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity, Metrics
from smellgauge.core.findings import MetCondition
from smellgauge.metrics.pruning import PRUNING_LIMITS

type CandidateFilter = Callable[[list[Entity]], list[Entity]]


def evaluate_condition(
    rule: Rule, metrics: Metrics, limits: Mapping[str, Threshold]
) -> list[MetCondition]:
    """Return the comparisons that make the rule true, or none if it is false."""

    def compare(comparison: Comparison) -> list[MetCondition]:
        metric, operator, constant = comparison
        threshold, source = limits[metric] if constant is None else (constant, None)
        if metric not in metrics or not OPERATORS[operator](metrics[metric], threshold):
            return []
        return [MetCondition(metric, metrics[metric], operator, threshold, source)]

    return fold_condition(
        rule.condition, compare, lambda parts: _concatenate(parts) * all(parts), _concatenate
    )


def build_candidate_filter(rule: Rule, strictest: Mapping[str, float]) -> CandidateFilter:
    """Return a cheap filter that keeps every entity that `rule` could report."""

    def compare(comparison: Comparison) -> CandidateFilter:
        metric, operator, _ = comparison
        holds, bound = OPERATORS[operator], _get_bound(comparison, strictest)
        if rule.get_metric(metric).cross_file:
            return list
        return lambda entities: [e for e in entities if holds(e.metrics.get(metric, nan), bound)]

    def chain_filters(filters: list[CandidateFilter]) -> CandidateFilter:
        return reduce(lambda first, then: lambda e: (kept := first(e)) and then(kept), filters)

    def merge_filters(filters: list[CandidateFilter]) -> CandidateFilter:
        return lambda entities: list(
            {id(e): e for keep in filters for e in keep(entities)}.values()
        )

    return fold_condition(rule.condition, compare, chain_filters, merge_filters)


def supports_pruning(rule: Rule, strictest: Mapping[str, float]) -> bool:
    """Return True if pruning entities within PRUNING_LIMITS cannot change the findings."""

    def compare(comparison: Comparison) -> bool:
        max_pruned = PRUNING_LIMITS[rule.kind].get(comparison.metric, inf)
        return comparison.operator == ">" and _get_bound(comparison, strictest) >= max_pruned

    return rule.kind == "file" or (
        not rule.is_cross_file and fold_condition(rule.condition, compare, any, all)
    )


def _get_bound(comparison: Comparison, limits: Mapping[str, float]) -> float:
    return limits[comparison.metric] if comparison.constant is None else comparison.constant


def _concatenate(parts: list[list[MetCondition]]) -> list[MetCondition]:
    return [condition for part in parts for condition in part]
