"""Diagnostics, hover and quick fixes in a source file."""

import pytest
from playwright.sync_api import expect

from vscode.samples import LONG_SIGNATURE

pytestmark = pytest.mark.vscode


def test_finding_is_shown_explained_fixed_and_suppressed(open_window, source_file):
    window = open_window(source_file)
    expect(window.squiggles).to_have_count(1)
    window.expect_healthy_status()
    box = window.squiggles.bounding_box()
    window.page.mouse.move(box["x"] + 10, box["y"] + 5)
    expect(window.page.locator(".monaco-hover:visible").first).to_contain_text("Fix risk")
    window.save_screenshot("hover")

    window.page.mouse.click(box["x"] + 10, box["y"] + 5)
    window.replace_text("def ship(order, address, carrier): pass")
    window.press_keys("Control+s")
    expect(window.squiggles).to_have_count(0)

    window.replace_text(f"{LONG_SIGNATURE} pass")
    window.press_keys("Control+s", "Home")
    expect(window.squiggles).to_have_count(1)
    window.apply_quick_fix("Suppress long-parameter-list here")
    window.press_keys("End")
    expect(window.squiggles).to_have_count(0)
    expect(window.editor_text).to_contain_text("smellgauge: ignore[long-parameter-list]")
