import contextlib
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Page

from support import run_cli, write_files
from support.browser import open_browser_page
from support.code import make_long_function
from support.report_project import write_report_project


@pytest.fixture(scope="module")
def report_url(tmp_path_factory: pytest.TempPathFactory) -> str:
    """The report of the sample project, which has one finding that its baseline lacks."""
    root = write_report_project(tmp_path_factory.mktemp("report").resolve() / "shop")
    with contextlib.chdir(root):
        run_cli("baseline")
        write_files(root, {"web/draft.py": make_long_function("draft", 110, step="draw")})
        result = run_cli("report", "--since", "HEAD~7")
    assert result.code == 0, result.err
    return (root / "smellgauge-report.html").as_uri()


@pytest.fixture(scope="module")
def shared_page() -> Iterator[tuple[Page, list[object]]]:
    """One page, and a list of its network requests, dialogs, errors and console messages."""
    events: list[object] = []
    with open_browser_page(events) as page:
        page.set_default_timeout(15_000)
        for name in ("dialog", "pageerror", "console"):
            page.on(name, lambda event, name=name: events.append((name, event)))
        yield page, events


@pytest.fixture
def page(shared_page, report_url, request) -> Iterator[Page]:
    """The sample report at laptop width. SCREENSHOTS names a directory for its final state."""
    page, events = shared_page
    events.clear()
    page.goto("about:blank")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.emulate_media(color_scheme="light")
    page.goto(report_url)
    yield page
    if directory := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(directory) / f"{request.node.name}.png")
    assert events == []


@pytest.fixture
def open_report(page: Page, project: Path) -> Callable[..., None]:
    """Write the given files to an empty project, and show its report in `page`."""

    def open_report(files: dict[str, str], *arguments: str) -> None:
        write_files(project, files)
        assert run_cli("report", *arguments).code == 0
        page.goto((project / "smellgauge-report.html").as_uri())

    return open_report
