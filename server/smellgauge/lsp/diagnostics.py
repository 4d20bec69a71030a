"""Converts findings to LSP diagnostics."""

from collections.abc import Iterable
from pathlib import Path

from lsprotocol import types
from msgspec.structs import replace

from smellgauge.core.findings import Finding
from smellgauge.core.locations import RelatedLocation
from smellgauge.lsp.document import SOURCE, Document
from smellgauge.lsp.document_analysis import DocumentAnalysis
from smellgauge.lsp.suppression_diagnostics import iter_suppression_diagnostics

_SEVERITIES = {
    "info": types.DiagnosticSeverity.Information,
    "warning": types.DiagnosticSeverity.Warning,
    "error": types.DiagnosticSeverity.Error,
}


def create_diagnostics(analysis: DocumentAnalysis) -> list[types.Diagnostic]:
    findings = analysis.checked.findings if analysis.checked else []
    findings.sort(key=lambda finding: (finding.location, finding.rule))
    diagnostics = [convert_finding(finding, analysis.document) for finding in findings]
    if analysis.checked and analysis.checked.facts.suppressions:
        diagnostics += iter_suppression_diagnostics(analysis.checked, analysis.document)
    if analysis.failure:  # an empty list would read as "clean"
        start, severity = types.Position(0, 0), types.DiagnosticSeverity.Information
        message = f"Not analysed: {analysis.failure}"
        diagnostics.append(
            types.Diagnostic(types.Range(start, start), message, severity, source=SOURCE)
        )
    return diagnostics


def remap_stale_diagnostics(stale: DocumentAnalysis, current: Document) -> list[types.Diagnostic]:
    """Move the findings of an earlier text to where their names are in `current`."""
    old, new = stale.document.lines, current.lines
    differing = (
        index for index, pair in enumerate(zip(old, new, strict=False)) if len(set(pair)) > 1
    )
    common_prefix_length = next(differing, min(len(old), len(new)))
    diagnostics = []
    for finding in stale.checked.findings if stale.checked else ():
        line = finding.location.line
        prefix, shifted = (
            old[line - 1][: finding.location.end_column - 1],
            line + len(new) - len(old),
        )
        guesses = (line, shifted) if line <= common_prefix_length else (shifted, line)
        matches = (n for n in guesses if 0 < n <= len(new) and new[n - 1].startswith(prefix))
        if new_line := next(matches, None):
            moved = replace(finding, location=replace(finding.location, line=new_line), related=())
            diagnostics.append(convert_finding(moved, current))
    return diagnostics


def convert_finding(finding: Finding, document: Document) -> types.Diagnostic:
    location = finding.location
    return types.Diagnostic(
        range=document.get_range(location.line, location.column, location.end_column),
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=SOURCE,
        related_information=list(_convert_related(finding.related, document)) or None,
    )


def _convert_related(
    related: Iterable[RelatedLocation], document: Document
) -> Iterable[types.DiagnosticRelatedInformation]:
    for line, end_line, message, path in related:
        if path:
            lines = types.Range(types.Position(line - 1, 0), types.Position(end_line, 0))
            location = types.Location(Path(path).as_uri(), lines)
        else:
            location = types.Location(document.uri, document.get_line_range(line, end_line))
        yield types.DiagnosticRelatedInformation(location, message)
