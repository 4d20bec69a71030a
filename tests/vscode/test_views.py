"""The Hotspots view, the walkthrough, the hover and the rule preview."""

import re

import pytest
from playwright.sync_api import expect

from support import write_files
from support.code import make_long_function
from support.history import commit_all

pytestmark = pytest.mark.vscode


def test_the_walkthrough_leads_to_a_hotspot(open_window, project, source_file):
    write_files(project, {"<b>$(bug).py": "\n\n" + make_long_function("load_orders")})
    commit_all(project)
    window = open_window()
    steps = window.page.locator('.getting-started-step[data-step-id*="smellgauge"]')

    def open_walkthrough() -> int:
        # VS Code registers a walkthrough some seconds after the extension's commands.
        window.run_command("smellgauge: Get started")
        window.page.wait_for_timeout(2000)
        return steps.count()

    window.wait_until(open_walkthrough)
    expect(steps).to_have_count(4)
    assert window.find_processes() == []
    steps.nth(1).click()
    window.page.locator(".getting-started-step .monaco-button", has_text="Show hotspots").click()
    rows = window.page.locator(".customview-tree .monaco-list-row[aria-level='1']")
    expect(rows).to_contain_text(["load_orders", "ship"])
    expect(rows.first).to_contain_text("Long Method · <b>$(bug).py:3")
    window.save_screenshot("walkthrough")

    rows.first.click()
    expect(window.page.locator('[id="status.editor.selection"]')).to_have_text("Ln 3, Col 5")
    rows.first.locator(".monaco-tl-twistie").click()
    source_file.write_text("")
    expect(rows).to_have_count(1)
    window.run_command("Preferences: Toggle between Light/Dark Themes")
    expect(window.page.locator(".monaco-workbench.vs-dark")).to_be_visible()


def test_the_hover_the_preview_and_not_a_smell(open_window, project, source_file):
    write_files(project, {".vscode/settings.json": "{}"})
    window = open_window(source_file)
    window.expect_healthy_status()
    expect(window.squiggles).to_have_count(1)
    window.show_hover()
    hover = window.page.locator(".monaco-hover", has_text="Next step")
    expect(hover).to_contain_text("Long Parameter List.")
    assert len(re.findall(r"ship`? has", hover.inner_text())) == 1
    window.save_screenshot("hover")

    window.apply_quick_fix("Not a smell")
    expect(window.squiggles).to_have_count(0)
    window.choose_quick_fix("Undo")
    expect(window.squiggles).to_have_count(1)

    write_files(project, {".vscode/settings.json": '{"smellgauge.codeLens": true}'})
    expect(window.page.locator(".codelens-decoration")).to_contain_text("cyclomatic 1")

    window.apply_quick_fix("Explain")
    preview = window.page.frame_locator("iframe.webview").frame_locator("#active-frame")
    expect(preview.locator("h2")).to_have_text("long-parameter-list")
    assert window.list_alerts() == []
