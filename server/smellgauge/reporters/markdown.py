"""Renders a short summary of a change, for a job summary or a pull-request comment."""

import re
from collections.abc import Iterator, Sequence

from smellgauge.analysis.report import Improvement, Notice, Report
from smellgauge.config.rule_reference import escape_markdown
from smellgauge.core.findings import Finding
from smellgauge.reporters.text import format_findings_summary, format_stale_hints
from smellgauge.system.terminal import escape_control_characters
from smellgauge.workspace.paths import format_repository_path

# Three lists of this size fit in a GitHub comment, which holds 65,536 characters.
_MAX_SECTION_BYTES = 20_000
_MAX_ITEM_COUNT = 30


def render_findings(report: Report) -> bytes:
    is_compared = report.known_count or any(finding.status for finding in report.findings)
    improvements = sorted(report.improvements, key=lambda i: (not i.is_resolved, i.path, i.entity))
    sections = {
        "New or worse" if is_compared else "Findings": [*map(_format_finding, report.findings)],
        "Better": [*map(_format_improvement, improvements)],
        "Notes": [*map(_format_notice, (*report.iter_notices(), *report.invalid_suppressions))],
    }
    paragraphs = [f"### smellgauge: {_format_outcome(report)}", format_findings_summary(report)]
    paragraphs += map(_escape_text, list(format_stale_hints(report))[:3])
    for title, items in sections.items():
        paragraphs += (f"#### {title}", "\n".join(_limit_items(items))) if items else ()
    return ("\n\n".join(paragraphs) + "\n").encode()


def _format_outcome(report: Report) -> str:
    if report.failed:
        return "could not check everything"
    return "failed" if report.is_failing else "passed"


def _format_finding(finding: Finding) -> str:
    position = _format_position(finding.location.path, finding.location.line)
    return f"{position} **{finding.rule}**: {_escape_text(finding.message)}"


def _format_improvement(improvement: Improvement) -> str:
    outcome = "fixed" if improvement.is_resolved else "improved"
    entity = f" in {_format_code(improvement.entity)}" if improvement.entity else ""
    changes = ", ".join(map(str, improvement.changes)) or "the code was removed"
    subject = f"**{_escape_text(improvement.rule)}**{entity}"
    return f"{_format_position(improvement.path)} {outcome} {subject}: {_escape_text(changes)}"


def _format_notice(notice: Notice) -> str:
    return f"{_format_position(notice.path, notice.line)} {_escape_text(notice.message)}"


def _limit_items(items: Sequence[str]) -> Iterator[str]:
    size = 0
    for index, item in enumerate(items):
        size += len(item.encode()) + 3
        if index == _MAX_ITEM_COUNT or size > _MAX_SECTION_BYTES:
            yield f"- and {len(items) - index:,} more"
            return
        yield f"- {item}"


def _format_position(path: str, line: int | None = None) -> str:
    return _format_code(format_repository_path(path) + (f":{line}" if line else ""))


def _format_code(text: str) -> str:
    """Return a code span whose delimiter is longer than any run of backticks in `text`."""
    delimiter = "`" * (1 + max(map(len, re.findall("`*", text))))
    padding = " " * ("`" in text)
    return f"{delimiter}{padding}{escape_control_characters(text)}{padding}{delimiter}"


def _escape_text(text: str) -> str:
    return escape_markdown(escape_control_characters(text))
