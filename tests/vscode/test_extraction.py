"""Extract Function as a quick fix."""

import pytest
from playwright.sync_api import expect

from support import write_files
from support.code import TANGLED_REPORT, TANGLED_TYPESCRIPT

pytestmark = pytest.mark.vscode


def test_quick_fix_cures_a_python_function_and_one_undo_restores_it(open_window, project):
    write_files(project, {"report.py": TANGLED_REPORT})
    path = project / "report.py"
    window = open_window(path)
    expect(window.squiggles).to_have_count(1)
    window.apply_quick_fix("Extract lines")
    expect(window.page.locator(".statusbar")).to_contain_text("type to rename")
    window.press_keys("Control+s")
    window.wait_until(lambda: path.read_text().count("def ") == 2)
    expect(window.squiggles).to_have_count(0)

    window.press_keys("Control+z", "Control+s")
    window.wait_until(lambda: path.read_text() == TANGLED_REPORT)
    window.press_keys("Control+Home")
    expect(window.squiggles).to_have_count(1)

    window.apply_quick_fix("Extract lines")
    expect(window.page.locator(".statusbar")).to_contain_text("2 selections")
    window.page.keyboard.insert_text("renamed")
    window.press_keys("Control+s")
    window.wait_until(lambda: path.read_text().count("renamed(") == 2)


def test_quick_fix_opens_the_extract_action_of_typescript(open_window, project):
    write_files(project, {"report.ts": TANGLED_TYPESCRIPT})
    window = open_window(project / "report.ts")
    expect(window.squiggles).to_have_count(1)
    window.apply_quick_fix("into a function that takes")
    rows = window.page.locator(".action-widget .monaco-list-row")
    expect(rows.filter(has_text="Extract to function in module scope")).to_be_visible()
