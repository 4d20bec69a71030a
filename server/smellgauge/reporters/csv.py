"""Renders metrics as CSV in which a spreadsheet evaluates no cell."""

import csv
import io

from smellgauge.analysis.report import Report
from smellgauge.core.catalog import METRICS
from smellgauge.system.terminal import escape_control_characters
from smellgauge.workspace.paths import format_path

_FORMULA_STARTS = ("=", "+", "-", "@")


def render_metrics(report: Report) -> bytes:
    names = list(METRICS["function"] | METRICS["class"])
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["path", "kind", "name", "qualified_name", "line", "end_line", *names])
    for path, entity in report.entities:
        words = map(
            _escape_cell, (format_path(path), entity.kind, entity.name, entity.qualified_name)
        )
        writer.writerow([*words, entity.line, entity.end_line, *map(entity.metrics.get, names)])
    return text.getvalue().encode()


def _escape_cell(cell: str) -> str:
    cell = escape_control_characters(cell)
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
