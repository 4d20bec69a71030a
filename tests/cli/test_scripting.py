"""The options that scripts and coding agents use."""

import io
import sys

import pytest

from support import get_findings, get_flagged, run_cli, write_files
from support.code import make_hierarchy, make_long_function
from support.history import commit_all


@pytest.fixture
def feed_stdin(monkeypatch):
    return lambda text: monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()))
    )


@pytest.mark.parametrize("exists", [True, False])
def test_standard_input_is_checked_in_its_projects_context(project, feed_stdin, exists):
    text = "from base import C9\nclass Leaf(C9): pass\n"
    settings = "select = ['deep-hierarchy']"
    write_files(project, {"base.py": make_hierarchy(9), "smellgauge.toml": settings})
    write_files(project, {"new/a.py": ""} if exists else {})
    feed_stdin(text)
    findings = get_findings("--stdin-filename", "new/a.py")
    assert (project / "new").exists() == exists
    write_files(project, {"new/a.py": text})
    assert (len(findings), findings) == (1, get_findings("new/a.py"))


def test_standard_input_honours_the_baseline(project, feed_stdin):
    write_files(project, {"a.py": make_long_function()})
    run_cli("baseline")
    for lines, expected in ((120, []), (160, [("long", "long-method")])):
        feed_stdin(make_long_function(lines=lines))
        assert get_flagged("--stdin-filename", "a.py") == expected


def test_standard_input_takes_no_other_path(project):
    result = run_cli("check", "--stdin-filename", "a.py", "b.py")
    assert (result.code, "no other PATH" in result.err) == (2, True)


@pytest.mark.parametrize("name", ["old/a.py", "old"])
def test_diff_accepts_a_path_that_the_change_deleted(project, name):
    write_files(project, {"old/a.py": make_long_function()})
    commit_all(project)
    (project / "old/a.py").unlink()
    (project / "old").rmdir()
    result = run_cli("check", "--diff", "main", name)
    assert (result.code, "old/a.py: fixed: long-method" in result.out) == (0, True)
    assert run_cli("check", "--diff", "main", "never.py").code == 2


def test_a_json_finding_has_its_advice_and_causes(project):
    nest = "".join(f"{' ' * depth}if a:\n" for depth in range(1, 9))
    write_files(project, {"a.py": f"def deep(a):\n{nest}{' ' * 9}pass\n"})
    for _ in ("computed", "cached"):
        [finding] = get_findings("a.py", "--select", "deep-nesting")
        assert finding["message"].endswith(finding["advice"])
        assert (finding["end_line"], finding["related"][0]["line"]) == (10, 9)


def test_explain_as_json(project):
    write_files(project, {"a.py": make_long_function()})
    [finding] = get_findings()
    entity = run_cli("explain", "a.py:1:5", "--format", "json").json
    assert [explained["message"] for explained in entity["findings"]] == [finding["message"]]
    assert finding["conditions"][0] | {"rule": "long-method"} in entity["limits"]
    rule = run_cli("explain", "long-method", "--format", "json").json
    assert (rule["advice"], "python" in rule["enabled_in"]) == (finding["advice"], True)


def test_the_extraction_proposal_is_given_on_request(project):
    paragraphs = ("".join(f"    log({block}, {n})\n" for n in range(12)) for block in range(3))
    source = "def long(log):\n" + "\n".join(paragraphs)
    write_files(project, {"a.py": source, "smellgauge.toml": "limits.long-method = 30"})
    [plain], [proposed] = get_findings(), get_findings("--proposals")
    assert "extraction" not in plain
    assert (proposed["extraction"]["inputs"], proposed["extraction"]["is_cure"]) == (["log"], True)
