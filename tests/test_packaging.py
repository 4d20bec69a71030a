"""The product as users get it: a wheel, in an environment of its own, away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from support import CHECKOUT, run_cli, write_files
from support.code import make_long_function
from support.history import commit_all, run_git

UV = CHECKOUT / "scripts/uv"
SOURCES = {
    "server/smellgauge": "smellgauge",
    "rules": "smellgauge/rules",
    "model_export": "model_export",
}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in SOURCES:
        shutil.copytree(CHECKOUT / name, copy / name)
    for name in ("pyproject.toml", "README.md", ".python-version", "requirements.lock"):
        shutil.copy(CHECKOUT / name, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    command = [UV, "build", "--wheel", source]
    subprocess.run(command, check=True, capture_output=True)
    return next(source.glob("dist/*.whl"))


@pytest.fixture(scope="module")
def scripts(wheel, tmp_path_factory):
    environment = tmp_path_factory.mktemp("environment")
    subprocess.run([UV, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    subprocess.run([UV, "pip", "install", "--quiet", "--python", environment, wheel], check=True)
    return environment / "bin"


def test_every_file_names_the_same_python_version():
    version = (CHECKOUT / ".python-version").read_text().strip()
    paths = (CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md"), CHECKOUT / "pyproject.toml")
    pattern = re.compile(r'(?:--python |requires-python = "==)(3\.\d+)')
    assert {found for path in paths for found in pattern.findall(path.read_text())} == {version}


def test_the_wheel_holds_every_file(wheel):
    expected = {
        f"{package}/{path.relative_to(CHECKOUT / directory).as_posix()}"
        for directory, package in SOURCES.items()
        for path in (CHECKOUT / directory).rglob("*.*")
        if path.suffix != ".pyc"
    }
    assert expected - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_it_checks_with_learned_thresholds_and_no_torch(scripts, project):
    write_files(project, {"a.py": make_long_function()})
    assert not list(scripts.parent.glob("lib/*/site-packages/torch"))
    command = [scripts / "smellgauge", "check", "--format", "json"]
    result = subprocess.run(command, capture_output=True, check=False)
    assert result.returncode == 1, result.stderr
    assert [finding["source"] for finding in json.loads(result.stdout)["findings"]] == ["learned"]


def test_the_pre_commit_hook_installs_from_git_and_honours_the_baseline(source, project, tmp_path):
    shutil.copytree(CHECKOUT / "scripts", source / "scripts")
    shutil.copy(CHECKOUT / ".pre-commit-hooks.yaml", source)
    write_files(source, {".gitignore": "build/\ndist/\n*.egg-info/\n__pycache__/\n"})
    commit_all(source)
    hook = {
        "repo": str(source),
        "rev": run_git(source, "rev-parse", "HEAD"),
        "hooks": [{"id": "smellgauge"}],
    }
    write_files(
        project,
        {"a.py": make_long_function(), ".pre-commit-config.yaml": json.dumps({"repos": [hook]})},
    )
    commit_all(project)
    assert run_cli("baseline").code == 0

    def run_pre_commit(text):
        write_files(project, {"a.py": text})
        run_git(project, "add", "-A")
        environment = os.environ | {"PRE_COMMIT_HOME": str(tmp_path / "hooks")}
        command = [sys.executable, "-m", "pre_commit", "run"]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    assert "Passed" in run_pre_commit("# A comment.\n" + make_long_function()).stdout
    assert "119 to 159 (+40)" in run_pre_commit(make_long_function(lines=160)).stdout
