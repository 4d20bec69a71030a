"""`baseline` loses no record of code that it did not examine, and hides no new debt."""

import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support import get_flagged, run_cli, write_files
from support.code import make_complex_function, make_long_function, make_wide_function
from support.history import commit_all, run_git

FILES = {
    "one/a.py": make_long_function("long") + make_wide_function(),
    "two/b.py": make_complex_function() + "class Lazy:\n    x = 1\n",
}


@pytest.fixture
def recorded(project):
    write_files(project, FILES)
    run_cli("baseline")
    commit_all(project)
    return project


EDITS = st.sampled_from(
    [
        ("one/a.py", make_long_function("long", 110) + make_wide_function()),
        ("one/a.py", make_long_function("long", 200) + make_wide_function(parameters=2)),
        ("one/a.py", "x = call(1,\n" + FILES["one/a.py"]),
        ("one/a.py", None),
        ("two/b.py", None),
        ("two/moved.py", FILES["one/a.py"]),
    ]
)
OPTIONS = st.sampled_from(
    ["", "--select all", "--select long-method", "--ignore long-method", "--thresholds fixed"]
).map(str.split)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(OPTIONS, st.lists(EDITS, max_size=3), OPTIONS, st.sampled_from([".", "one", "two"]))
def test_tightening_changes_no_verdict_on_unchanged_code(project, options, edits, other, path):
    for name in ("one", "two", ".smellgauge"):
        shutil.rmtree(project / name, ignore_errors=True)
    write_files(project, FILES)
    run_cli("baseline", *options)
    for name, text in edits:
        if text:
            write_files(project, {name: text})
        else:
            (project / name).unlink(missing_ok=True)

    def list_failures():
        findings = run_cli("check", "--format", "json", *options).json["findings"]
        return {(finding["path"], finding["entity"], finding["rule"]) for finding in findings}

    before = list_failures()
    run_cli("baseline", "--tighten", path, *other)
    assert list_failures() == before


@pytest.mark.parametrize("tighten", [[], ["--tighten"]])
def test_selecting_one_rule_keeps_the_others_and_accepts_none_of_their_debt(recorded, tighten):
    write_files(recorded, {"c.py": make_wide_function("added", 20)})
    run_cli("baseline", "--select", "long-method", *tighten)
    assert get_flagged() == [("added", "long-parameter-list")]


def test_a_path_after_a_move(recorded):
    (recorded / "one/a.py").rename(recorded / "two/a.py")
    for path in ("one", "two"):
        run_cli("baseline", "--tighten", path)
        assert get_flagged() == []
    assert "one/a.py" not in (recorded / ".smellgauge/baseline.jsonl").read_text()


@pytest.mark.parametrize("tighten", [[], ["--tighten"]])
def test_a_sparse_checkout(recorded, tighten):
    run_git(recorded, "sparse-checkout", "set", "one", ".smellgauge")
    assert "fixed:" not in run_cli("check").out
    run_cli("baseline", *tighten)
    run_git(recorded, "sparse-checkout", "disable")
    assert get_flagged() == []


def test_an_unparsed_file_fails_and_keeps_its_records(recorded):
    write_files(recorded, {"one/a.py": "x = call(1,\n" + make_long_function("long") + "# wide"})
    result = run_cli("check")
    assert (result.code, "fixed:" in result.out) == (2, False)
    run_cli("baseline", "--tighten")
    write_files(recorded, FILES)
    assert get_flagged() == []


def test_deleted_code_loses_its_record(recorded):
    (recorded / "one/a.py").unlink()
    assert run_cli("baseline", "--tighten").out.startswith("Recorded 1 finding ")


def test_a_plain_run_lists_what_it_adds(recorded):
    write_files(recorded, {"c.py": make_wide_function("added", 20)})
    added, summary = run_cli("baseline").out.splitlines()
    assert added.startswith(
        "c.py:1:5: added: long-parameter-list `added` has 20 required parameters"
    )
    assert summary.endswith(" 1 new or worse.")
