"""Setting up the bundled server. These tests download its dependencies."""

import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from support import write_files
from vscode.samples import build_search_path, write_script

pytestmark = pytest.mark.vscode


def test_new_user_in_untrusted_workspace_gets_a_squiggle(open_window, project, source_file):
    """Only the machine's default Python is available: the workspace's programs must not run."""
    for name in ("smellgauge", "uv", "python", "python3", "python3.14", "git"):
        write_script(project / "bin" / name, f"echo {name} >>{project}/executed")
    settings = {"smellgauge.path": str(project / "bin/smellgauge")}
    write_files(project, {".vscode/settings.json": json.dumps(settings)})
    window = open_window(
        source_file,
        server_path="",
        environment=build_search_path(project / "bin"),
        is_trusted=False,
    )
    window.expect_not_running("No server was found")
    window.accept_set_up()
    expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")
    assert window.list_alerts() == []
    assert not (project / "executed").exists()


def test_installation_survives_repeated_set_up_until_wheel_changes(
    open_window, source_file, tmp_path
):
    window = open_window(
        source_file, server_path="", environment=build_search_path(tmp_path / "bin")
    )
    window.accept_set_up()
    (server,) = window.find_processes()

    uv = write_script(tmp_path / "bin/uv", '[ "$1" != pip ] || sleep 600')
    window.run_command("smellgauge: Set up the bundled server")
    window.wait_until(lambda: window.find_processes("sleep"))
    (sleep_process,) = window.find_processes("sleep")
    window.click_button("Cancel")
    expect(window.get_notification("Setting up smellgauge")).to_have_count(0)
    assert not sleep_process.is_running() or sleep_process.status() == "zombie"
    assert window.list_alerts() == []

    write_script(uv, '[ "$1" != pip ] || { echo raw error; exit 1; }')
    window.run_command("smellgauge: Set up the bundled server")
    expect(window.get_notification("dependencies could not be installed")).to_be_visible()
    assert window.find_processes() == [server]
    window.expect_healthy_status()

    window.run_command("smellgauge: Restart the server")
    window.wait_until(lambda: window.find_processes() not in ([], [server]))
    window.expect_healthy_status()

    window.run_command("smellgauge: Refresh model from this repository")
    expect(window.page.get_by_role("dialog").get_by_text("Training needs PyTorch")).to_be_visible()
    window.press_keys("Escape")

    uv.unlink()
    (wheel,) = (window.code_server.directory / "extensions").rglob("*.whl")
    with ZipFile(wheel, "a") as archive:
        archive.writestr("smellgauge/updated.txt", "")
    window.page.reload()
    expect(window.get_notification("extension was updated")).to_be_visible()
    window.accept_set_up()
    assert len(list(window.code_server.directory.glob("data/**/smellgauge/updated.txt"))) == 1
