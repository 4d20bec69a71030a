"""Commands that are run first in a new window, before any source file activates the extension."""

import pytest
from playwright.sync_api import expect

from support import write_files

pytestmark = [pytest.mark.vscode, pytest.mark.usefixtures("source_file")]


def test_check_workspace_starts_the_server(open_window):
    window = open_window()
    window.run_command("smellgauge: Check the whole workspace")
    window.press_keys("Control+Shift+M")
    expect(window.problems).to_contain_text("long-parameter-list")
    window.run_command("smellgauge: Show findings of open files only")
    expect(window.problems).to_contain_text("No problems")
    assert window.list_alerts() == []


def test_refresh_model_starts_the_server(open_window):
    window = open_window()
    window.run_command("smellgauge: Refresh model from this repository")
    window.wait_until(lambda: window.find_processes("model_export"))
    expect(window.get_notification("Refreshing the model of project")).to_be_visible()


def test_whole_workspace_mode_survives_a_restart_and_a_reload(open_window):
    window = open_window()
    count_item = window.page.locator('[id="smellgauge.smellgauge.workspace"]')
    window.run_command("smellgauge: Check the whole workspace")
    expect(count_item).to_contain_text("workspace: 1 finding")
    (server,) = window.find_processes()
    window.run_command("smellgauge: Restart the server")
    window.wait_until(lambda: server not in window.find_processes())
    window.expect_running()
    expect(count_item).to_contain_text("workspace: 1 finding")
    with window.page.expect_navigation():
        window.run_command("Developer: Reload Window")
    expect(count_item).to_contain_text("workspace: 1 finding")
    window.run_command("smellgauge: Show findings of open files only")
    expect(count_item).to_be_hidden()


def test_the_mcp_server_is_registered_and_starts(open_window, project):
    write_files(project, {".vscode/settings.json": '{"chat.disableAIFeatures": false}'})
    window = open_window()
    window.run_command("MCP: List Servers")
    entries = window.page.locator(".quick-input-widget .monaco-list-row")
    entries.filter(has_text="smellgauge").first.click()
    entries.filter(has_text="Start Server").click()
    window.wait_until(lambda: window.find_processes("mcp"))
    assert window.find_processes("mcp")[0].cmdline()[-2:] == ["mcp", str(project)]
