import asyncio

import pytest
from lsprotocol import types

from smellgauge.lsp.code_actions import EXPLAIN, SWITCH_OFF
from support import run_cli, write_files
from support.code import make_hierarchy, make_large_class, make_long_function, make_wide_function
from support.editor import get_codes, start_editor

START = types.Range(types.Position(0, 0), types.Position(0, 0))


def identify_document(uri):
    return types.TextDocumentIdentifier(uri)


async def request_actions(editor, uri):
    request = types.CodeActionParams(identify_document(uri), START, types.CodeActionContext([]))
    return {
        action.title.split()[0]: action
        for action in await editor.client.text_document_code_action_async(request)
    }


async def test_typing_is_debounced_and_never_stale(project):
    async with start_editor(project, typingDelay=150) as editor:
        uri = editor.open_document(project / "a.py", "")
        assert await editor.wait_for_codes(uri) == []
        for lines in range(100, 120):
            editor.change_text(uri, make_long_function(lines=lines))
        published = await editor.wait_for_diagnostics(uri)
        assert (
            published.version,
            "118 effective statements" in published.diagnostics[0].message,
        ) == (
            20,
            True,
        )


async def test_typing_can_be_left_alone(project):
    async with start_editor(project, whileTyping=False, typingDelay=0) as editor:
        uri = editor.open_document(project / "a.py", "")
        assert await editor.wait_for_codes(uri) == []
        await asyncio.sleep(0.5)
        editor.change_text(uri, make_long_function())
        await asyncio.sleep(0.5)
        assert editor.published[uri].empty()


@pytest.mark.parametrize(
    ("name", "good", "broken"),
    [
        ("a.py", "x = 1\n" + make_long_function(), "x = call(\n\n" + make_long_function()),
        (
            "A.java",
            "class A { void a() {}\nvoid f() {\n" + "g();\n" * 120 + "}}",
            "class A { void a() { if (x) {\n\nvoid f() {\n" + "g();\n" * 120 + "}}",
        ),
    ],
    ids=["python", "java"],
)
async def test_findings_stay_put_through_half_typed_code(project, name, good, broken):
    async with start_editor(project, typingDelay=0) as editor:
        uri = editor.open_document(project / name, good)
        (before,) = (await editor.wait_for_diagnostics(uri)).diagnostics
        editor.change_text(uri, broken)
        (held,) = (
            await editor.wait_for_diagnostics(uri, lambda params: params.version == 1)
        ).diagnostics
        assert (held.message, held.range.start.line) == (
            before.message,
            before.range.start.line + 1,
        )


async def test_hover_and_code_lens(project):
    async with start_editor(project, codeLens=True) as editor:
        uri = editor.open_document(
            project / "a.py", make_long_function("a_b_c") + "def calm(): pass\n"
        )

        def request_hover(line, character):
            request = types.HoverParams(identify_document(uri), types.Position(line, character))
            return editor.client.text_document_hover_async(request)

        smelly, clean = (
            (await request_hover(0, 5)).contents.value,
            (await request_hover(120, 5)).contents.value,
        )
        assert all(phrase in smelly for phrase in ("Next step", "Extract", "Fix risk: "))
        assert "- long-method: 1 effective statement (limit " in clean
        assert await request_hover(3, 5) is None
        lenses = await editor.client.text_document_code_lens_async(
            types.CodeLensParams(identify_document(uri))
        )
        assert lenses[0].command.title == "lines 120, cyclomatic 1, cognitive 0, nesting 0"


async def test_related_locations_show_the_cause(project):
    write_files(
        project,
        {"smellgauge.toml": "limits = { deep-nesting = 2, complex-method = 3, long-method = 12 }"},
    )
    source = """def f(rows, path):
    total = 0
    for row in rows:
        if row:
            if row.ok:
                total += 1
    if not total:
        return 0
    name = path.name
    name = name.strip()
    name = name.lower()
    name = name.title()
    title = name * 2
    return title, rows, total
"""
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py", source + make_large_class(fields=4))
        causes = {
            diagnostic.code: [
                (r.location.range.start.line + 1, r.message)
                for r in diagnostic.related_information or ()
            ]
            for diagnostic in (await editor.wait_for_diagnostics(uri)).diagnostics
        }
    assert causes["complex-method"][0] == (3, "Holds 3 of the 4 decisions")
    assert (5, "The deepest nest: 3 levels") in causes["complex-method"]
    groups = causes.get("god-class") or causes["large-class"]
    assert [(line, message[-5:]) for line, message in groups] == [
        (16 + 2 * n, f"`_f{n}`") for n in range(4)
    ]


@pytest.mark.parametrize(
    "settings", [{}, {"pyproject.toml": "[tool.smellgauge]\n[tool.other]\na = 1"}]
)
async def test_quick_fixes(project, settings):
    path = project / "a [1].py"
    write_files(
        project, {path.name: make_long_function(), "b.py": make_long_function(), **settings}
    )
    async with start_editor(project, "neovim") as editor:
        uri = editor.open_document(path)
        offered = await request_actions(editor, uri)
        (edit,) = offered["Suppress"].edit.changes[uri]
        assert edit.range.start == types.Position(0, 14)
        editor.save_document(path, make_long_function(comment=edit.new_text))
        await editor.wait_until_codes(uri, [])
        editor.save_document(path, make_long_function())
        await editor.wait_until_codes(uri, ["long-method"])
        for title, command in (("Explain", EXPLAIN), ("Switch", SWITCH_OFF)):
            assert command in str(offered[title].command)  # which this client reads as text
            await editor.execute_command(command, uri, "long-method")
        await editor.wait_until_codes(uri, [])
        assert editor.client.shown_documents[0].uri.endswith("long-method.md")
    assert [
        finding["path"] for finding in run_cli("check", "--format", "json").json["findings"]
    ] == ["b.py"]


async def test_the_index_follows_other_files_and_settings(project):
    write_files(
        project, {"base.py": make_hierarchy(9), "smellgauge.toml": 'select = ["deep-hierarchy"]'}
    )
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py", "from base import C9\nclass Leaf(C9): pass\n")
        await editor.wait_until_codes(uri, ["deep-hierarchy"])
        (project / "base.py").rename(project / "moved.py")
        editor.report_change(project / ".git/HEAD")
        await editor.wait_until_codes(uri, [])
        write_files(project, {"base.py": "from moved import *"})
        editor.report_change(project / "base.py")
        await editor.wait_until_codes(uri, ["deep-hierarchy"])
        write_files(project, {"smellgauge.toml": "limits.deep-hierarchy = 20"})
        editor.report_change(project / "smellgauge.toml")
        await editor.wait_until_codes(uri, [])


async def test_the_whole_workspace_on_request(project):
    write_files(project, {"a.py": make_long_function(), "b.py": make_wide_function(parameters=1)})
    uri = (project / "a.py").as_uri()
    async with start_editor(project) as editor:
        assert await editor.execute_command("smellgauge.checkWorkspace") == 1
        await editor.wait_until_codes(uri, ["long-method"])
        write_files(project, {"a.py": ""})
        editor.report_change(project / "a.py")
        await editor.wait_until_codes(uri, [])


async def test_the_editor_honours_the_baseline_through_a_move(project):
    write_files(project, {"a.py": make_long_function()})
    run_cli("baseline")
    path = (project / "a.py").rename(project / "b.py")
    async with start_editor(project) as editor:
        uri = editor.open_document(path)
        assert await editor.wait_for_codes(uri) == []
        editor.save_document(path, make_long_function(lines=160))
        published = await editor.wait_for_diagnostics(uri, get_codes)
        assert "119 to 159 (+40)" in published.diagnostics[0].message
