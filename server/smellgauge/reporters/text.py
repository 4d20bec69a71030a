"""Renders a report as text for people."""

from collections import Counter
from collections.abc import Iterable, Iterator

from smellgauge.analysis.report import Notice, Report
from smellgauge.core.findings import Finding
from smellgauge.system.terminal import create_colorizer, escape_control_characters
from smellgauge.workspace.paths import format_path

_COLORS = {"info": "36", "warning": "33", "error": "31"}
_BOLD, _FAINT, _GREEN = "1", "2", "32"
_EXCERPT_WIDTH = 100


def render_findings(report: Report) -> str:
    lines = [line for finding in report.findings for line in _render_finding(finding, report)]
    colorize = create_colorizer()
    lines += [colorize(_GREEN, escape_control_characters(i)) for i in format_improvements(report)]
    return _render_document(report, lines, format_findings_summary(report))


def render_metrics(report: Report) -> str:
    lines = (
        escape_control_characters(
            f"{format_path(path)}:{entity.line}: {entity.kind} {entity.qualified_name} "
        )
        + " ".join(f"{name}={value}" for name, value in entity.metrics.items())
        for path, entity in report.entities
    )
    summary = _format_summary(report, f"{len(report.entities):,} functions and classes")
    return _render_document(report, lines, summary)


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_notice(notice: Notice) -> str:
    line = f":{notice.line}" if notice.line else ""
    return f"{format_path(notice.path)}{line}: {notice.message}"


def format_position(finding: Finding, path: str) -> str:
    return f"{path}:{finding.location.line}:{finding.location.column}:"


def format_improvements(report: Report) -> Iterator[str]:
    for improvement in sorted(report.improvements, key=lambda i: (i.path, i.entity, i.rule)):
        rule, entity = improvement.rule, improvement.entity
        changes = ", ".join(map(str, improvement.changes)) or "the code was removed"
        outcome = "fixed" if improvement.is_resolved else "improved"
        subject = f"{rule} in `{entity}`" if entity else rule
        yield f"{format_path(improvement.path)}: {outcome}: {subject}: {changes}"
    yield from format_stale_hints(report)


def format_stale_hints(report: Report) -> Iterator[str]:
    for path in report.stale_baselines:
        cause = (
            "lacks findings of changed rules or settings"
            if report.unrecorded
            else "still allows what was fixed"
        )
        yield f"{format_path(path)} {cause}; run `smellgauge baseline --tighten`"


def format_findings_summary(report: Report) -> str:
    count = format_count(len(report.findings), "finding") if report.findings else "No findings"
    is_compared = report.known_count or report.tolerated or report.unrecorded
    return _format_summary(report, f"{count} new or worse" if is_compared else count)


def _render_finding(finding: Finding, report: Report) -> Iterator[str]:
    colorize, color, location = create_colorizer(), _COLORS[finding.severity], finding.location
    position = escape_control_characters(format_position(finding, format_path(location.path)))
    message = escape_control_characters(finding.message)
    yield f"{colorize(_BOLD, position)} {colorize(color, finding.rule)} {message}"
    code = report.source_lines.get((location.path, location.line))
    if code and location.end_column > location.column:
        start, end = location.column - 1, location.end_column - 1
        before, name, after = (
            escape_control_characters(part.replace("\t", " "))
            for part in (code[:start].lstrip()[-_EXCERPT_WIDTH // 2 :], code[start:end], code[end:])
        )
        excerpt = (before + name + after).rstrip()[: _EXCERPT_WIDTH + len(name)]
        yield f"{colorize(_FAINT, f'{location.line:>6} |')} {excerpt}"
        underline = " " * len(before) + colorize(color, "^" * len(name))
        yield f"{colorize(_FAINT, '       |')} {underline}"


def _render_document(report: Report, results: Iterable[str], summary: str) -> str:
    footer = (*map(format_notice, report.iter_notices()), summary)
    return "".join(f"{line}\n" for line in (*results, *map(escape_control_characters, footer)))


def _format_summary(report: Report, result: str) -> str:
    files = format_count(report.analysed_count, "file")
    sentences = [f"{result} in {files}." if report.analysed_count else "No files were analysed."]
    if report.known_count:
        sentences.append(f"{report.known_count:,} no worse than before.")
    if report.tolerated:
        sentences.append(f"{len(report.tolerated):,} worse within the tolerance.")
    if report.unrecorded:
        sentences.append(f"{len(report.unrecorded):,} outside the baseline's scope.")
    if report.suppressed:
        sentences.append(f"{len(report.suppressed):,} suppressed.")
    if report.dismissed:
        sentences.append(f'{len(report.dismissed):,} marked "not a smell".')
    if paths := {unparsed.path for unparsed in report.unparsed}:
        sentences.append(f"{format_count(len(paths), 'file')} with syntax errors.")
    if report.skipped:
        sentences.append(f"{len(report.skipped):,} skipped.")
    if reasons := Counter(excluded.reason for excluded in set(report.excluded)):
        counts = ", ".join(f"{count:,} {reason}" for reason, count in sorted(reasons.items()))
        sentences.append(f"Left out: {counts}.")
    return " ".join(sentences)
