"""Reads a CSV file or a workbook into columns of text."""

import csv
import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook

from smellgauge.core.errors import SmellgaugeError, UnmeasurableError, format_unknown_name
from smellgauge.system.files import decode_text, normalize_text

MAX_TABLE_BYTES = 200_000_000
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_SEPARATORS = ",;\t|"
_MAX_TITLE_ROWS = 50  # rows searched for the header

type Rows = list[list[str]]


class TextColumns(NamedTuple):
    path: Path
    separator: str  # empty for a workbook
    columns: dict[str, list[str]]

    def find_column_name(self, name: str) -> str | None:
        """Return the header that equals `name`, ignoring case, or None."""
        if name in self.columns:
            return name
        return next(
            (column_name for column_name in self.columns if _is_same_name(column_name, name)), None
        )

    def get_column(self, name: str) -> list[str]:
        if (column_name := self.find_column_name(name)) is None:
            raise SmellgaugeError(
                f"{self.path}: {format_unknown_name('column', name, self.columns)}"
            )
        return self.columns[column_name]


def read_table_text(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            data = file.read(MAX_TABLE_BYTES + 1)
        if len(data) > MAX_TABLE_BYTES:
            raise UnmeasurableError(f"over the limit of {MAX_TABLE_BYTES:,} bytes")
        return normalize_text(decode_text(data))
    except (OSError, EOFError, UnmeasurableError) as error:
        raise SmellgaugeError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def read_table(path: Path, key_column: str) -> TextColumns:
    """Read `path`. The header is the first row that contains `key_column`, with any separator."""
    widest: list[str] = []
    for separator, rows in _iter_candidate_parses(path):
        for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
            if sum(map(bool, row)) > 1 and any(_is_same_name(cell, key_column) for cell in row):
                return TextColumns(path, separator, _split_columns(path, row, rows[index + 1 :]))
            widest = max(widest, [cell for cell in row if re.search(r"[^\W\d]", cell)], key=len)
    if not widest:
        raise SmellgaugeError(f"{path}: no row of column names; it needs one with `{key_column}`")
    raise SmellgaugeError(f"{path}: {format_unknown_name('column', key_column, widest)}")


def _iter_candidate_parses(path: Path) -> Iterator[tuple[str, Rows]]:
    try:
        if path.suffix.lower() in _WORKBOOKS:
            book = CalamineWorkbook.from_path(path)
            sheets = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
            yield from (("", [[str(c).strip() for c in row] for row in rows]) for rows in sheets)
            return
        text = read_table_text(path)
        for separator in _SEPARATORS:
            rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            yield separator, [[cell.strip() for cell in row] for row in rows]
    except (CalamineError, csv.Error) as error:
        raise SmellgaugeError(f"{path}: cannot be read as a table: {error}") from error


def _split_columns(path: Path, header: list[str], rows: Rows) -> dict[str, list[str]]:
    rows = [row for row in rows if any(row) and row != header]
    for row in rows:
        if any(row[len(header) :]):
            first_cells = ", ".join(row[:3])
            raise SmellgaugeError(
                f"{path}: the row `{first_cells}, ...` has more cells than the header"
            )
    columns: dict[str, list[str]] = {}
    for index, name in enumerate(header):
        unique = f"{name} ({index + 1})" if name in columns else name
        if name:
            columns[unique] = [row[index] if index < len(row) else "" for row in rows]
    return columns


def _is_same_name(name: str, other: str) -> bool:
    return name.casefold() == other.strip().casefold()
