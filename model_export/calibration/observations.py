"""Labelled measurements to calibrate on: from mined data, or from any table of metrics."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from model_export.data.dataset import Dataset
from model_export.data.table import Column, Mask, Table
from model_export.data.table_reader import TextColumns, read_table
from smellgauge.core.errors import SmellgaugeError

MIN_ROWS_PER_LABEL = 5
_FAULTY = {"true", "t", "yes", "y", "buggy", "bug", "faulty", "defective", "wahr"}
_CLEAN = {"false", "f", "no", "n", "clean", "non-faulty", "non-defective", "falsch"}
_MISSING = {"", "?", "-", "na", "n/a", "nan", "null", "#n/a", "#div/0!"}
_NUMBER = re.compile(r"[-+]?(?:\d[\d.,' \xa0\u202f]*|[.,]\d+)(?:e[-+]?\d+)?%?", re.IGNORECASE)
_SPACING = re.compile(r"[' \xa0\u202f%]")
_ROW_NUMBERS = {"id", "index", "row", "#", "no", "line"}


class Observations(NamedTuple):
    values: dict[str, Column]  # NaN where a cell is empty
    faulty: Mask
    project: Column

    def select_rows(self, rows: Column) -> Observations:
        values = {name: column[rows] for name, column in self.values.items()}
        return Observations(values, self.faulty[rows], self.project[rows])

    def get_known_values(self, metric: str) -> tuple[Column, Mask]:
        """Return the non-NaN values of `metric`, and the labels of those rows."""
        rows = ~np.isnan(self.values[metric])
        return self.values[metric][rows], self.faulty[rows]


def collect_observations(
    datasets: Mapping[str, Dataset], report_progress: Callable[[str], None]
) -> dict[str, Observations]:
    groups = {
        f"{language} {kind}": _convert_mined_table(table)
        for language, dataset in datasets.items()
        for kind, table in dataset.tables.items()
    }
    if sufficient_groups := {
        name: group for name, group in groups.items() if _has_both_labels(group.faulty)
    }:
        for name in sorted(groups.keys() - sufficient_groups.keys()):
            report_progress(f"{name}: skipped; it needs {MIN_ROWS_PER_LABEL} rows of each label")
        return sufficient_groups
    raise SmellgaugeError(
        "too few fixed or unfixed entities to calibrate on; identify fix commits with --fix-pattern"
    )


def _has_both_labels(faulty: Mask) -> bool:
    return bool(min(faulty.sum(), (~faulty).sum()) >= MIN_ROWS_PER_LABEL)


def _convert_mined_table(table: Table) -> Observations:
    distinct = table.deduplicate_rows()
    values = {name: distinct[name].astype(float) for name in distinct.metrics}
    return Observations(values, distinct.fixed, distinct["project"])


def read_observations(paths: Sequence[Path], label: str, drop: Sequence[str]) -> Observations:
    """Read one project per file. The metrics are the numeric columns common to all."""
    parts = [_parse_columns(read_table(path, label), label, drop) for path in paths]
    spellings = [{name.casefold(): name for name in values} for values, _ in parts]
    shared = [key for key in spellings[0] if all(key in spelling for spelling in spellings)]
    if not shared:
        raise SmellgaugeError(
            f"{paths[0]}: no column of numbers besides `{label}` is in every table"
        )
    faulty = np.concatenate([labels for _, labels in parts])
    if not _has_both_labels(faulty):
        raise SmellgaugeError(
            f"{paths[0]}: `{label}` marks {faulty.sum()} rows faulty and {(~faulty).sum()} clean; "
            f"give a table with at least {MIN_ROWS_PER_LABEL} of each"
        )
    pairs = list(zip(parts, spellings, strict=True))
    values = {
        spellings[0][key]: np.concatenate([part[0][spelling[key]] for part, spelling in pairs])
        for key in shared
    }
    return Observations(values, faulty, np.repeat(range(len(parts)), [len(p[1]) for p in parts]))


def _parse_columns(
    sheet: TextColumns, label: str, drop: Sequence[str]
) -> tuple[dict[str, Column], Mask]:
    faulty = parse_labels(sheet, label)
    excluded = {sheet.find_column_name(name) for name in (label, *drop, *_ROW_NUMBERS)}
    columns = {name: cells for name, cells in sheet.columns.items() if name not in excluded}
    numeric = {name: cells for name, cells in columns.items() if _is_numeric(cells, sheet, name)}
    mark = _detect_decimal_mark(sheet, {cell for cells in numeric.values() for cell in cells})
    values = {
        name: np.array([_parse_number(cell, mark, sheet) for cell in cells])
        for name, cells in numeric.items()
    }
    return values, faulty


def parse_labels(sheet: TextColumns, label: str) -> Mask:
    return np.array(
        [_is_faulty(cell, sheet, label) for cell in sheet.get_column(label)], dtype=bool
    )


def _is_faulty(cell: str, sheet: TextColumns, label: str) -> bool:
    word = cell.casefold()
    if word in _FAULTY or word in _CLEAN:
        return word in _FAULTY
    if not _NUMBER.fullmatch(word):
        raise SmellgaugeError(
            f"{sheet.path}: `{label}` holds `{cell}`; label every row with a count, or yes or no"
        )
    return not word.startswith("-") and any(digit in word for digit in "123456789")


def _is_numeric(cells: list[str], sheet: TextColumns, name: str) -> bool:
    """Raise on a few non-numeric cells, which would otherwise drop the metric silently."""
    filled = [cell for cell in cells if cell.casefold() not in _MISSING]
    non_numeric = [cell for cell in filled if not _NUMBER.fullmatch(cell) or cell.count(".") > 1]
    if non_numeric and len(non_numeric) * 10 < len(filled):
        raise SmellgaugeError(
            f"{sheet.path}: `{name}` holds `{non_numeric[0]}` among numbers; fix the cell, or "
            f"exclude the column with --drop"
        )
    return bool(filled) and not non_numeric


def _detect_decimal_mark(sheet: TextColumns, cells: set[str]) -> str:
    """Infer the mark from the unambiguous cells; `1,234` alone is ambiguous."""
    for mark in ",.":
        decimal = re.compile(
            rf".*\{mark}(?:\d{{1,2}}|\d{{4,}})(?:[eE%].*)?|-?(?:0?|\d{{4,}})\{mark}\d+"
        )
        if any(decimal.fullmatch(cell) for cell in cells):
            return mark
    ambiguous = next((cell for cell in sorted(cells) if "," in cell), None)
    if ambiguous and sheet.separator != ",":
        raise SmellgaugeError(
            f"{sheet.path}: `{ambiguous}` may hold a decimal comma or a thousands separator; "
            "save the numbers without thousands separators and with decimal points"
        )
    return "."


def _parse_number(cell: str, mark: str, sheet: TextColumns) -> float:
    if cell.casefold() in _MISSING:
        return np.nan
    grouping = "," if mark == "." else "."
    digits = re.sub(rf"(?<=\d)\{grouping}(?=\d{{3}}(?!\d))", "", _SPACING.sub("", cell))
    if grouping in digits or digits.count(mark) > 1:
        raise SmellgaugeError(f"{sheet.path}: `{cell}` does not use `{mark}` as the other cells do")
    return float(digits.replace(",", "."))
