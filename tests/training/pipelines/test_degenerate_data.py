"""Every command completes or reports a cause, whatever the distribution of the labels."""

import json

import numpy as np
import pytest

from model_export.cli.main import main
from model_export.data.dataset import Dataset, ProjectRevision
from model_export.data.table import Table
from support import run_cli
from support.tables import create_function_table

TABLE = create_function_table(rows=600, projects=1)
ONES = np.ones(len(TABLE), dtype=int)
COLUMN_OVERRIDES = {
    "no fixes": {"fixes": 0 * ONES},
    "all fixed": {"fixes": ONES},
    "one snapshot": {"fixes": TABLE["entity"] % 2, "month": 24_000 * ONES},
    "each entity fixed once": dict.fromkeys(("entity", *TABLE.metrics), ONES)
    | {"fixes": TABLE["entity"] % 2},
}


def save_dataset(directory, table):
    Dataset("python", [ProjectRevision("a", "0")], {"function": table}).save(directory)


@pytest.mark.parametrize("command", ["refresh", "train", "evaluate"])
@pytest.mark.parametrize("case", COLUMN_OVERRIDES)
def test_unusable_labels_are_reported_and_write_nothing(project, command, case):
    save_dataset(project, Table("function", TABLE.columns | COLUMN_OVERRIDES[case]))
    result = run_cli(command, "--data", project, "--jobs", 1, program=main)
    assert (result.code, "too few fixed or unfixed" in result.err) == (2, True), result.err
    assert not (project / ".smellgauge").exists()


def test_a_rule_disabled_by_sufficient_evidence_is_reported(project):
    table = create_function_table(projects=1)
    table.columns["required_parameters"] = np.where(table["entity"] % 5 == 0, 20, 1)
    table.columns["fixes"] = table["entity"] % 2 * (table["required_parameters"] == 1)
    save_dataset(project, table)
    options = ("--data", project, "--jobs", 1, "--trainer", "distilled")
    result = run_cli("train", *options, program=main)
    directory = project / ".smellgauge/models"
    manifest = json.loads((directory / "python.json").read_text())
    assert "long-parameter-list" in manifest["off_by_default"]
    for output in (result.err, (directory / "model-card.html").read_text()):
        assert "long-parameter-list is off by default: 0 of" in output
