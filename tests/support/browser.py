"""The Chromium on the PATH, kept off the network."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

import pytest
from playwright.sync_api import Page, sync_playwright

_QUIET = """--disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync"""


def find_program(*names: str) -> str:
    """Outside CI, a test that needs a program which is not installed is skipped."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


@contextmanager
def open_browser_page(refused: list[str], width: int = 1280, height: int = 800) -> Iterator[Page]:
    """Requests for anything but files and this machine are refused, and listed."""

    def refuse(route):
        refused.append(route.request.url)
        route.abort()

    chromium = find_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET.split())
        context = browser.new_context(viewport={"width": width, "height": height})
        context.route(lambda url: not url.startswith(("file:", "http://127.0.0.1:")), refuse)
        yield context.new_page()
        browser.close()
