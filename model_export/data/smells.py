"""Evaluates rules on all rows of a table at once, as `check` does on one entity."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from model_export.data.table import Column, Mask, Table
from smellgauge.config.conditions import OPERATORS, Comparison, fold_condition, iter_comparisons
from smellgauge.config.rule import Rule

type Output = tuple[str, str]  # rule and metric
type LimitColumns = Mapping[Output, Column | float]
type LimitSource = Callable[[Table], LimitColumns]


def select_applicable_rules(table: Table, rules: Iterable[Rule]) -> list[Rule]:
    """Return the rules of the table's kind whose metrics are all among its columns."""
    return [
        rule
        for rule in rules
        if rule.kind == table.kind
        and all(
            comparison.metric in table.columns for comparison in iter_comparisons(rule.condition)
        )
    ]


def list_outputs(rules: Iterable[Rule]) -> list[Output]:
    return [(rule.id, metric) for rule in rules for metric in rule.limits]


def create_constant_source(limits: Mapping[Output, float]) -> LimitSource:
    return lambda _: limits


def get_fixed_limits(rules: Iterable[Rule]) -> dict[Output, float]:
    return {
        (rule.id, metric): limit.fixed for rule in rules for metric, limit in rule.limits.items()
    }


def get_strictest_limits(rules: Iterable[Rule]) -> dict[Output, float]:
    return {
        (rule.id, metric): rule.get_strictest_limit(metric)
        for rule in rules
        for metric in rule.limits
    }


def get_most_lenient_limits(rules: Iterable[Rule]) -> dict[Output, float]:
    return {
        (rule.id, metric): sum(limit.band) - rule.get_strictest_limit(metric)
        for rule in rules
        for metric, limit in rule.limits.items()
    }


def ignore_history(source: LimitSource) -> LimitSource:
    return lambda table: source(table.clear_history())


def detect_smells(table: Table, rules: Sequence[Rule], limits: LimitColumns) -> dict[str, Mask]:
    """Return the mask of the flagged rows, by rule id."""
    return {
        rule.id: _evaluate_condition(table, rule, limits) & ~table.has_any_trait(rule.exempt)
        for rule in rules
    }


def flag_rows(table: Table, rules: Sequence[Rule], limits: LimitColumns) -> Mask:
    """Return the mask of the rows that any of `rules` flags."""
    return combine_masks(detect_smells(table, rules, limits).values(), len(table))


def combine_masks(masks: Iterable[Mask], row_count: int) -> Mask:
    union: Mask = np.any([np.zeros(row_count, dtype=bool), *masks], axis=0)
    return union


def _evaluate_condition(table: Table, rule: Rule, limits: LimitColumns) -> Mask:
    def compare(comparison: Comparison) -> Mask:
        metric, operator, bound = comparison
        result: Mask = OPERATORS[operator](
            table[metric],
            np.round(limits[rule.id, metric], rule.get_metric(metric).digits)
            if bound is None
            else bound,
        )
        return result

    holds: Mask = fold_condition(
        rule.condition, compare, np.logical_and.reduce, np.logical_or.reduce
    )
    return holds
