"""Finding, replacing and restarting the server."""

import json
import sys

import pytest
from playwright.sync_api import expect

from support import SMELLGAUGE, write_files
from vscode.samples import build_python_extension, build_search_path, write_script

pytestmark = pytest.mark.vscode


def write_workspace_settings(project, **settings):
    prefixed = {f"smellgauge.{name}": value for name, value in settings.items()}
    write_files(project, {".vscode/settings.json": json.dumps(prefixed)})


def test_path_of_a_non_server_gives_the_reason(open_window, project, source_file, tmp_path):
    exiting_server = write_script(tmp_path / "exits", '[ "$1" = --version ] && echo smellgauge 1.0')
    reason_by_path = {
        sys.executable: '--version" printed "Python 3',
        str(tmp_path): "is a directory",
        str(source_file): "is not executable",
        str(tmp_path / "missing"): "does not exist",
        str(write_script(tmp_path / "fails", "echo broken; exit 3")): "failed: broken",
        str(exiting_server): "did not start as a language server",
        7: "7 is not a string",
    }
    write_workspace_settings(project)
    window = open_window(source_file)
    window.expect_healthy_status()
    for path, reason in reason_by_path.items():
        write_workspace_settings(project, path=path)
        window.expect_not_running(reason)
        (alert,) = window.list_alerts()
        assert reason in alert
        window.run_command("Notifications: Clear All Notifications")
    expect(window.squiggles).to_have_count(0)

    write_workspace_settings(project)
    expect(window.squiggles).to_have_count(1)
    window.expect_healthy_status()


def test_switching_between_valid_paths_shows_no_error(open_window, project, source_file, tmp_path):
    write_workspace_settings(project)
    window = open_window(source_file)
    window.expect_healthy_status()
    for path in (write_script(tmp_path / "wrapper", f'exec "{SMELLGAUGE}" "$@"'), SMELLGAUGE):
        (old_server,) = window.find_processes()
        write_workspace_settings(project, path=str(path))
        window.wait_until(lambda old=old_server: window.find_processes() not in ([], [old]))
        window.wait_until(lambda old=old_server: not old.is_running())
        window.expect_healthy_status()
    expect(window.squiggles).to_have_count(1)
    assert window.list_alerts() == []


def test_null_settings_are_the_defaults(open_window, project, source_file, tmp_path):
    write_workspace_settings(project, path=None, whileTyping=None, typingDelay=None, codeLens=None)
    write_script(tmp_path / "bin/smellgauge", f'exec "{SMELLGAUGE}" "$@"')
    window = open_window(source_file, environment=build_search_path(tmp_path / "bin"))
    expect(window.squiggles).to_have_count(1)
    window.replace_text("pass")
    expect(window.squiggles).to_have_count(0)
    assert window.list_alerts() == []


@pytest.mark.parametrize(
    "activate_body",
    ["throw new Error('broken')", "return new Promise(() => {})"],
    ids=["throws", "hangs"],
)
def test_server_starts_if_python_extension_fails(open_window, source_file, tmp_path, activate_body):
    write_script(tmp_path / "bin/smellgauge", f'exec "{SMELLGAUGE}" "$@"')
    window = open_window(
        source_file,
        server_path="",
        environment=build_search_path(tmp_path / "bin"),
        extensions=[build_python_extension(tmp_path, activate_body)],
    )
    expect(window.squiggles).to_have_count(1)
    window.run_command("smellgauge: Show output")
    (log_file,) = window.code_server.directory.rglob("smellgauge.log")
    window.wait_until(lambda: "Ignoring the Python extension" in log_file.read_text())


def test_selected_python_environment_provides_the_server(open_window, source_file, tmp_path):
    environment = json.dumps({"executable": {"uri": {"fsPath": sys.executable}}})
    activate_body = f"""return {{ environments: {{
        getActiveEnvironmentPath: () => ({{}}),
        resolveEnvironment: async () => ({environment}),
        onDidChangeActiveEnvironmentPath: () => ({{ dispose() {{}} }}),
    }} }}"""
    window = open_window(
        source_file, server_path="", extensions=[build_python_extension(tmp_path, activate_body)]
    )
    expect(window.squiggles).to_have_count(1)
    (server,) = window.find_processes()
    assert server.cmdline() == [sys.executable, "-P", "-m", "smellgauge", "serve"]


def test_crashed_server_is_restarted_up_to_a_limit(open_window, source_file):
    window = open_window(source_file)
    for _ in range(5):
        window.wait_until(window.find_processes)
        window.expect_healthy_status()
        (server,) = window.find_processes()
        server.kill()
        window.wait_until(lambda killed=server: not killed.is_running())
    window.expect_not_running("exited 5 times")

    window.run_command("smellgauge: Check the whole workspace")
    window.expect_healthy_status()
