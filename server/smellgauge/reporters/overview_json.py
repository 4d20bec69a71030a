"""Renders `report --format json`, which is also the data of the HTML page."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from smellgauge.analysis.change_coupling import CoupledPair
from smellgauge.analysis.hotspots import ASSUMED_RISK, Hotspot
from smellgauge.analysis.overview import GateStatus, Overview
from smellgauge.reporters.json import JsonObject, convert_finding, encode_json
from smellgauge.reporters.text import format_notice
from smellgauge.reporters.trend_json import compute_density, convert_trend
from smellgauge.workspace.paths import format_path, make_encodable


def render_overview(overview: Overview) -> bytes:
    return encode_json(convert_overview(overview))


def convert_overview(overview: Overview) -> JsonObject:
    report = overview.analysis.report
    return {
        "summary": _summarize_overview(overview),
        "hotspots": [convert_hotspot(overview, hotspot) for hotspot in overview.hotspots],
        "files": list(_iter_file_rows(overview)),
        "change_coupling": list(map(_convert_pair, overview.coupled_pairs)),
        "trend": overview.trend and convert_trend(overview.trend),
        "warnings": list(map(make_encodable, dict.fromkeys(report.warnings))),
        "notices": list(map(format_notice, report.iter_notices())),
    }


def convert_hotspot(overview: Overview, hotspot: Hotspot) -> JsonObject:
    location = hotspot.location
    return {
        "path": format_path(location.path),
        "line": location.line,
        "end_line": location.end_line,
        "name": hotspot.entity.qualified_name,
        "kind": hotspot.entity.kind,
        "rules": list(dict.fromkeys(finding.rule for finding in hotspot.findings)),
        "lines": hotspot.code_lines,
        "risk": hotspot.risk and round(hotspot.risk, 4),
        "changes": hotspot.change_count,
        "score": round(hotspot.score, 4),
        "findings": [
            convert_finding(finding) | {"gate": overview.get_gate_status(finding)}
            for finding in hotspot.findings
        ],
    }


def _summarize_overview(overview: Overview) -> JsonObject:
    analysis = overview.analysis
    statuses = Counter(
        overview.get_gate_status(finding) for spot in overview.hotspots for finding in spot.findings
    )
    code_lines = sum(int(file.facts.file_entity.metrics["code_lines"]) for file in analysis.files)
    return {
        "analysed": analysis.report.analysed_count,
        "code_lines": code_lines,
        "findings": statuses.total(),
        "findings_per_1000_lines": compute_density(statuses.total(), code_lines),
        **{status: statuses[status] for status in get_args(GateStatus.__value__)},
        "suppressed": sum(len(file.result.suppressed) for file in analysis.files),
        "dismissed": sum(len(file.dismissed) for file in analysis.files),
        "has_baseline": any(project.has_stored_baseline for project in analysis.projects),
        "has_history": bool(overview.histories),
        "assumed_risk": ASSUMED_RISK,
    }


def _iter_file_rows(overview: Overview) -> Iterator[JsonObject]:
    for checked in sorted(overview.analysis.files, key=lambda checked: checked.file.path):
        history = overview.histories.get(checked.project)
        yield {
            "path": format_path(checked.file.path),
            "lines": checked.facts.file_entity.metrics["code_lines"],
            "changes": history.change_counts[checked.file.relative_path] if history else None,
            "findings": len(checked.findings),
        }


def _convert_pair(pair: CoupledPair) -> JsonObject:
    return {
        "paths": list(map(format_path, pair.paths)),
        "shared_commits": pair.shared_count,
        "total_commits": pair.total_count,
        "strength": round(pair.strength, 3),
        "examples": [
            {"commit": commit_id, "subject": subject}
            for commit_id, subject in pair.examples.items()
        ],
    }
