"""Gathers the content of `smellgauge report`: hotspots, change coupling and the trend."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from smellgauge.analysis.analyzer import STORED_BASELINE, Analyzer, BaselineSource
from smellgauge.analysis.change_coupling import CoupledPair, find_coupled_pairs
from smellgauge.analysis.change_history import ChangeHistories, read_change_histories
from smellgauge.analysis.hotspots import Hotspot, rank_hotspots
from smellgauge.analysis.pipeline import Analysis
from smellgauge.analysis.report import Report
from smellgauge.analysis.trend import TrendPoint, measure_trend
from smellgauge.analysis.trend_commits import select_trend_commits
from smellgauge.core.findings import Finding
from smellgauge.core.locations import Location
from smellgauge.system.git_history import Commit
from smellgauge.workspace.selection import Selection

type GateStatus = Literal["reported", "baselined", "tolerated", "unrecorded"]
type _GateStatuses = dict[tuple[Location, str], GateStatus]  # by location and rule id


class Trend(NamedTuple):
    since: str
    points: list[TrendPoint]
    comparison: Report  # of `check --diff` against the first point


class Overview(NamedTuple):
    analysis: Analysis
    histories: ChangeHistories
    hotspots: list[Hotspot]  # with the findings that the baseline covers
    gate_statuses: _GateStatuses
    coupled_pairs: list[CoupledPair]
    trend: Trend | None

    def get_gate_status(self, finding: Finding) -> GateStatus:
        """Return what `check` does with `finding`."""
        return self.gate_statuses.get((finding.location, finding.rule), "baselined")


def build_overview(analyzer: Analyzer, selection: Selection, since: str | None = None) -> Overview:
    project = next(iter(selection.files), None)
    # Before the analysis, so that an invalid `since` fails at once.
    commits = select_trend_commits(project.root, since) if project and since is not None else []
    analysis = analyzer.analyze_selection(selection, STORED_BASELINE)
    gate_statuses = _collect_gate_statuses(analysis)
    for checked in analysis.files:
        checked.reported = checked.result.entity_findings
    analyzer.resolve_findings(analysis.files)
    histories = read_change_histories(analysis)
    return Overview(
        analysis,
        histories,
        rank_hotspots(analysis, histories),
        gate_statuses,
        find_coupled_pairs(analysis, histories),
        _build_trend(analyzer, analysis, since, commits) if since and commits else None,
    )


def _collect_gate_statuses(analysis: Analysis) -> _GateStatuses:
    statuses: _GateStatuses = {}
    for checked in analysis.files:
        statuses |= {(f.location, f.rule): "tolerated" for f in checked.tolerated}
        statuses |= {(f.location, f.rule): "unrecorded" for f in checked.unrecorded}
        statuses |= {(f.location, f.rule): "reported" for f in checked.findings}
    return statuses


def _build_trend(
    analyzer: Analyzer, analysis: Analysis, since: str, commits: Sequence[Commit]
) -> Trend:
    points = measure_trend(analysis, commits)
    if incomplete_count := sum(point.failed_count > 0 for point in points[:-1]):
        analysis.report.warnings.append(
            f"The trend leaves out files that could not be analysed, at {incomplete_count} of "
            f"its {len(commits)} commits."
        )
    comparison = analyzer.check_selection(analysis.selection, BaselineSource(commits[0].id))
    return Trend(since, points, comparison)
