"""Compares sources of limits by the hit rate of their default warnings, at equal volume."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from model_export.data.smells import LimitColumns, flag_rows
from model_export.data.table import Column, Mask, Table
from model_export.evaluation.statistics import (
    Bootstrap,
    Estimate,
    select_longest_rows,
    select_top_rows,
)
from smellgauge.config.rule import Rule

# A clear win needs a relative and an absolute gain in hits, and a lead in most resamples.
MIN_GAIN, MIN_EXTRA_HITS, CONFIDENCE = 0.05, 3, 0.9
_MAX_SHIFT, _BISECTION_STEPS = 16.0, 12
_MAX_LOGIT = 8.0


class WarningScore(NamedTuple):
    """The hit rate of a set of warnings, beside the baselines at the same volume."""

    first_month: int
    end_month: int
    flagged_count: int
    hit_rate: Estimate
    size_alone: Estimate
    gain_over_size: Estimate  # the paired difference of those two
    chance: float  # the expected hit rate of as many random rows from the same snapshots


class LimitComparison(NamedTuple):
    candidate: WarningScore
    rival: Estimate  # its hit rate
    win_share: float  # of the resamples, those in which the candidate has the higher hit rate

    @property
    def is_clear_win(self) -> bool:
        gain = self.candidate.hit_rate.value - self.rival.value
        return (
            self.win_share >= CONFIDENCE
            and gain >= MIN_GAIN * self.rival.value
            and round(gain * self.candidate.flagged_count) >= MIN_EXTRA_HITS
        )


def score_limits(table: Table, rules: Sequence[Rule], limits: LimitColumns) -> WarningScore:
    flagged, bootstrap = flag_rows(table, rules, limits), Bootstrap(table)
    own, size = map(bootstrap.compute_hit_rate, (flagged, select_longest_rows(table, flagged)))
    return WarningScore(
        first_month=int(table["month"].min()),
        end_month=table.end_month,
        flagged_count=int(flagged.sum()),
        hit_rate=Estimate.from_samples(own),
        size_alone=Estimate.from_samples(size),
        gain_over_size=Estimate.from_samples(own - size),
        chance=_compute_chance_hit_rate(table, flagged),
    )


def compare_limits(
    table: Table, rules: Sequence[Rule], candidate: LimitColumns, rival: LimitColumns
) -> LimitComparison:
    """In each snapshot, `rival` is tightened or relaxed until it flags as much as `candidate`."""
    flagged = flag_rows(table, rules, candidate)
    rival_rows = select_top_rows(table, flagged, *_rank_rows(table, rules, rival))
    own, other = map(Bootstrap(table).compute_hit_rate, (flagged, rival_rows))
    win_share = float((own > other)[1:].mean())
    return LimitComparison(
        score_limits(table, rules, candidate), Estimate.from_samples(other), win_share
    )


def _rank_rows(table: Table, rules: Sequence[Rule], limits: LimitColumns) -> list[Column]:
    """Return sort keys: how far `limits` can relax before a row is cleared, and then its size."""
    bands = {}
    for rule in rules:
        for metric, limit in rule.limits.items():
            strict = rule.get_strictest_limit(metric)
            lenient = sum(limit.band) - strict
            position = (limits[rule.id, metric] - lenient) / (strict - lenient or 1)
            logits = logit(np.clip(position, expit(-_MAX_LOGIT), expit(_MAX_LOGIT)))
            bands[rule.id, metric] = lenient, strict - lenient, logits
    slack, step = np.zeros(len(table)), _MAX_SHIFT / 2
    for _ in range(_BISECTION_STEPS):
        relaxed = {
            output: lenient + width * expit(logits - slack)
            for output, (lenient, width, logits) in bands.items()
        }
        slack += np.where(flag_rows(table, rules, relaxed), step, -step)
        step /= 2
    return [slack, table["code_lines"]]


def _compute_chance_hit_rate(table: Table, flagged: Mask) -> float:
    snapshot = table.compute_group_ids("project", "month")
    fix_rates = (np.bincount(snapshot, table.fixed) / np.bincount(snapshot))[snapshot]
    return round(float(fix_rates[flagged].mean() if flagged.any() else fix_rates.mean()), 4)
