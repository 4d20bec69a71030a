from contextlib import ExitStack
from pathlib import Path

import pytest

from support import SMELLGAUGE, write_files
from support.browser import open_browser_page
from vscode.code_server import run_code_server
from vscode.samples import SOURCE_WITH_ONE_FINDING
from vscode.workbench import Workbench


@pytest.fixture
def source_file(project: Path) -> Path:
    write_files(project, {"shipping.py": SOURCE_WITH_ONE_FINDING})
    return project / "shipping.py"


@pytest.fixture
def open_window(project: Path, tmp_path: Path):
    """A function that opens a new VS Code window. A screenshot is saved when the test ends."""
    with ExitStack() as stack:

        def open_workbench(
            file=None,
            *,
            workspace=project,
            server_path=SMELLGAUGE,
            environment=None,
            extensions=(),
            is_trusted=True,
        ) -> Workbench:
            code_server = stack.enter_context(
                run_code_server(
                    tmp_path / "code server",  # a space, as in macOS's "Application Support"
                    {"smellgauge.path": server_path},
                    environment or {},
                    list(extensions),
                    is_trusted=is_trusted,
                )
            )
            workbench = Workbench(
                stack.enter_context(open_browser_page([], 1100, 620)), code_server
            )
            stack.callback(workbench.save_screenshot, tmp_path.name)
            workbench.open_workspace(workspace, file)
            return workbench

        yield open_workbench
