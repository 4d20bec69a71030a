import shutil
from pathlib import Path

import pytest

from support.history import commit_all

TESTDATA = Path(__file__).parent / "testdata"


@pytest.fixture
def stored_project(project: Path) -> Path:
    """A project whose settings, rule, baseline, verdicts and model were written by ba01b4b."""
    shutil.copytree(TESTDATA / "project", project, dirs_exist_ok=True)
    commit_all(project)
    return project
