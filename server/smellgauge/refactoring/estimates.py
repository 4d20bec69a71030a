"""Predicts a metric after an extraction, so that only the most promising regions are measured.

No metric is known here by name. Each is modelled by the size that fits its measurements best.
"""

from itertools import accumulate
from math import log
from typing import NamedTuple

from smellgauge.refactoring.regions import Region
from smellgauge.refactoring.statements import Function, Shape, Statement

_NESTING_SHAPES = Shape.BRANCH, Shape.LOOP


class Sizes(NamedTuple):
    """Structural sizes of a function."""

    statements: float
    lines: float
    accesses: float
    decisions: float
    nested_decisions: float
    depth: float


class SizeEstimator[Node]:
    def __init__(self, function: Function[Node]) -> None:
        statements = function.statements
        self._depths = [_compute_depth(statement) for statement in statements]
        nests = [statement.shape in _NESTING_SHAPES for statement in statements]
        self._decisions = [0, *accumulate(statement.decision_count for statement in statements)]
        self._nests = [0, *accumulate(nests)]
        self._penalties = [0, *accumulate(d * n for d, n in zip(self._depths, nests, strict=True))]
        self.total = Sizes(
            len(statements),
            function.blocks[-1][-1].span.end_line - statements[0].span.line + 2,
            len(function.accesses) + 1,
            self._decisions[-1] + 1,
            self._decisions[-1] + self._penalties[-1] + 1,
            max(*self._depths, 1),
        )

    def split_sizes(self, region: Region[Node]) -> tuple[Sizes, Sizes]:
        """Return the sizes of the old function and the new one."""
        start, stop, total = region.indexes.start, region.indexes.stop, self.total
        depth, test_count = self._depths[start], max(len(region.continuations) - 1, 0)
        decisions, nests, penalties = (
            sums[stop] - sums[start] for sums in (self._decisions, self._nests, self._penalties)
        )
        line_count, access_count = region.end_line - region.line + 1, len(region.access_indexes)
        remainder = Sizes(
            total.statements - (stop - start) + 1 + 2 * test_count,
            total.lines - line_count + 1 + 2 * test_count,
            total.accesses - access_count + 4,
            total.decisions - decisions + test_count,
            total.nested_decisions - decisions - penalties + test_count * (1 + depth),
            max([*self._depths[:start], depth + bool(test_count), *self._depths[stop:]]),
        )
        helper = Sizes(
            stop - start + 1,
            line_count + 2,
            access_count + 2,
            decisions + 1,
            decisions + penalties - depth * nests + 1,
            max(self._depths[start:stop]) - depth,
        )
        return remainder, helper

    def count_deepest(self, indexes: range) -> int:
        return self._depths[indexes.start : indexes.stop].count(int(self.total.depth))


class MetricModel:
    """The metric is proportional to one of the sizes, or extraction does not change it."""

    def __init__(self, value: float, total: Sizes) -> None:
        self._value = value
        self._scales = [value / size for size in total]
        self._errors = [0.1 * abs(log(max(scale, 0.01))) for scale in self._scales]
        self.size_index = self._errors.index(min(self._errors))
        self._has_changed = False
        self._missed_count = 0  # predicted changes that did not happen

    @property
    def is_depth(self) -> bool:
        return Sizes._fields[self.size_index] == "depth"

    @property
    def is_constant(self) -> bool:
        return self._missed_count >= 2 and not self._has_changed

    def predict_value(self, sizes: Sizes) -> float:
        return sizes[self.size_index] * self._scales[self.size_index]

    def add_measurements(self, sizes: tuple[Sizes, Sizes], values: tuple[float, float]) -> None:
        """Each pair is that of the old function and the new one."""
        self._has_changed |= values[0] != self._value
        is_exact_depth = self.is_depth and self._scales[self.size_index] == 1
        self._missed_count += self.predict_value(sizes[0]) < self._value or not is_exact_depth
        for function_sizes, value in zip(sizes, values, strict=True):
            for index, (size, scale) in enumerate(zip(function_sizes, self._scales, strict=True)):
                self._errors[index] += abs(log((size * scale + 1) / (value + 1)))
        self.size_index = self._errors.index(min(self._errors))


def _compute_depth[Node](statement: Statement[Node]) -> int:
    return sum(ancestor.shape in _NESTING_SHAPES for ancestor in statement.iter_ancestors())
