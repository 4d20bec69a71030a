"""How well a set of warnings marks the code that was later fixed, with bootstrap intervals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import ttest_rel

from model_export.data.table import Column, Mask, Table
from smellgauge.inference.thresholds.manifest import Evidence

_RESAMPLES = 500


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def from_samples(cls, values: Column) -> Estimate:
        """`values` holds the statistic of the sample, followed by those of the resamples."""
        low, high = np.percentile(values[1:], (2.5, 97.5))
        return cls(round(float(values[0]), 4), round(float(low), 4), round(float(high), 4))


class Bootstrap:
    """Resamples whole files: an entity recurs in each snapshot, and one fix changes neighbours.

    Every statistic comes from the same resamples, so differences between two are paired.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self._file_ids = table.compute_group_ids("project", "file")
        self._file_count = int(self._file_ids.max(initial=0)) + 1
        counts = np.random.default_rng(0).poisson(1, (_RESAMPLES, self._file_count))
        self._weights = np.vstack([np.ones(self._file_count), counts])

    def compute_totals(self, values: Column) -> Column:
        """The sum over rows: in the real sample first, then in each resample."""
        totals: Column = self._weights @ np.bincount(self._file_ids, values, self._file_count)
        return totals

    def compute_hit_rate(self, flagged: Mask) -> Column:
        return divide_or_zero(
            self.compute_totals(flagged & self.table.fixed), self.compute_totals(flagged)
        )

    def compute_ratio_to_longest(self, flagged: Mask) -> Column:
        """Return the hit rate as a multiple of that of as many of the longest entities."""
        longest = select_longest_rows(self.table, flagged)
        return divide_or_zero(self.compute_hit_rate(flagged), self.compute_hit_rate(longest))

    def compute_coverage(self, flagged: Mask) -> Column:
        return divide_or_zero(
            self.compute_totals(flagged & self.table.fixed), self.compute_totals(self.table.fixed)
        )

    def compute_mcc(self, flagged: Mask) -> Column:
        """Return the Matthews correlation coefficient of `flagged` and the labels."""
        fixed = self.table.fixed
        rows, warned, faulty, hits = map(
            self.compute_totals, (fixed | True, flagged, fixed, flagged & fixed)
        )
        spread = np.sqrt(warned * faulty * (rows - warned) * (rows - faulty))
        return divide_or_zero(rows * hits - warned * faulty, spread)

    def compute_auc_prc(self, risk: Column) -> Column:
        """Average precision, averaged over the projects that have fixed and unfixed rows."""
        scores = [
            self._compute_average_precision(risk, rows)
            for rows in iter_scorable_projects(self.table)
        ]
        means: Column = np.mean(scores or [np.zeros(len(self._weights))], axis=0)
        return means

    def _compute_average_precision(self, risk: Column, rows: Mask) -> Column:
        levels, rank = np.unique(-risk[rows], return_inverse=True)
        cells, shape = (self._file_ids[rows], rank), (self._file_count, len(levels))
        fixed = self.table.fixed[rows].astype(float)
        hits = self._weights @ csr_array((fixed, cells), shape=shape)
        flagged = (self._weights @ csr_array((np.ones(len(rank)), cells), shape=shape)).cumsum(1)
        return divide_or_zero((hits * divide_or_zero(hits.cumsum(1), flagged)).sum(1), hits.sum(1))

    def compute_evidence(self, flagged: Mask, population: str) -> Evidence:
        """Return counts and the Mantel-Haenszel risk ratio, stratified by project and month."""
        fixed, snapshot = self.table.fixed, self.table.compute_group_ids("project", "month")
        share = (np.bincount(snapshot, flagged) / np.bincount(snapshot))[snapshot]
        among_flagged = self.compute_totals((flagged & fixed) * (1 - share))
        lift = Estimate.from_samples(
            divide_or_zero(among_flagged, self.compute_totals((~flagged & fixed) * share))
        )
        counts = (flagged, flagged & fixed, ~flagged, ~flagged & fixed)
        flagged_all, flagged_fixed, rest, rest_fixed = (int(mask.sum()) for mask in counts)
        return Evidence(
            flagged_all, flagged_fixed, rest, rest_fixed, lift.value, lift.low, population
        )

    def score_warnings(self, flagged: Mask) -> dict[str, object]:
        return {
            "flagged": round(float(flagged.mean()), 4),
            "hit_rate": Estimate.from_samples(self.compute_hit_rate(flagged)),
            "coverage": Estimate.from_samples(self.compute_coverage(flagged)),
            "mcc": Estimate.from_samples(self.compute_mcc(flagged)),
        }


def divide_or_zero(numerator: Column, denominator: Column) -> Column:
    result: Column = np.divide(
        numerator, denominator, np.zeros(numerator.shape), where=denominator > 0
    )
    return result


def select_longest_rows(table: Table, flagged: Mask) -> Mask:
    """Return the baseline: per snapshot, as many of the longest entities as are `flagged`."""
    return select_top_rows(table, flagged, table["code_lines"])


def select_top_rows(table: Table, flagged: Mask, *keys: Column) -> Mask:
    """Return, per snapshot, as many rows as are `flagged`: the highest by `keys`, in that order."""
    snapshot = table.compute_group_ids("project", "month")
    order = np.lexsort((*(-key for key in reversed(keys)), snapshot))
    rank = np.empty(len(table), dtype=np.intp)
    rank[order] = np.arange(len(table)) - np.searchsorted(snapshot[order], snapshot[order])
    selected: Mask = rank < np.bincount(snapshot, flagged)[snapshot]
    return selected


def iter_scorable_projects(table: Table) -> Iterator[Mask]:
    for project in np.unique(table["project"]):
        rows = table["project"] == project
        if 0 < table.fixed[rows].sum() < rows.sum():
            yield rows


def compute_paired_p_value(scores: Column, baseline: Column) -> float | None:
    """Return the paired t-test's p-value, or None if the differences are constant."""
    varies = len(scores) > 1 and np.ptp(np.subtract(scores, baseline)) > 0
    return float(f"{ttest_rel(scores, baseline).pvalue:.3g}") if varies else None
