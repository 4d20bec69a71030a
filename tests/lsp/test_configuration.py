"""Invalid settings, edits of the settings, and changes of the workspace."""

import asyncio
import re
import shutil
import subprocess
import sys

import pytest
from lsprotocol import types

from smellgauge.config.rule_reference import escape_markdown
from smellgauge.lsp.code_actions import SWITCH_OFF
from smellgauge.lsp.preferences import Preferences
from support import get_flagged, write_files
from support.code import make_long_function
from support.editor import TIMEOUT_SECONDS, start_editor

LONG = make_long_function()


async def test_a_repeated_typo_is_shown_in_the_settings_file_each_time(project):
    path = project / "smellgauge.toml"
    async with start_editor(project, statusNotifications=True) as editor:
        for text, lines in (("\nignor = []", [1]), ("", []), ("\nignor = []", [1])):
            path.write_text(text)
            editor.report_change(path)
            published = await editor.wait_for_diagnostics(path.as_uri())
            assert [d.range.start.line for d in published.diagnostics] == lines
        await editor.execute_command("smellgauge.checkWorkspace")
        errors = [s["configErrors"] for s in editor.statuses if "configErrors" in s]
        assert (list(map(len, errors)), len(editor.messages)) == ([1, 0, 1], 2)


async def test_broken_settings_hide_no_findings_of_another_project(project):
    write_files(project, {"one/a.py": LONG, "one/smellgauge.toml": "[", "two/b.py": LONG})
    async with start_editor(project) as editor:
        assert await editor.execute_command("smellgauge.checkWorkspace") == 2
        await editor.wait_until_codes((project / "two/b.py").as_uri(), ["long-method"])
        await editor.wait_until_codes((project / "one/smellgauge.toml").as_uri(), [None])


async def test_switching_a_rule_off_edits_an_unsaved_settings_buffer(project):
    write_files(project, {"a.py": LONG, "smellgauge.toml": "# Saved.\n"})
    async with start_editor(project) as editor:
        settings_uri = editor.open_document(project / "smellgauge.toml", "# Unsaved.\n", "toml")
        await editor.execute_command(
            SWITCH_OFF, editor.open_document(project / "a.py"), "long-method"
        )
        [edit] = editor.edits[0].changes[settings_uri]
    assert re.fullmatch(r'# Unsaved\.\s+\[\[overrides]]\npaths = \["/a.py"]\n.*\n', edit.new_text)
    assert (project / "smellgauge.toml").read_text() == "# Saved.\n"


BODY = "  $x = step($x);\n" * 120


@pytest.mark.parametrize(
    ("name", "source", "expected_start"),
    [
        ("a.php", f"<?php function f($x) {{ ?>\n<?php\n{BODY}}}", "<?php /* smellgauge: "),
        (
            "a.c",
            f"/* Doc. */\nint\nf(int x) {{\n{BODY}}}",
            "// smellgauge: ignore[long-method]\n/*",
        ),
        ("a.ts", f"function f(x) {{\n{BODY}}}", "function f(x) {  // smellgauge: "),
    ],
    ids=["php", "c", "typescript"],
)
async def test_the_suppression_fix_inserts_a_comment(project, name, source, expected_start):
    async with start_editor(project) as editor:
        uri = editor.open_document(project / name, source)
        [diagnostic] = (await editor.wait_for_diagnostics(uri)).diagnostics
        identifier, context = types.TextDocumentIdentifier(uri), types.CodeActionContext([])
        params = types.CodeActionParams(identifier, diagnostic.range, context)
        [edit] = (await editor.client.text_document_code_action_async(params))[0].edit.changes[uri]
    lines, start = source.splitlines(keepends=True), edit.range.start
    offset = len("".join(lines[: start.line])) + start.character
    write_files(project, {name: (fixed := source[:offset] + edit.new_text + source[offset:])})
    assert (fixed.startswith(expected_start), get_flagged()) == (True, [])


async def test_a_recreated_workspace_is_checked(project):
    async with start_editor(project) as editor:
        await editor.wait_for_codes(editor.open_document("untitled:1", ""))
        shutil.rmtree(project)
        write_files(project, {"b.py": LONG})
        async with asyncio.timeout(TIMEOUT_SECONDS):
            assert await editor.execute_command("smellgauge.checkWorkspace") == 1


async def test_a_mostly_unparsed_file_is_not_shown_as_clean(project):
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py", f"x = call(1,\n{LONG}")
        diagnostics = (await editor.wait_for_diagnostics(uri)).diagnostics
        assert diagnostics[-1].message.startswith("Not analysed: syntax errors")


@pytest.mark.parametrize(
    "values", [None, {"smellgauge": None}, {"typingDelay": None, "path": None}]
)
def test_null_preferences_are_defaults(values):
    assert Preferences().merge_values(values) == Preferences()


@pytest.mark.parametrize("name", ["`` [a](b) ", "` [a](b) `", "a``` [a](b) ``", "\\` [a](b) `"])
def test_backticks_in_a_name_open_no_link(name):
    code_or_escape = r"\\.|(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)"
    assert "[a](" not in re.sub(code_or_escape, "", escape_markdown(f"function `{name}` has"))


@pytest.mark.parametrize(("platform", "is_loaded"), [("win32", True), ("linux", False)])
def test_windows_imports_numpy_before_reading_stdin(platform, is_loaded):
    script = (
        "import sys; from smellgauge.lsp.launch import preload_native_libraries as preload; "
        f"preload({platform!r}); print('numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == f"{is_loaded}\n"
