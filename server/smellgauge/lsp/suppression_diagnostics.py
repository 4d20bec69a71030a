"""Diagnostics for suppression comments that are mistyped or suppress nothing."""

from collections.abc import Iterator

from lsprotocol import types

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.checks.suppressions import iter_invalid_suppressions, iter_unused_suppressions
from smellgauge.lsp.document import SOURCE, Document


def iter_suppression_diagnostics(
    checked: CheckedFile, document: Document
) -> Iterator[types.Diagnostic]:
    facts, result = checked.facts, checked.result
    invalid = list(iter_invalid_suppressions(facts, checked.project.rules))
    for line, message in invalid:
        severity = types.DiagnosticSeverity.Warning
        yield types.Diagnostic(
            _locate_directive(document, line),
            message,
            severity,
            "invalid-suppression",
            None,
            SOURCE,
        )
    if result.pending:  # a deferred finding may use the suppression
        return
    enabled_ids = {rule.id for rule in checked.evaluator.rules}
    for line, rule_id in iter_unused_suppressions(facts, result.used_suppressions, enabled_ids):
        yield types.Diagnostic(
            _locate_directive(document, line),
            f"Unused suppression of {rule_id or 'all rules'}: there is no such finding here.",
            types.DiagnosticSeverity.Information,
            code="unused-suppression",
            source=SOURCE,
            tags=[types.DiagnosticTag.Unnecessary],
        )


def _locate_directive(document: Document, line: int) -> types.Range:
    text = document.lines[min(line, len(document.lines)) - 1]
    return document.get_range(line, max(text.lower().rfind(SOURCE), 0) + 1, len(text.rstrip()) + 1)
