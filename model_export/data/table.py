"""Labelled entities of one kind, as columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from smellgauge.core.catalog import METRICS
from smellgauge.core.facts import Kind, Trait
from smellgauge.inference.thresholds.history import HISTORY_INPUTS
from smellgauge.inference.thresholds.inputs import GENERATOR_METRICS, derive_inputs

Column = NDArray[Any]
Mask = NDArray[np.bool_]

KEY_COLUMNS = ("project", "file", "entity", "month", "months")


def get_trait_column_name(trait: Trait) -> str:
    return f"is:{trait}"


def get_peer_column_name(peer: str) -> str:
    return f"by:{peer}"


@dataclass(frozen=True)
class Table:
    """One row for each entity in each snapshot: KEY_COLUMNS, `fixes`, traits, metrics, history."""

    kind: Kind
    columns: dict[str, Column]

    def __len__(self) -> int:
        return len(self.columns["fixes"])

    def __getitem__(self, name: str) -> Column:
        if name in self.columns:
            return self.columns[name]
        column: Column = derive_inputs(self.kind, self.columns)[name]
        return column

    @property
    def fixed(self) -> Mask:
        return self["fixes"] > 0

    @property
    def has_both_labels(self) -> bool:
        return bool(self.fixed.any() and not self.fixed.all())

    @property
    def end_month(self) -> int:
        """The first month after all windows."""
        return int((self["month"] + self["months"]).max())

    @property
    def metrics(self) -> list[str]:
        return [name for name in METRICS[self.kind] if name in self.columns]

    @property
    def history_inputs(self) -> list[str]:
        return [name for name in HISTORY_INPUTS if name in self.columns]

    @property
    def generator_inputs(self) -> list[str]:
        available = self.columns | derive_inputs(self.kind, self.columns)
        return [name for name in GENERATOR_METRICS[self.kind] if name in available] + [
            *self.history_inputs
        ]

    def clear_history(self) -> Table:
        """Return the rows as `check` sees them under a model that stores no history."""
        neutral = dict.fromkeys(self.history_inputs, np.zeros(len(self)))
        return Table(self.kind, self.columns | neutral)

    def select_rows(self, rows: Column) -> Table:
        return Table(self.kind, {name: column[rows] for name, column in self.columns.items()})

    def to_matrix(self, names: Iterable[str]) -> NDArray[np.float64]:
        return np.column_stack([self[name] for name in names]).astype(np.float64)

    def has_any_trait(self, traits: Iterable[Trait]) -> Mask:
        has_trait = np.zeros(len(self), dtype=bool)
        for name in map(get_trait_column_name, traits):
            has_trait |= self.columns.get(name, 0) > 0
        return has_trait

    def compute_group_ids(self, *names: str) -> NDArray[np.intp]:
        """Return an id from 0 up for each distinct combination of the columns `names`."""
        group_ids = np.zeros(len(self), dtype=np.intp)
        for name in names:
            values, codes = np.unique(self[name], return_inverse=True)
            group_ids = np.unique(group_ids * len(values) + codes, return_inverse=True)[1]
        return group_ids

    def iter_projects(self) -> Iterator[Table]:
        return (
            self.select_rows(self["project"] == project) for project in np.unique(self["project"])
        )

    def deduplicate_rows(self) -> Table:
        """Merge the rows of an entity whose inputs are equal in several snapshots.

        As in the statistical paper, the merged row sums their fixes, so it is faulty if any of them
        is. Its `copies` column is the number of rows merged.
        """
        group = self.compute_group_ids("project", "entity", *self.metrics, *self.history_inputs)
        faulty_first = np.lexsort((~self.fixed, group))
        kept_rows = faulty_first[np.unique(group[faulty_first], return_index=True)[1]]
        fixes = np.bincount(group, weights=self["fixes"]).astype(np.int64)
        return Table(
            self.kind,
            self.select_rows(kept_rows).columns | {"fixes": fixes, "copies": np.bincount(group)},
        )


def concatenate_tables(tables: Sequence[Table]) -> Table:
    """Concatenate the rows of `tables`, keeping the columns common to all."""
    names = [name for name in tables[0].columns if all(name in table.columns for table in tables)]
    return Table(tables[0].kind, {n: np.concatenate([table[n] for table in tables]) for n in names})
