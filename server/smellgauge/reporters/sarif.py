"""Renders findings as SARIF 2.1.0."""

from urllib.parse import quote

from smellgauge import __version__
from smellgauge.analysis.report import Report
from smellgauge.config.registry import RuleRegistry
from smellgauge.config.rule import Rule
from smellgauge.config.rule_reference import render_rule_markdown
from smellgauge.core.findings import Finding
from smellgauge.reporters.json import JsonObject, encode_json
from smellgauge.workspace.paths import format_repository_path

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {"info": "note", "warning": "warning", "error": "error"}
_STATES = {"new": "new", "worse": "updated"}
# Brackets would start a link, and braces a placeholder.
_ESCAPES = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\", "{": "{{", "}": "}}"})


def render_findings(report: Report, rules: RuleRegistry) -> bytes:
    rule_ids = sorted({finding.rule for finding in report.findings})
    descriptors = [_convert_rule(rules[rule_id]) for rule_id in rule_ids]
    notifications = [
        {
            "level": "warning",
            "message": _create_message(message),
            "locations": [_create_location(path, startLine=line)],
        }
        for path, line, message in report.iter_notices()
    ]
    invocation = {
        "executionSuccessful": not report.failed,
        "toolExecutionNotifications": notifications,
    }
    run = {
        "tool": {"driver": {"name": "smellgauge", "version": __version__, "rules": descriptors}},
        "columnKind": "unicodeCodePoints",
        "invocations": [invocation],
        "results": [_convert_finding(f, rule_ids.index(f.rule), report) for f in report.findings],
    }
    return encode_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _convert_rule(rule: Rule) -> JsonObject:
    explanation = " ".join(rule.explanation.split())
    help_text = _create_message(f"{explanation} {rule.advice}")
    return {
        "id": rule.id,
        "name": "".join(rule.title.replace("-", " ").split()),
        "shortDescription": _create_message(rule.title),
        "fullDescription": _create_message(explanation),
        "help": help_text | {"markdown": render_rule_markdown(rule)},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _convert_finding(finding: Finding, rule_index: int, report: Report) -> JsonObject:
    """The region spans the entity, since code scanning shows an alert only on changed lines."""
    location = finding.location
    last_line = report.source_lines.get((location.path, location.end_line))
    region = {
        "startLine": location.line,
        "startColumn": location.column,
        "endLine": location.end_line,
        "endColumn": None if last_line is None else len(last_line) + 1,
    }
    related = [
        _create_location(r.path or location.path, startLine=r.line, endLine=r.end_line)
        | {"id": number, "message": _create_message(r.message)}
        for number, r in enumerate(finding.related, 1)
    ]
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _create_message(finding.message),
        "locations": [_create_location(location.path, **region)],
        "partialFingerprints": {
            "smellgauge/v1": finding.fingerprint,
            "primaryLocationLineHash": f"{finding.repository_fingerprint[:16]}:1",
        },
        **({"relatedLocations": related} if related else {}),
        **({"baselineState": _STATES[finding.status]} if finding.status else {}),
    }


def _create_location(path: str, **region: int | None) -> JsonObject:
    physical: JsonObject = {"artifactLocation": {"uri": quote(format_repository_path(path))}}
    known = {name: value for name, value in region.items() if value is not None}
    return {"physicalLocation": physical | ({"region": known} if known else {})}


def _create_message(text: str) -> JsonObject:
    return {"text": text.translate(_ESCAPES)}
