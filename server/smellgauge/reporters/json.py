"""Renders a report as JSON. Keys may be added, but never renamed or removed."""

from collections.abc import Iterable

from msgspec import json
from msgspec.structs import asdict

from smellgauge.analysis.report import Report, SkippedFile, UnparsedRange, UnusedSuppression
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Finding
from smellgauge.workspace.paths import format_path

type JsonObject = dict[str, object]


def render_findings(report: Report) -> bytes:
    return encode_json(convert_report(report))


def render_metrics(report: Report) -> bytes:
    entities = [convert_entity(path, entity) for path, entity in report.entities]
    return encode_json({"entities": entities} | _convert_coverage(report))


def convert_report(report: Report) -> JsonObject:
    improvements = [
        {
            "path": format_path(improvement.path),
            "entity": improvement.entity,
            "rule": improvement.rule,
            "mended": improvement.is_resolved,
            "changes": improvement.changes,
        }
        for improvement in report.improvements
    ]
    return {
        "findings": list(map(convert_finding, report.findings)),
        "suppressed": list(map(convert_finding, report.suppressed)),
        "added_suppressions": list(map(convert_finding, report.added_suppressions)),
        "dismissed": list(map(convert_finding, report.dismissed)),
        "tolerated": list(map(convert_finding, report.tolerated)),
        "unrecorded": list(map(convert_finding, report.unrecorded)),
        "stale_baselines": list(map(format_path, report.stale_baselines)),
        "known": report.known_count,
        "improvements": improvements,
        "unused_suppressions": _convert_entries(report.unused_suppressions),
        **_convert_coverage(report),
    }


def convert_entity(path: str, entity: Entity) -> JsonObject:
    return {
        "path": format_path(path),
        "kind": entity.kind,
        "name": entity.name,
        "qualified_name": entity.qualified_name,
        "line": entity.line,
        "end_line": entity.end_line,
        "metrics": entity.metrics,
    }


def convert_finding(finding: Finding) -> JsonObject:
    path = finding.location.path
    optional = {
        "fingerprint": finding.fingerprint,
        "status": finding.status,
        "changes": finding.changes,
        "probability": finding.probability,
        "drivers": finding.drivers,
        "merged": [{"rule": f.rule, "conditions": f.conditions} for f in finding.merged],
        "extraction": finding.extraction,
    }
    return {
        **asdict(finding.location),
        "path": format_path(path),
        "rule": finding.rule,
        "severity": finding.severity,
        "entity": finding.entity,
        "message": finding.message,
        "advice": finding.advice,
        "source": finding.source,
        "conditions": finding.conditions,
        "related": [r._asdict() | {"path": format_path(r.path or path)} for r in finding.related],
        **{key: value for key, value in optional.items() if value},
    }


def encode_json(document: object) -> bytes:
    return json.format(json.encode(document)) + b"\n"


def _convert_coverage(report: Report) -> JsonObject:
    return {
        "skipped": _convert_entries(report.skipped),
        "partial": _convert_entries(sorted(report.unparsed)),
        "left_out": _convert_entries(sorted(set(report.excluded))),
        "analysed": report.analysed_count,
    }


def _convert_entries(
    entries: Iterable[SkippedFile | UnparsedRange | UnusedSuppression],
) -> list[JsonObject]:
    return [asdict(entry) | {"path": format_path(entry.path)} for entry in entries]
