"""Code actions: extract a function, apply a finding's fix, or disable or explain its rule."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.checks.messages import join_phrases
from smellgauge.core.findings import EntityFindings, Finding
from smellgauge.lsp.commands import list_covered_rules
from smellgauge.lsp.diagnostics import convert_finding
from smellgauge.lsp.document import Document
from smellgauge.lsp.document_analysis import DocumentAnalysis

SWITCH_OFF, EXPLAIN = "smellgauge.switchOffForPath", "smellgauge.explainRule"
AGREE, DISAGREE = "smellgauge.agree", "smellgauge.notASmell"
UNDO_DISMISSAL = "smellgauge.undoNotASmell"
PREVIEW_RULE = "smellgauge.previewRule"  # a command of the editor, which then calls EXPLAIN
SELECT_RANGE = "smellgauge.selectRange"
_MAX_PROPOSAL_LINES = 2


class ActionRequest(NamedTuple):
    range: types.Range
    only: Sequence[str] | None  # the requested kinds
    supports_disabled: bool
    has_editor_commands: bool

    @property
    def lines(self) -> Sequence[int]:
        return range(self.range.start.line + 1, self.range.end.line + 2)

    def includes_kind(self, kind: str) -> bool:
        return not self.only or any(f"{kind}.".startswith(f"{base}.") for base in self.only)


def create_code_actions(
    analysis: DocumentAnalysis, request: ActionRequest
) -> list[types.CodeAction]:
    actions = []
    if analysis.checked and request.includes_kind(types.CodeActionKind.QuickFix.value):
        for reported in analysis.checked.reported:
            actions += _list_quick_fixes(analysis, reported, request)
        actions += _iter_undo_actions(analysis.checked, analysis.document.uri, request)
    is_selection = (
        request.range.start != request.range.end and analysis.document.language == "python"
    )
    if is_selection and request.includes_kind(types.CodeActionKind.RefactorExtract.value):
        from smellgauge.lsp.extract_actions import iter_selection_actions

        actions += iter_selection_actions(analysis, request)
    return actions


def _list_quick_fixes(
    analysis: DocumentAnalysis, reported: EntityFindings, request: ActionRequest
) -> list[types.CodeAction]:
    checked, document, lines = analysis.checked, analysis.document, request.lines
    assert checked
    findings = [finding for finding in reported.findings if finding.location.line in lines]
    actions = [action for f in findings for action in _iter_actions(checked, f, document, request)]
    # A selection of many functions is no request for a proposal for each.
    if findings and reported.entity.kind == "function" and len(lines) <= _MAX_PROPOSAL_LINES:
        from smellgauge.lsp.extract_actions import iter_extraction_fixes

        actions[:0] = iter_extraction_fixes(analysis, reported, request)
    # Actions with an edit precede those that need further steps from the user.
    return sorted(actions, key=lambda action: action.edit is None)


def _iter_actions(
    checked: CheckedFile, finding: Finding, document: Document, request: ActionRequest
) -> Iterator[types.CodeAction]:
    kind, diagnostics = types.CodeActionKind.QuickFix, [convert_finding(finding, document)]
    for fix in finding.fixes:
        edit = types.WorkspaceEdit({document.uri: list(map(document.convert_edit, fix.edits))})
        yield types.CodeAction(fix.title, kind, diagnostics, edit=edit)
    commands = [*_iter_project_commands(checked, finding, document.uri)] if document.path else []
    explain = PREVIEW_RULE if request.has_editor_commands else EXPLAIN
    arguments = [document.uri, finding.rule]
    commands.append(types.Command(f"Explain {finding.rule}", explain, arguments=arguments))
    for command in commands:
        yield types.CodeAction(command.title, kind, diagnostics, command=command)


def _iter_project_commands(
    checked: CheckedFile, finding: Finding, uri: str
) -> Iterator[types.Command]:
    rule = finding.rule
    yield _create_verdict_command(f"Not a smell: this is no {rule}", DISAGREE, finding, uri)
    if finding.probability is not None:
        yield _create_verdict_command(f"Agree: this is a {rule}", AGREE, finding, uri)
    rules = join_phrases(list_covered_rules(checked, rule))
    title = f"Switch {rules} off for this file, in the settings"
    yield types.Command(title, SWITCH_OFF, arguments=[uri, rule])


def _iter_undo_actions(
    checked: CheckedFile, uri: str, request: ActionRequest
) -> Iterator[types.CodeAction]:
    for finding in (f for f in checked.dismissed if f.location.line in request.lines):
        title = f'Undo "Not a smell" for {finding.rule}'
        command = _create_verdict_command(title, UNDO_DISMISSAL, finding, uri)
        yield types.CodeAction(title, types.CodeActionKind.QuickFix, command=command)


def _create_verdict_command(title: str, command: str, finding: Finding, uri: str) -> types.Command:
    arguments = [uri, finding.rule, finding.entity, finding.location.line]
    return types.Command(title, command, arguments=arguments)
