"""Turns an analysis into the report of `check`, and decides whether the check fails."""

from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b

from msgspec.structs import replace

from smellgauge.analysis.pipeline import Analysis, CheckedFile
from smellgauge.analysis.report import Notice, Report, UnusedSuppression
from smellgauge.checks.suppressions import iter_invalid_suppressions, iter_unused_suppressions
from smellgauge.config.settings import get_severity, is_failing, select_rules
from smellgauge.core.errors import SmellgaugeError
from smellgauge.core.findings import Finding
from smellgauge.workspace.paths import format_repository_directory, make_encodable
from smellgauge.workspace.project import Project


def require_gate_can_fail(projects: Iterable[Project]) -> None:
    """Reject a `fail-on` level that no enabled rule has."""
    candidates = [(p, settings) for p in projects for settings in p.iter_effective_settings()]
    can_fail = (
        settings.fail_on in ("info", "never") or is_failing(settings, get_severity(settings, rule))
        for project, settings in candidates
        for rule in select_rules(settings, project.rules)
    )
    levels = {settings.fail_on for _, settings in candidates} - {"info", "never"}
    if levels and not any(can_fail):
        raise SmellgaugeError(
            f"`fail-on` is `{(level := min(levels))}`, but no enabled rule has that severity, so "
            f'the check cannot fail. Set one, as in `severity = {{ god-class = "{level}" }}`, or '
            "use `--fail-on never` to report only."
        )


def complete_check_report(analysis: Analysis, *, with_source_lines: bool) -> Report:
    report = analysis.report
    for checked in analysis.files:
        if checked.facts.suppressions:
            _add_suppressions(checked, report)
        report.dismissed += checked.dismissed
        if checked.result.entity_findings:
            _add_findings(checked, report, with_source_lines)
    for project in analysis.projects:
        if project.comparator:
            from smellgauge.analysis.improvements import add_baseline_changes

            add_baseline_changes(project, project.comparator.matcher, analysis)
    report.findings.sort(key=lambda finding: (finding.location, finding.rule))
    return report


def _add_findings(checked: CheckedFile, report: Report, with_source_lines: bool) -> None:
    findings = list(_iter_fingerprinted_findings(checked))
    report.findings += findings
    report.tolerated += checked.tolerated
    report.unrecorded += checked.unrecorded
    listed_count = len(findings) + len(checked.tolerated) + len(checked.unrecorded)
    report.known_count += len(checked.result.findings) - listed_count
    report.is_failing |= any(is_failing(checked.project.settings, f.severity) for f in findings)
    for location in (finding.location for finding in findings if with_source_lines):
        for number in (location.line, location.end_line):
            if number <= len(checked.lines):
                report.source_lines[location.path, number] = checked.lines[number - 1]


def _iter_fingerprinted_findings(checked: CheckedFile) -> Iterator[Finding]:
    """A fingerprint is stable as long as the file and the entity keep their names."""
    reported = {(f.location, f.rule): f for f in checked.findings}
    path, occurrences = make_encodable(checked.file.relative_path), Counter[tuple[str, str]]()
    project_directory = format_repository_directory(checked.project.root) if reported else ""
    for finding in checked.result.findings:
        occurrences[name := (finding.entity, finding.rule)] += 1
        if (finding.location, finding.rule) in reported:
            identity = "\0".join((checked.facts.language, path, *name, str(occurrences[name])))
            yield replace(
                reported[finding.location, finding.rule],
                fingerprint=_hash_identity(identity),
                repository_fingerprint=_hash_identity(make_encodable(project_directory) + identity),
            )


def _hash_identity(identity: str) -> str:
    return blake2b(identity.encode(), digest_size=16).hexdigest()


def _add_suppressions(checked: CheckedFile, report: Report) -> None:
    path, facts, result = checked.file.path, checked.facts, checked.result
    invalid = iter_invalid_suppressions(facts, checked.project.rules)
    report.invalid_suppressions += [Notice(path, line, message) for line, message in invalid]
    enabled = {rule.id for rule in checked.evaluator.rules}
    unused = iter_unused_suppressions(facts, result.used_suppressions, enabled)
    report.unused_suppressions += [UnusedSuppression(path, line, rule) for line, rule in unused]
    report.suppressed += result.suppressed
