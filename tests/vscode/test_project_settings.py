"""Errors in smellgauge.toml, and the quick fix that edits it."""

import json
import re
import tomllib

import pytest
from playwright.sync_api import expect

from support import write_files
from vscode.samples import SOURCE_WITH_ONE_FINDING

pytestmark = pytest.mark.vscode

SETTINGS_WITH_TYPO = "exclud = []"
VALID_SETTINGS = "exclude = []"


def expect_configuration_error(window):
    expect(window.status_item).to_contain_text("configuration error")
    expect(window.status_item).to_have_class(re.compile("warning-kind"))
    expect(window.problems).to_contain_text("smellgauge.toml")
    expect(window.problems).to_contain_text("exclud")


def test_same_typo_is_reported_twice(open_window, project, source_file):
    write_files(project, {"smellgauge.toml": VALID_SETTINGS, "notes.txt": ""})
    window = open_window(source_file)
    window.expect_healthy_status()
    window.press_keys("Control+Shift+M")
    window.open_file("smellgauge.toml")
    for _ in range(2):
        window.replace_text(SETTINGS_WITH_TYPO)
        window.press_keys("Control+s")
        window.run_command("smellgauge: Check the whole workspace")
        expect_configuration_error(window)
        window.open_file("notes.txt")
        expect_configuration_error(window)
        window.save_screenshot("configuration-error")

        window.open_file("smellgauge.toml")
        window.replace_text(VALID_SETTINGS)
        window.press_keys("Control+s")
        expect(window.status_item).not_to_have_class(re.compile("warning-kind"))
        expect(window.problems).not_to_contain_text("smellgauge.toml")
        expect(window.problems).to_contain_text("long-parameter-list")


def test_broken_workspace_folder_keeps_findings_of_another(open_window, tmp_path):
    files = {
        "broken/smellgauge.toml": SETTINGS_WITH_TYPO,
        "broken/empty.py": "",
        "valid/smellgauge.toml": VALID_SETTINGS,
        "valid/shipping.py": SOURCE_WITH_ONE_FINDING,
        "both.code-workspace": json.dumps({"folders": [{"path": "broken"}, {"path": "valid"}]}),
    }
    write_files(tmp_path, files)
    window = open_window(workspace=tmp_path / "both.code-workspace")
    window.run_command("smellgauge: Check the whole workspace")
    window.press_keys("Control+Shift+M")
    expect_configuration_error(window)
    expect(window.problems).to_contain_text("long-parameter-list")


@pytest.mark.parametrize(
    ("name", "saved_text"), [("smellgauge.toml", ""), ("pyproject.toml", "[tool.smellgauge]\n")]
)
def test_switching_rule_off_keeps_unsaved_settings(
    open_window, project, source_file, name, saved_text
):
    write_files(project, {name: saved_text})
    window = open_window(source_file)
    expect(window.squiggles).to_have_count(1)
    window.open_file(name)
    window.press_keys("Control+End")
    window.page.keyboard.insert_text("# unsaved edit")
    window.open_file(source_file.name)
    expect(window.squiggles).to_have_count(1)
    window.apply_quick_fix(re.compile("long-parameter-list.* for this file"))

    window.open_file(name)
    expect(window.editor_text).to_contain_text("long-parameter-list")
    window.press_keys("Control+s")
    window.wait_until(lambda: "# unsaved edit" in (project / name).read_text())
    document = tomllib.loads((project / name).read_text())
    settings = document["tool"]["smellgauge"] if name == "pyproject.toml" else document
    assert settings["overrides"] == [{"paths": ["/shipping.py"], "ignore": ["long-parameter-list"]}]
    assert window.list_alerts() == []


def test_settings_above_the_workspace_folder_are_watched(open_window, project):
    write_files(project, {"smellgauge.toml": "", "src/shipping.py": SOURCE_WITH_ONE_FINDING})
    window = open_window(project / "src/shipping.py", workspace=project / "src")
    expect(window.squiggles).to_have_count(1)
    settings = 'ignore = ["long-parameter-list"]\ndetector = "ensemble"'
    write_files(project, {"smellgauge.toml": settings})
    expect(window.squiggles).to_have_count(0)
    expect(window.status_item).to_contain_text("learned + ensemble")
