"""Renders findings as GitHub Actions workflow commands, which become annotations."""

from smellgauge.analysis.report import Report
from smellgauge.core.findings import Finding
from smellgauge.reporters.text import format_findings_summary, format_improvements, format_position
from smellgauge.system.terminal import escape_control_characters
from smellgauge.workspace.paths import format_repository_path

_LEVELS = {"info": "notice", "warning": "warning", "error": "error"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render_findings(report: Report) -> bytes:
    """GitHub shows ten annotations per step, and logs only the message of the others."""
    lines = list(map(_format_finding, report.findings))
    for notice in report.iter_notices():
        path, line = format_repository_path(notice.path), notice.line
        message = f"{path}{f':{line}' if line else ''}: {notice.message}"
        lines.append(_format_command("notice", message, file=path, line=line, title="smellgauge"))
    footer = (*format_improvements(report), format_findings_summary(report))
    return "".join(
        f"{line}\n" for line in (*lines, *map(escape_control_characters, footer))
    ).encode()


def _format_finding(finding: Finding) -> str:
    location = finding.location
    path = format_repository_path(location.path)
    return _format_command(
        _LEVELS[finding.severity],
        f"{format_position(finding, path)} {finding.rule} {finding.message}",
        file=path,
        line=location.line,
        col=location.column,
        endColumn=location.end_column,
        title=f"smellgauge {finding.rule}",
    )


def _format_command(level: str, message: str, **properties: object) -> str:
    values = ((name, str(value)) for name, value in properties.items() if value is not None)
    joined = ",".join(f"{name}={value.translate(_PROPERTY_ESCAPES)}" for name, value in values)
    command = f"{level} {joined}::{message.translate(_MESSAGE_ESCAPES)}"
    return f"::{escape_control_characters(command)}"
