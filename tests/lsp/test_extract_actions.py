"""Extract Function over the protocol."""

from lsprotocol import types

from smellgauge.core.locations import TextEdit
from smellgauge.refactoring.drafts import apply_line_edits
from support.code import TANGLED_REPORT
from support.editor import start_editor

SOURCE = "def f(a):\r\n    b = a + 1  # one\r\n    print(b)\r\n    h = lambda: a\r\n    a = 2\r\n"


async def request_actions(editor, uri, start=(0, 0), end=(0, 0), only=None):
    selection = types.Range(types.Position(*start), types.Position(*end))
    context = types.CodeActionContext([], only)
    request = types.CodeActionParams(types.TextDocumentIdentifier(uri), selection, context)
    return await editor.client.text_document_code_action_async(request)


def apply_action(text: str, action: types.CodeAction) -> str:
    [edits] = action.edit.changes.values()
    converted = [
        TextEdit(
            *((p.line + 1, p.character + 1) for p in (edit.range.start, edit.range.end)),
            edit.new_text.replace("\r", ""),
        )
        for edit in edits
    ]
    return apply_line_edits(text, converted)


async def test_quick_fix_cures_the_finding(project):
    async with start_editor(project, typingDelay=0) as editor:
        uri = editor.open_document(project / "a.py", TANGLED_REPORT)
        assert await editor.wait_for_codes(uri) != []
        action, *_ = await request_actions(editor, uri)
        assert (action.kind, action.title[:13]) == ("quickfix", "Extract lines")
        assert action.command is None
        editor.change_text(uri, apply_action(TANGLED_REPORT, action))
        assert await editor.wait_for_codes(uri) == []


async def test_selection_is_extracted_or_refused(project):
    async with start_editor(project, "visual-studio-code") as editor:
        uri = editor.open_document(project / "a.py", SOURCE)
        for start, end in [((1, 0), (2, 0)), ((1, 4), (1, 13)), ((0, 9), (2, 4))]:
            [action] = await request_actions(editor, uri, start, end, ["refactor"])
            assert action.kind == "refactor.extract"
            assert "    b = _compute_b(a)\r\n    print(b)\r\n" in apply_action(SOURCE, action)
        for start, end, reason in [((1, 8), (1, 13), "whole"), ((3, 0), (4, 0), "captures `a`")]:
            [action] = await request_actions(editor, uri, start, end)
            assert (action.edit, reason in action.disabled.reason) == (None, True)
        assert not await request_actions(editor, uri, (1, 0), (2, 0), ["source.fixAll"])
