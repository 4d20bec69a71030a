"""Scores the default function warnings on projects that the shipped models never saw.

    python -m model_export mine REPO... --languages python --peer ruff --output DIR
    python tests/benchmarks/held_out.py DIR

Each project is scored at its latest snapshots: with the shipped model, and after a refresh that
sees only the windows that end by that snapshot.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model_export.data.dataset import CurrentCode, Dataset, load_datasets
from model_export.data.smells import flag_rows
from model_export.data.table import Mask, Table, concatenate_tables
from model_export.evaluation.scores import compare_warnings, select_peer_rows
from model_export.evaluation.statistics import Bootstrap, select_longest_rows
from model_export.pipelines.build import TrainingConfig, load_shipped_model
from model_export.pipelines.component_refresh import ComponentRefresher
from model_export.pipelines.refresh import apply_model_defaults, has_enough_fixes
from model_export.reporting.outcomes import IN_USE
from smellgauge.config.registry import load_shipped_rules
from smellgauge.inference.thresholds.history import EntityHistory

SNAPSHOT_COUNT = 3


def iter_periods(table: Table) -> Iterator[tuple[Table, Table]]:
    """Yield the past and the test rows of each project's latest snapshots."""
    for project in table.iter_projects():
        for month in np.unique(project["month"])[-SNAPSHOT_COUNT:]:
            past = project.select_rows(project["month"] + project["months"] <= month)
            yield past, project.select_rows(project["month"] == month)


def flag_period(language: str, past: Table, test: Table) -> tuple[dict[str, Mask], str]:
    """Return the flagged rows by source of limits, and the limits that the refresh selects."""
    model = load_shipped_model(language)
    config = apply_model_defaults(model, TrainingConfig(load_shipped_rules()))
    unlabelled = Table(test.kind, test.columns | {"fixes": np.zeros(len(test), dtype=int)})
    current = CurrentCode(unlabelled, EntityHistory({}, {}))
    selector = ComponentRefresher(config, language, model, past, current, print).create_selector()
    selection = selector.select_limits() if has_enough_fixes(past) else None
    generator = selection.generator if selection else None
    sources = {
        "shipped": selector.in_use,
        "refreshed": generator.compute_limits if generator else selector.in_use,
    }
    rules = selector.task.default_rules
    flagged = {name: flag_rows(test, rules, source(test)) for name, source in sources.items()}
    return flagged, selection.name if selection else IN_USE


def print_scores(dataset: Dataset) -> None:
    tests, masks, selections = [], defaultdict(list), Counter[str]()
    for past, test in iter_periods(dataset.tables["function"]):
        flagged, selected = flag_period(dataset.language, past, test)
        tests.append(test)
        selections[selected] += 1
        for name, rows in flagged.items():
            masks[name].append(rows)
    table = concatenate_tables(tests)
    rows_by_name = {name: np.concatenate(parts) for name, parts in masks.items()}
    shipped = rows_by_name["shipped"]
    rows_by_name["as many of the longest"] = select_longest_rows(table, shipped)
    print(f"{dataset.language}: {len(table):,} rows, {table.fixed.sum():,} fixed; {selections}")
    bootstrap = Bootstrap(table)
    for name, rows in (rows_by_name | select_peer_rows(table, shipped)).items():
        print(name, compare_warnings(bootstrap, rows, shipped))
    for index, project in enumerate(dataset.projects):
        print(f"{project.name}: {shipped[table['project'] == index].mean():.1%} flagged")


if __name__ == "__main__":
    for mined in load_datasets(Path(sys.argv[1])).values():
        print_scores(mined)
