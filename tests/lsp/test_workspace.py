"""Whole-workspace mode, hotspots, and a workspace folder below the project's root."""

from smellgauge.lsp.code_actions import DISAGREE
from smellgauge.lsp.watching import create_root_watcher
from support import run_cli, write_files
from support.code import make_long_function, make_wide_function
from support.editor import start_editor
from support.history import commit_all


async def test_a_closed_file_has_quick_fixes_and_the_status_has_the_count(project):
    write_files(project, {"a.py": make_wide_function(), "b.py": make_long_function()})
    uri = (project / "a.py").as_uri()
    async with start_editor(project, statusNotifications=True) as editor:
        assert await editor.list_action_titles(uri) == []
        await editor.execute_command("smellgauge.checkWorkspace")
        assert "Suppress long-parameter-list here" in await editor.list_action_titles(uri)
        await editor.execute_command(DISAGREE, uri, "long-parameter-list", "wide", 1)
        await editor.wait_until_codes(uri, [])
        await editor.execute_command("smellgauge.clearWorkspace")
    keys = "wholeWorkspace", "workspaceFindingCount"
    values = [status[key] for status in editor.statuses for key in keys if key in status]
    assert list(map(str, values)) == ["True", "2", "1", "False"]


async def test_hotspots_are_ranked_and_include_baselined_findings(project):
    files = {"wide.py": make_wide_function(), "a b/long.py": "x = 1\n" + make_long_function("load")}
    write_files(project, files)
    run_cli("baseline")
    commit_all(project)
    async with start_editor(project) as editor:
        result = await editor.execute_command("smellgauge.listHotspots")
    worst, other = result["hotspots"]
    assert (result["totalCount"], result["errors"], other["name"]) == (2, [], "wide")
    expected_location = (project / "a b/long.py").as_uri(), 1, 4
    assert (worst["uri"], worst["line"], worst["character"]) == expected_location
    assert [finding["title"] for finding in worst["findings"]] == ["Long Method"]
    assert worst["reason"].endswith("to the file in a year")


async def test_the_root_above_the_workspace_folder_is_watched(project):
    write_files(project, {"smellgauge.toml": "", "src/a.py": make_long_function()})
    async with start_editor(project / "src", "visual-studio-code") as editor:
        uri = editor.open_document(project / "src/a.py")
        await editor.wait_until_codes(uri, ["long-method"])
        write_files(project, {"smellgauge.toml": 'ignore = ["long-method"]'})
        editor.report_change(project / "smellgauge.toml")
        await editor.wait_until_codes(uri, [])
    patterns = [
        entry.register_options["watchers"][0]["globPattern"] for entry in editor.registrations
    ]
    assert patterns == ["**/*", f"{project}/**/*"]


def test_a_root_watcher_treats_the_root_as_text(tmp_path):
    root = tmp_path / "a[1]"
    relative = create_root_watcher(root, supports_relative_patterns=True).glob_pattern
    absolute = create_root_watcher(root, supports_relative_patterns=False).glob_pattern
    assert (relative.base_uri, absolute) == (root.as_uri(), f"{tmp_path}/a[[]1]/**/*")
