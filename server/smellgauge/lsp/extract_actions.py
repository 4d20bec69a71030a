"""Extract Function as a quick fix for a finding, and as a refactoring of a selection."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types

from smellgauge.analysis.extraction import Extraction, ExtractionPlanner
from smellgauge.core.errors import RefusalError, SmellgaugeError
from smellgauge.core.findings import EntityFindings
from smellgauge.lsp.code_actions import SELECT_RANGE, ActionRequest
from smellgauge.lsp.diagnostics import convert_finding
from smellgauge.lsp.document import Document
from smellgauge.lsp.document_analysis import DocumentAnalysis
from smellgauge.refactoring.description import describe_changes, describe_interface

# The VS Code extension implements these.
_RENAME, _EXTRACT = "smellgauge.renameExtracted", "smellgauge.extractRange"


def iter_extraction_fixes(
    analysis: DocumentAnalysis, reported: EntityFindings, request: ActionRequest
) -> Iterator[types.CodeAction]:
    line = reported.entity.line
    if line not in analysis.proposals:
        analysis.proposals[line] = None
        with suppress(SmellgaugeError):
            analysis.proposals[line] = _create_planner(analysis).propose_extraction(line)
    if (extraction := analysis.proposals[line]) and extraction.function.line == line:
        action = _create_action(extraction, analysis.document, request)
        action.kind = types.CodeActionKind.QuickFix
        action.diagnostics = [convert_finding(f, analysis.document) for f in reported.findings]
        yield action


def iter_selection_actions(
    analysis: DocumentAnalysis, request: ActionRequest
) -> Iterator[types.CodeAction]:
    """A refusal becomes a disabled action, for a client that shows its reason."""
    try:
        lines = _get_selected_lines(analysis.document, request.range)
        action = _create_action(
            _create_planner(analysis).extract_lines(*lines), analysis.document, request
        )
    except SmellgaugeError as error:
        if not request.supports_disabled:
            return
        reason = types.CodeActionDisabled(f"Cannot extract: {error}")
        action = types.CodeAction("Extract into a function (smellgauge)", disabled=reason)
    action.kind = types.CodeActionKind.RefactorExtract
    yield action


def _create_planner(analysis: DocumentAnalysis) -> ExtractionPlanner:
    document = analysis.document
    if analysis.failure or not document.language or document.encodable_text != document.text:
        raise RefusalError(analysis.failure or "the document is not valid Unicode")
    return ExtractionPlanner("\n".join(document.lines), document.language, analysis.checked)


def _get_selected_lines(document: Document, selection: types.Range) -> tuple[int, int]:
    """The selection may leave out indentation and a trailing comment, but no code."""
    start, end = selection.start, selection.end
    line, end_line = start.line + 1, min(end.line + bool(end.character), len(document.lines))
    if line > end_line:
        raise RefusalError("the selection is empty")
    before, after = document.split_line(start)
    if before.strip() and _is_blank(after) and line < end_line:
        line, before = line + 1, ""
    selected, rest = document.split_line(end)
    if end.character and not selected.strip() and line < end_line:
        end_line, rest = end_line - 1, ""
    if before.strip() or (end.character and not _is_blank(rest)):
        raise RefusalError("select whole statements")
    return line, end_line


def _is_blank(text: str) -> bool:
    return not text.partition("#")[0].strip()


def _create_action(
    extraction: Extraction, document: Document, request: ActionRequest
) -> types.CodeAction:
    proposal, rewrite = extraction.proposal, extraction.rewrite
    target = f"`{rewrite.name}`" if rewrite else f"a function that {describe_interface(proposal)}"
    title = f"Extract lines {proposal.line}-{proposal.end_line} into {target}".replace("`", "")
    if changes := describe_changes(proposal):
        title += f", leaving {changes}"
    if rewrite is None:
        lines = document.get_line_range(proposal.line, proposal.end_line)
        name = _EXTRACT if request.has_editor_commands else SELECT_RANGE
        return types.CodeAction(
            title, command=types.Command(title, name, None, [document.uri, lines])
        )
    edit = types.WorkspaceEdit({document.uri: list(map(document.convert_edit, rewrite.edits))})
    rename = types.Command("Rename", _RENAME, arguments=[document.uri, rewrite.name])
    return types.CodeAction(
        title, edit=edit, command=rename if request.has_editor_commands else None
    )
