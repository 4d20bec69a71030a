"""Converts the trend of `report --since` to JSON values."""

from collections.abc import Iterator
from datetime import UTC, datetime

from smellgauge.analysis.overview import Trend
from smellgauge.analysis.report import Report
from smellgauge.analysis.trend import FindingCounts, TrendPoint
from smellgauge.reporters.json import JsonObject
from smellgauge.workspace.paths import format_path, make_encodable


def convert_trend(trend: Trend) -> JsonObject:
    return {
        "since": make_encodable(trend.since),
        "points": list(map(_convert_point, trend.points)),
        "changes": list(_iter_changes(trend.comparison)),
    }


def compute_density(finding_count: int, code_lines: int) -> float | None:
    """Return the findings per 1,000 code lines, or None if there is no code."""
    return round(1000 * finding_count / code_lines, 3) if code_lines else None


def _convert_point(point: TrendPoint) -> JsonObject:
    commit = point.commit
    return {
        "commit": commit and commit.id,
        "time": commit and datetime.fromtimestamp(commit.timestamp, UTC),
        **_convert_counts(point.total),
        "skipped": point.failed_count,
        "directories": [
            {"path": format_path(f"{path}/"), **_convert_counts(counts)}
            for path, counts in sorted(point.directories.items())
        ],
    }


def _convert_counts(counts: FindingCounts) -> JsonObject:
    return {
        "code_lines": counts.code_lines,
        "findings": counts.finding_count,
        "findings_per_1000_lines": compute_density(counts.finding_count, counts.code_lines),
        "rules": dict(sorted(counts.by_rule.items())),
    }


def _iter_changes(comparison: Report) -> Iterator[JsonObject]:
    for finding in comparison.findings:
        yield {
            "status": finding.status,
            "path": format_path(finding.location.path),
            "entity": finding.entity,
            "rule": finding.rule,
            "changes": finding.changes,
        }
    for improvement in comparison.improvements:
        yield {
            "status": "resolved" if improvement.is_resolved else "improved",
            "path": format_path(improvement.path),
            "entity": improvement.entity,
            "rule": improvement.rule,
            "changes": improvement.changes,
        }
