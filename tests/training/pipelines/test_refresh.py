"""`python -m model_export` in a project whose fixes do not follow the shipped model."""

import json
import os
import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from model_export.cli import main as cli
from model_export.training import export, generator
from support import CHECKOUT, get_findings, get_flagged, run_cli, write_files
from support.history import run_git, write_parameter_driven_history

FIXED_FUNCTIONS = {(f"f{n}", "long-parameter-list") for n in range(12)}


class Refresh(NamedTuple):
    root: Path
    flagged_before: list
    stderr: str


def run_refresh(root, *options):
    result = run_cli(root, "--jobs", 1, *options, program=cli.main)
    assert result.code == 0, result.err
    return result.err


@pytest.fixture(scope="module")
def refreshed(tmp_path_factory):
    root = write_parameter_driven_history(tmp_path_factory.mktemp("refreshed"))
    return Refresh(root, get_flagged(root), run_refresh(root))


@pytest.fixture
def copy(refreshed, tmp_path):
    return Path(shutil.copytree(refreshed.root, tmp_path / "copy"))


def read_model_files(root):
    return {path.name: path.read_bytes() for path in (root / ".smellgauge/models").iterdir()}


def read_manifest(root):
    return json.loads(read_model_files(root)["python.json"])


def read_card(root):
    return read_model_files(root)["model-card.html"].decode()


def test_the_refreshed_model_warns_where_this_project_was_fixed(refreshed):
    before, after = set(refreshed.flagged_before), set(get_flagged(refreshed.root))
    assert "a clear win" in refreshed.stderr
    assert len(FIXED_FUNCTIONS & after) >= 9
    assert not FIXED_FUNCTIONS & before
    summary = f"{len(after - before)} findings appear, and {len(before - after)} of {len(before)}"
    assert summary in refreshed.stderr
    assert f"long-parameter-list: {len(FIXED_FUNCTIONS & after)} appear" in refreshed.stderr


def test_a_shallow_clone_gets_the_same_findings(copy, tmp_path):
    run_git(copy, "add", "-A")
    run_git(copy, "commit", "-qm", "Store the model")
    run_git(tmp_path, "clone", "-q", "--depth", 1, copy.as_uri(), "shallow")
    original, shallow = (
        [(finding["entity"], finding["conditions"]) for finding in get_findings(root)]
        for root in (copy, tmp_path / "shallow")
    )
    assert original == shallow != []


def test_the_history_has_one_line_for_each_entry(refreshed):
    text = read_model_files(refreshed.root)["python.json"].decode()
    lines = re.findall(r'^ *"m\d+\.py::f\d+": \[ [\d, ]+"\w*" \],?$', text, re.MULTILINE)
    assert 24 <= len(lines) == len(read_manifest(refreshed.root)["history"]["function"]["entries"])


def test_the_card_is_self_contained_and_opens_with_three_sentences(refreshed):
    card = read_card(refreshed.root)
    opening = re.search(r'<div class="summary">(.*?)</div>\n<figure><svg', card)[1]
    changed, why, quality = re.findall(r"<p>(.*?)</p>", opening)
    assert "limits changed" in changed
    assert "a clear win" in why
    assert "better than size alone" in quality
    assert re.search(r"Written on \d{4}-\d\d-\d\d", card)
    assert 'href="http' not in card
    assert "<script" not in card


def test_a_second_run_changes_no_file(copy):
    before = read_model_files(copy)
    assert "up to date" in run_refresh(copy)
    assert read_model_files(copy) == before


def test_a_dry_run_reports_a_missed_budget_and_writes_nothing(copy):
    before = read_model_files(copy)
    output = run_refresh(copy, "--dry-run", "--budget", 0.5)
    assert "--budget 0.5 was not met" in output
    assert "long-method: 12 appear" in output
    assert read_model_files(copy) == before


def test_kept_limits_get_the_projects_evidence_and_a_bypass_is_reported(copy):
    write_files(copy, {"smellgauge.toml": 'thresholds = "fixed"', "a.go": "package a\n"})
    before = read_manifest(copy)
    output = run_refresh(copy, "--window", 6)
    after = read_manifest(copy)
    assert "python function: kept the limits" in output
    assert after["generators"] == before["generators"]
    assert after["evidence"]["learned"]["long-method"]["population"] == "this project"
    months = {kind: entry["months"] for kind, entry in after["risk_calibration"].items()}
    assert (months["function"], months["class"]) == (6, 12)
    for text in (output, read_card(copy)):
        assert "does not use this model" in text


@pytest.mark.parametrize("cause", ["is corrupt", "was fitted to older metrics"])
def test_an_unusable_model_is_overwritten_and_reported(copy, cause):
    directory = copy / ".smellgauge/models"
    stored = CHECKOUT / "tests/golden/testdata/project/.smellgauge/models"
    shutil.copytree(stored, directory, dirs_exist_ok=True)
    if cause == "is corrupt":
        (directory / "python.json").write_text("{")
    for text in (run_refresh(copy), read_card(copy)):
        assert f"the stored model {cause}, and is overwritten" in text
    assert FIXED_FUNCTIONS & set(get_flagged(copy))


def test_an_interruption_preserves_the_old_model(copy, monkeypatch):
    before, write = get_flagged(copy), export.write_atomically

    def interrupt_manifest_write(path, content):
        if path.suffix == ".json":
            raise KeyboardInterrupt
        write(path, content)

    monkeypatch.setattr(export, "write_atomically", interrupt_manifest_write)
    assert run_cli("train", copy, "--trainer", "critic", "--jobs", 1, program=cli.main).code == 130
    assert get_flagged(copy) == before


def test_evaluate_shows_the_baselines(refreshed):
    scores = run_cli("evaluate", refreshed.root, "--format", "json", program=cli.main).json
    warnings = scores["python"]["function"]["warnings"]
    assert (
        warnings["learned"]["hit_rate"][0] > 0.4 > warnings["as many of the longest"]["hit_rate"][0]
    )


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(cli, "find_spec", lambda name: None if name == "torch" else os)
    result = run_cli(program=cli.main)
    assert (result.code, "[train]" in result.err) == (2, True)
    assert "uv sync --extra train" in result.err


def test_a_failed_warm_start_is_reported(refreshed, copy, monkeypatch):
    assert "no warm start" not in refreshed.stderr
    monkeypatch.setattr(generator, "HIDDEN_SIZE", 3)
    assert "no warm start for the limits network" in run_refresh(copy, "--seed", 1, "--dry-run")


def test_only_rules_disabled_without_evidence_are_enabled_again(copy):
    manifest = read_manifest(copy)
    manifest["off_by_default"] = ["deep-nesting", "large-class"]
    (copy / ".smellgauge/models/python.json").write_text(json.dumps(manifest))
    output = run_refresh(copy)
    assert read_manifest(copy)["off_by_default"] == ["large-class"]
    for text in (output, read_card(copy)):
        assert "deep-nesting was off without evidence" in text
        assert "large-class is off by default" in text
