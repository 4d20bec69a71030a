"""Renders findings as a GitLab Code Quality report."""

from smellgauge.analysis.report import Report
from smellgauge.reporters.json import encode_json
from smellgauge.workspace.paths import format_repository_path

_SEVERITIES = {"info": "info", "warning": "minor", "error": "major"}


def render_findings(report: Report) -> bytes:
    issues = [
        {
            "description": finding.message,
            "check_name": finding.rule,
            "fingerprint": finding.repository_fingerprint,
            "severity": _SEVERITIES[finding.severity],
            "location": {
                "path": format_repository_path(finding.location.path),
                "lines": {"begin": finding.location.line},
            },
        }
        for finding in report.findings
    ]
    return encode_json(issues)
