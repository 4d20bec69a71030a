"""How `check` and `explain` apply the history that a project's model stores."""

import json
import re
import shutil

import pytest

from smellgauge.inference.thresholds.history import HISTORY_INPUTS, compute_signature
from smellgauge.inference.thresholds.model import SHIPPED_DIRECTORY
from smellgauge.metrics.measure import measure_source
from support import get_findings, run_cli, write_files

# Fixes, changes, recent changes, age in months, and the percentage of fixed functions in the file.
HOT, COLD = (3, 9, 2, 12, 60), (0, 0, 0, 24, 0)
TYPICAL = dict(zip(HISTORY_INPUTS, (0.5, 2, 0.3, 1, 10), strict=True))


def build_function(name, statement_count=70):
    branches = "".join(f"    if a{n}:\n        a = load(a{n})\n" for n in range(18))
    steps = "".join(f"    b{n} = load(a)\n" for n in range(statement_count - 36))
    return f"def {name}(a):\n{branches}{steps}"


SOURCES = {"hot": build_function("hot"), "cold": build_function("cold", 71)}


def edit_manifest(project, **changes):
    path = project / ".smellgauge/models/python.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture(autouse=True)
def stored_history(project):
    """The project is no git repository, so the model is the only source of history."""
    shutil.copytree(SHIPPED_DIRECTORY, project / ".smellgauge/models")
    entries = {
        f"a.py::{name}": [*row, compute_signature(measure_source(text, "python").entities[0])]
        for (name, text), row in zip(SOURCES.items(), (HOT, COLD), strict=True)
    }
    edit_manifest(project, history={"function": {"typical": TYPICAL, "entries": entries}})
    write_files(project, {"a.py": "".join(SOURCES.values()) + build_function("new", 72)})


def get_conditions():
    findings = get_findings("--select", "long-method")
    return {finding["entity"]: finding["conditions"][0] for finding in findings}


def get_limits():
    return {name: condition["threshold"] for name, condition in get_conditions().items()}


def test_new_code_gets_the_limit_that_it_has_without_history(project):
    limits = get_limits()
    assert limits["hot"] < limits["new"] < limits["cold"]
    edit_manifest(project, history={})
    assert set(get_limits().values()) == {limits["new"]}


def test_an_entry_follows_a_move_and_a_rename(project):
    expected = get_limits()["hot"]
    write_files(project, {"a.py": "", "b/c.py": build_function("renamed")})
    assert get_limits() == {"renamed": expected}


def test_a_renamed_entity_is_given_a_limit_that_survives_an_edit(project):
    neutral = get_limits()["new"]
    write_files(project, {"a.py": build_function("renamed", 71)})
    assert get_limits() == {"renamed": neutral}


def test_json_and_explain_report_what_moved_the_limit():
    condition = get_conditions()["hot"]
    assert condition["threshold"] < condition["usual_threshold"]
    assert re.search(r"(fixed 3|changed 9|changed 2) times|60%", " ".join(condition["moved_by"]))
    expected = f"lowered from the usual {condition['usual_threshold']}: {condition['moved_by'][0]}"
    assert expected in run_cli("explain", "a.py:1").out


def test_evidence_says_whose_code_it_was_measured_on():
    message = get_findings("--select", "long-method")[0]["message"]
    assert "In 8 training projects, functions past this limit were fixed" in message


def test_the_risk_is_a_probability_only_where_it_is_calibrated(project):
    assert re.search(r"Fix risk: [\d.]+x that of the average", run_cli("explain", "a.py:1").out)
    calibration = {"population": "this project", "mean": 0.03, "months": 6, "is_probability": True}
    edit_manifest(project, risk_calibration={"function": calibration})
    output = run_cli("explain", "a.py:1").out
    assert re.search(r"Fix risk: in this project, \d+% of .* within 6 months", output)
