"""The hover, the status, suppression diagnostics, and the commands that disable or explain."""

import asyncio

from lsprotocol import types

from smellgauge.lsp.code_actions import EXPLAIN, SWITCH_OFF
from support import get_flagged, run_cli, write_files
from support.code import make_complex_function, make_long_function, make_wide_function
from support.editor import TIMEOUT_SECONDS, get_codes, start_editor


async def test_the_hover_leads_with_the_problem_and_says_why_a_finding_is_hidden(project):
    write_files(project, {"old.py": make_long_function()})
    run_cli("baseline")
    suppressed = make_long_function(comment="  # smellgauge: ignore[long-method]", step="print")
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "new.py", make_wide_function())
        (diagnostic,) = (await editor.wait_for_diagnostics(uri, get_codes)).diagnostics
        hover = await editor.request_hover(uri, 0, 5)
        problem, next_step, reading, *_ = hover.split("\n\n")
        assert problem.startswith("**Long Parameter List.**")
        assert next_step.startswith("**Next step.**")
        assert reading.startswith("- long-parameter-list: 15 ")
        assert diagnostic.message.partition(". ")[0] not in hover

        uri = editor.open_document(project / "old.py")
        assert (await editor.request_hover(uri, 0, 5)).startswith(
            "**Long Method.** In the baseline"
        )
        uri = editor.open_document(project / "suppressed.py", suppressed)
        assert (await editor.request_hover(uri, 0, 5)).startswith("**Long Method.** Suppressed")


async def test_mistyped_and_unused_suppressions_have_diagnostics(project):
    source = (
        "def first(): pass  # smellgauge: ignore[long-methd]\n"
        "def second(): pass  # smellgauge: ignore[long-method]\n"
    ) + make_long_function(comment="  # smellgauge: ignore[long-method]")
    write_files(project, {"a.py": source})
    expected_codes = ["invalid-suppression", "unused-suppression"]
    async with start_editor(project) as editor:
        await editor.execute_command("smellgauge.checkWorkspace")
        await editor.wait_until_codes((project / "a.py").as_uri(), expected_codes)
        uri = editor.open_document(project / "a.py")
        invalid, unused = (await editor.wait_until_codes(uri, expected_codes)).diagnostics
    assert "long-method" in invalid.message
    assert (invalid.range.start, unused.range.start) == (
        types.Position(0, 21),
        types.Position(1, 22),
    )


async def test_switching_a_rule_off_uncovers_no_weaker_rule(project):
    methods = (make_complex_function(f"method{number}", 8) for number in range(60))
    body = "".join(methods).replace("(x)", "(self, x)").splitlines(keepends=True)
    accessors = (
        f"    def get{n}(self, y):\n        return self.f{n} + y.a{n}\n" for n in range(20)
    )
    source = "class Big:\n" + "".join(f"    {line}" for line in body) + "".join(accessors)
    settings = 'select = ["god-class", "large-class"]\nthresholds = "fixed"'
    write_files(project, {"a.py": source, "smellgauge.toml": settings})
    async with start_editor(project) as editor:
        uri = editor.open_document(project / "a.py")
        await editor.wait_until_codes(uri, ["god-class"])
        title = "Switch god-class and large-class off for this file, in the settings"
        assert title in await editor.list_action_titles(uri)
        await editor.execute_command(SWITCH_OFF, uri, "god-class")
        await editor.wait_until_codes(uri, [])
    assert get_flagged() == []


async def test_explain_returns_markdown_to_an_editor_that_renders_it(project):
    async with start_editor(project, editorCommands=True) as editor:
        uri = editor.open_document(project / "a.py", make_wide_function())
        assert (await editor.execute_command(EXPLAIN, uri, "god-class")).startswith("## god-class")
        assert editor.client.shown_documents == []


async def test_the_status_names_the_detector_only_where_it_applies(project):
    write_files(project, {"smellgauge.toml": 'detector = "ensemble"'})
    async with start_editor(project, statusNotifications=True) as editor:
        for name in ("a.py", "a.go"):
            await editor.wait_for_codes(editor.open_document(project / name, ""))
    detectors = {
        status["uri"][-2:]: status["detector"] for status in editor.statuses if "uri" in status
    }
    assert detectors == {"py": "ensemble", "go": None}


async def test_toggling_the_code_lens_requests_a_refresh(project):
    async with start_editor(project, "visual-studio-code") as editor:
        editor.client.set_configuration({"codeLens": True}, section="smellgauge")
        editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
        assert await asyncio.wait_for(editor.code_lens_refreshed.wait(), TIMEOUT_SECONDS)
