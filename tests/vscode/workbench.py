"""A page object for the VS Code window."""

import json
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, urlencode

import psutil
from playwright.sync_api import Locator, Page, expect

from support import CHECKOUT
from vscode.code_server import CodeServer

TIMEOUT_SECONDS = 90
SET_UP_TIMEOUT_SECONDS = 300
expect.set_options(timeout=TIMEOUT_SECONDS * 1000)


class Workbench:
    def __init__(self, page: Page, code_server: CodeServer) -> None:
        self.page = page
        self.code_server = code_server
        self.squiggles = page.locator(".squiggly-warning")
        self.editor_text = page.locator(".editor-instance .view-lines")
        self.status_item = page.locator('[id="smellgauge.smellgauge.status"]')
        self.notifications = page.locator(".notifications-toasts .notification-list-item")
        self.problems = page.locator(".markers-panel")
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)

    def open_workspace(self, workspace: Path, file: Path | None) -> None:
        """`workspace` is a directory or a .code-workspace file."""
        address, password = self.code_server.address, self.code_server.password
        query = {"folder" if workspace.is_dir() else "workspace": str(workspace)}
        if file:
            query["payload"] = json.dumps([["openFile", f"vscode-remote://{address}{file}"]])
        self.page.context.request.post(f"http://{address}/login", form={"password": password})
        self.page.goto(f"http://{address}/?{urlencode(query, quote_via=quote)}")
        expect(self.page.locator(".explorer-item").first).to_be_visible()

    def press_keys(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def run_command(self, title: str) -> None:
        palette = self.page.locator(".quick-input-widget")
        entry = palette.locator(".monaco-list-row", has_text=title).first

        def search_palette() -> bool:
            # An open palette does not list extensions that are registered later, so reopen it.
            if palette.is_visible():
                self.press_keys("Escape")
            self.press_keys("F1")
            palette.locator("input").fill(f">{title}")
            self.page.wait_for_timeout(500)
            return entry.is_visible()

        self.wait_until(search_palette)
        entry.click()

    def open_file(self, name: str) -> None:
        self.page.locator(".explorer-item", has_text=name).first.dblclick()
        expect(self.page.locator(".tab.active")).to_contain_text(name)

    def replace_text(self, text: str) -> None:
        self.editor_text.click()
        self.press_keys("Control+a", "Delete")
        self.page.keyboard.insert_text(text)

    def apply_quick_fix(self, title: str | re.Pattern[str]) -> None:
        """Apply a quick fix of the first squiggle."""
        box = self.squiggles.first.bounding_box()
        self.page.mouse.click(box["x"] + 10, box["y"] + 5)
        self.choose_quick_fix(title)

    def choose_quick_fix(self, title: str | re.Pattern[str]) -> None:
        """Apply a quick fix at the cursor."""
        # VS Code cancels a slow request for the menu when it sends its own for the light bulb.
        expect(
            self.page.locator(".lightBulbWidget, .codicon-gutter-lightbulb").first
        ).to_be_visible()
        self.press_keys("Control+.")
        rows = self.page.locator(".action-widget .monaco-list-row")
        expect(rows.filter(has_text=title)).to_be_visible()
        focused_row = self.page.locator(".action-widget .monaco-list-row.focused", has_text=title)
        for _ in range(rows.count()):
            if focused_row.count():
                break
            self.press_keys("ArrowDown")
        self.press_keys("Enter")

    def show_hover(self) -> None:
        """Hover over the first squiggle."""
        box = self.squiggles.first.bounding_box()
        self.page.mouse.move(box["x"] + 10, box["y"] + 5, steps=3)

    def click_button(self, name: str) -> None:
        self.page.get_by_role("button", name=name, exact=True).click()

    def accept_set_up(self) -> None:
        self.click_button("Set up")
        expect(self.squiggles).to_have_count(1, timeout=SET_UP_TIMEOUT_SECONDS * 1000)

    def get_notification(self, text: str) -> Locator:
        return self.notifications.filter(has_text=text)

    def list_alerts(self) -> list[str]:
        """Return the error and warning notifications, including those whose toast has closed."""
        self.run_command("Notifications: Show Notifications")
        center = self.page.locator(".notifications-center")
        expect(center).to_be_visible()
        icon = self.page.locator(".codicon-error, .codicon-warning")
        alerts = center.locator(".notification-list-item", has=icon).all_inner_texts()
        self.press_keys("Escape")
        return alerts

    def expect_not_running(self, reason: str) -> None:
        expect(self.status_item).to_have_attribute("aria-label", re.compile(re.escape(reason)))
        expect(self.status_item).to_contain_text("not running")
        expect(self.status_item).to_have_class(re.compile("warning-kind"))

    def expect_running(self) -> None:
        expect(self.status_item).to_have_text(re.compile(r"smellgauge\s*$"))

    def expect_healthy_status(self) -> None:
        expect(self.status_item).to_contain_text("smellgauge: learned")
        expect(self.status_item).not_to_have_class(re.compile("warning-kind"))

    def find_processes(self, argument: str = "serve") -> list[psutil.Process]:
        """Return the descendants of code-server that have `argument` on their command line."""
        processes = []
        for process in self.code_server.process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if argument in process.cmdline():
                    processes.append(process)
        return processes

    def wait_until(self, predicate: Callable[[], object]) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while not predicate():
            assert time.monotonic() < deadline, f"timed out after {TIMEOUT_SECONDS} s"
            self.page.wait_for_timeout(200)

    def save_screenshot(self, name: str) -> None:
        self.page.screenshot(path=CHECKOUT / f"vscode-client/screenshots/{name}.png")
