"""Copies and cycles against a stored baseline, and against a merge base."""

import subprocess

import pytest

from support import get_findings, run_cli, write_files
from support.copies import STATEMENTS, make_summary_function

ORIGINAL = make_summary_function()
CYCLE = {"a.py": "import b\n", "b.py": "import a\n"}


@pytest.fixture(params=["baseline", "diff"])
def list_blocked(request, project):
    """Record `before`, apply `after`, in which None deletes a file, and list the findings."""

    def compare_versions(before, after):
        write_files(project, before)
        if request.param == "baseline":
            assert run_cli("baseline").code == 0
        else:
            identity = "-c", "user.name=Test", "-c", "user.email=test@example.com"
            for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Before"]):
                subprocess.run(["git", *command], cwd=project, check=True)
        for name in (name for name, text in after.items() if text is None):
            (project / name).unlink()
        write_files(project, {name: text for name, text in after.items() if text is not None})
        findings = get_findings(*(["--diff", "HEAD"] if request.param == "diff" else []))
        return [(finding["path"], finding["line"]) for finding in findings]

    return compare_versions


@pytest.mark.parametrize("name", ["a.py", "z.py"])
@pytest.mark.parametrize("old_names", [["m.py"], ["m.py", "n.py"]])
def test_a_new_copy_blocks_at_the_new_copy(list_blocked, old_names, name):
    assert list_blocked(dict.fromkeys(old_names, ORIGINAL), {name: ORIGINAL}) == [(name, 1)]


def test_editing_old_copies_passes(list_blocked):
    edited = make_summary_function(statements=["check(orders, rate)", *STATEMENTS])
    assert (
        list_blocked({"a.py": ORIGINAL, "b.py": ORIGINAL}, {"a.py": edited, "b.py": edited}) == []
    )


def test_moving_and_renaming_an_old_copy_passes(list_blocked):
    after = {"a.py": None, "c.py": make_summary_function("renamed")}
    assert list_blocked({"a.py": ORIGINAL, "b.py": ORIGINAL}, after) == []


@pytest.mark.parametrize(("old", "new"), [("a.py", "b.py"), ("b.py", "a.py")])
def test_a_new_cycle_blocks_at_the_import_that_closed_it(list_blocked, old, new):
    assert list_blocked({old: CYCLE[old], new: ""}, {new: f"\n{CYCLE[new]}"}) == [(new, 2)]


def test_renaming_a_module_of_an_old_cycle_passes(list_blocked):
    assert list_blocked(CYCLE, {"a.py": "import c\n", "b.py": None, "c.py": "import a\n"}) == []


def test_a_module_that_joins_an_old_cycle_blocks(list_blocked):
    after = {"b.py": "import a\nimport c\n"}
    assert list_blocked(CYCLE | {"c.py": "import a\n"}, after) == [("b.py", 2)]


def test_an_earlier_baseline_passes_and_tightening_adopts_the_rules(project):
    earlier = {".smellgauge/baseline.jsonl": '{"smellgauge_baseline":1}\n'}
    write_files(project, earlier | CYCLE | {"m.py": ORIGINAL, "n.py": ORIGINAL})
    result = run_cli("check")
    assert result.code == 0
    assert "smellgauge baseline --tighten" in result.out + result.err
    assert run_cli("baseline", "--tighten").code == 0
    write_files(project, {"c.py": ORIGINAL})
    assert [finding["path"] for finding in get_findings()] == ["c.py"]


def test_what_was_fixed_and_tightened_cannot_come_back(project):
    files, path = (
        CYCLE | {"m.py": ORIGINAL, "n.py": ORIGINAL},
        project / ".smellgauge/baseline.jsonl",
    )
    write_files(project, files)
    run_cli("baseline")
    recorded = path.read_text()
    run_cli("baseline", "--tighten")
    assert path.read_text() == recorded
    write_files(project, {"b.py": "", "n.py": ""})
    assert len(run_cli("check", "--format", "json").json["improvements"]) == 2
    run_cli("baseline", "--tighten")
    write_files(project, files)
    assert [finding["path"] for finding in get_findings()] == ["b.py", "n.py"]
