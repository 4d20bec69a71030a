import json
import shutil
import sys
from hashlib import sha256

import pytest

from smellgauge.inference.thresholds.model import SHIPPED_DIRECTORY
from support import get_findings, run_cli, write_files
from support.code import make_long_function


@pytest.fixture
def manifest(project):
    """The project's own model: a copy of the shipped one."""
    write_files(project, {"a.py": make_long_function()})
    shutil.copytree(SHIPPED_DIRECTORY, project / ".smellgauge/models")
    return project / ".smellgauge/models/python.json"


def edit_manifest(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


@pytest.mark.parametrize("source", ["learned", "calibrated", "fixed"])
def test_each_source_and_a_configured_limit_over_it(project, source):
    write_files(project, {"a.py": make_long_function()})
    assert [finding["source"] for finding in get_findings("--thresholds", source)] == [source]
    write_files(project, {"smellgauge.toml": "limits.long-method = 119"})
    [found] = get_findings("--thresholds", source)
    assert found["message"].startswith("`long` has 120 code lines (limit 119, configured). Extract")
    write_files(project, {"smellgauge.toml": "limits.long-method = 120"})
    assert get_findings("--thresholds", source) == []


@pytest.mark.parametrize(("stored", "applied"), [(57, 57), (1, 45), (1000, 65)])
def test_the_projects_own_model_is_used_within_the_band(manifest, stored, applied):
    edit_manifest(
        manifest, lambda data: data["calibrated"]["long-method"].update(effective_statements=stored)
    )
    [found] = get_findings("--thresholds", "calibrated")
    assert found["conditions"][0]["threshold"] == applied


@pytest.mark.parametrize(("fixed", "shown"), [(50, True), (3, False)])
def test_evidence_needs_enough_data(manifest, fixed, shown):
    counts = {"flagged": 100, "flagged_fixed": fixed, "lift": 4.2, "lift_low": 2}
    edit_manifest(manifest, lambda data: data["evidence"]["learned"]["long-method"].update(counts))
    assert ("were fixed 4.2x as often" in get_findings()[0]["message"]) == shown


def test_a_rule_without_evidence_is_off_until_selected(manifest):
    edit_manifest(manifest, lambda data: data["off_by_default"].append("long-method"))
    assert get_findings() == []
    assert len(get_findings("--select", "long-method")) == 1


def test_a_disabled_rule_is_named_and_needs_enough_evidence(manifest):
    edit_manifest(manifest, lambda data: data["off_by_default"].append("long-method"))
    assert "this model disables long-method" in run_cli("check").err
    edit_manifest(manifest, lambda data: data.update(evidence={}))
    assert run_cli("check")[::2] == (1, "")


def test_a_missing_onnxruntime_is_not_called_a_corrupt_model(manifest, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    result = run_cli("check", "--no-cache")
    assert (result.code, "Alpine" in result.err, "corrupt" in result.err) == (2, True, False)
    assert run_cli("check", "--thresholds", "calibrated").code == 1


def test_a_language_without_a_model_gets_the_pooled_thresholds(project):
    write_files(project, {"a.rs": "fn long() {\n" + "    log();\n" * 120 + "}\n"})
    assert [(finding["rule"], finding["source"]) for finding in get_findings()] == [
        ("long-method", "calibrated")
    ]


def truncate_networks(manifest):
    for path in manifest.parent.glob("python-*.onnx"):
        path.write_bytes(path.read_bytes()[:-5])


def write_invalid_network(manifest):
    (manifest.parent / "junk.onnx").write_bytes(b"junk")
    junk = {"file": "junk.onnx", "sha256": sha256(b"junk").hexdigest()}
    edit_manifest(manifest, lambda data: data["generators"]["function"].update(junk))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (truncate_networks, "does not match its checksum"),
        (write_invalid_network, "junk.onnx does not run"),
        (lambda path: next(path.parent.glob("python-class-risk-*")).unlink(), "cannot be read"),
        (lambda path: path.write_text("<<<<<<< HEAD"), "corrupt"),
        (lambda path: edit_manifest(path, lambda data: data.pop("calibrated")), "corrupt"),
        (lambda path: path.write_text('{"format": 3}'), "Upgrade smellgauge"),
    ],
)
def test_a_bad_model_is_refused(manifest, damage, message):
    damage(manifest)
    result = run_cli("check")
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert "to use the shipped model" in result.err
    assert run_cli("check", "--thresholds", "fixed").code == 1


def test_a_model_of_an_older_metric_version_loads_and_asks_for_a_refresh(manifest):
    edit_manifest(manifest, lambda data: data.update(metric_version=0))
    result = run_cli("check")
    assert result.code == 1
    assert "Refresh it: python -m model_export" in result.err
