"""`python -m model_export train`, from a git history to the findings of `check`."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from support import get_findings
from support.history import write_parameter_driven_history


class TrainingRun(NamedTuple):
    root: Path
    temporary_directory: Path
    stderr: str


@pytest.fixture(scope="module")
def training_run(tmp_path_factory):
    root = write_parameter_driven_history(tmp_path_factory.mktemp("trained"))
    temporary_directory = tmp_path_factory.mktemp("temporary")
    process = subprocess.run(
        [sys.executable, "-m", "model_export", "train", "--trainer", "distilled", "--jobs", "2"],
        cwd=root,
        env=os.environ | {"TMPDIR": str(temporary_directory)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert process.returncode == 0, process.stderr
    return TrainingRun(root, temporary_directory, process.stderr)


def test_check_applies_the_trained_model(training_run):
    findings = get_findings(training_run.root, "--select", "long-parameter-list")
    actual = {(finding["entity"], finding["source"]) for finding in findings}
    assert actual == {(f"f{index}", "learned") for index in range(12)}


def test_the_manifest_lists_exactly_the_written_networks(training_run):
    directory = training_run.root / ".smellgauge/models"
    manifest = json.loads((directory / "python.json").read_text())
    networks = [*manifest["generators"].values(), *manifest["classifiers"].values()]
    assert {network["file"] for network in networks} == {p.name for p in directory.glob("*.onnx")}
    assert "function" in manifest["generators"]


def test_insufficient_evidence_keeps_the_shipped_rules(training_run):
    directory = training_run.root / ".smellgauge/models"
    manifest = json.loads((directory / "python.json").read_text())
    assert manifest["off_by_default"] == []
    assert "class" in manifest["generators"]
    for output in (training_run.stderr, (directory / "model-card.html").read_text()):
        assert "too little evidence for" in output
        assert "keeping the shipped limits" in output


def test_training_leaves_no_temporary_files(training_run):
    assert list(training_run.temporary_directory.iterdir()) == []
