"""Splits a table into training and test folds."""

from typing import NamedTuple

import numpy as np

from model_export.data.table import Table

MIN_PROJECTS_TO_HOLD_OUT = 3
_MAX_FOLDS = 4


class Fold(NamedTuple):
    train: Table
    test: Table


def create_test_folds(table: Table) -> list[Fold]:
    """Return folds whose test rows are later than their training rows.

    With enough projects they also come from other projects, each of which is tested once.
    """
    project = table.compute_group_ids("project")
    project_count = int(project.max()) + 1
    if project_count < MIN_PROJECTS_TO_HOLD_OUT:
        return [split_latest_period(table)]
    earlier, later = split_at_month(table, get_month_quantile(table, 0.5))
    fold_ids = project % min(project_count, _MAX_FOLDS)
    return [
        Fold(
            table.select_rows(earlier & (fold_ids != fold_id)),
            table.select_rows(later & (fold_ids == fold_id)),
        )
        for fold_id in np.unique(fold_ids)
    ]


def create_validation_folds(table: Table) -> list[Fold]:
    """Return folds for selecting a trainer, disjoint from the test rows of `create_test_folds`."""
    if len(np.unique(table["project"])) < MIN_PROJECTS_TO_HOLD_OUT:
        earlier = split_latest_period(table).train
        return [split_latest_period(earlier)] if len(earlier) else []
    earlier = table.select_rows(split_at_month(table, get_month_quantile(table, 0.5))[0])
    is_odd = earlier.compute_group_ids("project") % 2 == 1
    return [
        Fold(earlier.select_rows(rows), earlier.select_rows(~rows)) for rows in (is_odd, ~is_odd)
    ]


def filter_usable_folds(folds: list[Fold]) -> list[Fold]:
    """Keep the folds with test rows and, after deduplication, both labels in training."""
    return [
        fold for fold in folds if len(fold.test) and fold.train.deduplicate_rows().has_both_labels
    ]


def split_latest_period(table: Table) -> Fold:
    """Test on the last quarter of the snapshots, and train on the earlier ones."""
    return Fold(*map(table.select_rows, split_at_month(table, get_month_quantile(table, 0.75))))


def split_at_month(table: Table, month: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the masks of the rows whose window ends by `month`, and of those from `month` on."""
    return table["month"] + table["months"] <= month, table["month"] >= month


def get_month_quantile(table: Table, quantile: float) -> int:
    first_rows = np.unique(table.compute_group_ids("project", "month"), return_index=True)[1]
    months = np.sort(table["month"][first_rows])
    return int(months[int(quantile * len(months))])
