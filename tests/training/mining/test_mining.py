import json
import re

import pytest

from model_export.cli.main import main
from model_export.data.dataset import load_datasets
from model_export.mining.fixes import FixFinder
from model_export.mining.issues import read_issues
from model_export.mining.messages import describes_fix
from model_export.mining.miner import MiningOptions, mine_repositories
from support import run_cli, write_files
from support.history import History, run_git


def build_module(one="1", two="2", comment=""):
    method = f"class C:\n    def one(self):{comment}\n        return {one}\n"
    return f"{method}\ndef two(a, b):\n    return {two}\n"


def start_history(files=None):
    return History().commit("2019-12-01", "Start", files or {"a.py": build_module()})


def mine_fix_counts(root, history, kind="function", language="python", **options):
    """The fixes of each entity of the first snapshot, in the order of the source."""
    history.commit("2021-01-05", "End", {}).write(root)
    table = mine_repositories([root], MiningOptions(window_months=12, **options), print)[
        language
    ].tables[kind]
    return table["fixes"].tolist()


def test_a_fix_marks_what_it_changed(tmp_path):
    history = start_history().commit("2020-03-01", "Fix one", {"a.py": build_module(one="3")})
    history.commit("2020-04-01", "Add a feature", {"a.py": build_module(one="3", two="4")})
    assert mine_fix_counts(tmp_path, history) == [1, 0]
    assert mine_fix_counts(tmp_path / "again", history, "class") == [1]


def test_comments_layout_and_tests_are_no_fixes(tmp_path):
    history = start_history(
        {
            "a.py": build_module(),
            "tests/b.py": build_module(),
            "c.py": "# @generated\n" + build_module(),
        }
    )
    history.commit("2020-03-01", "Fix it", {"a.py": build_module("(1)", "\\\n  2", "  # Why.")})
    history.commit("2020-04-01", "Fix it", {"tests/b.py": build_module("5")})
    assert mine_fix_counts(tmp_path, history) == [0, 0]


def test_a_bulk_change_is_not_a_fix(tmp_path):
    names = [f"m{n}.py" for n in range(11)]
    history = start_history(dict.fromkeys(names, build_module()))
    history.commit("2020-03-01", "Fix all", dict.fromkeys(names, build_module("7")))
    assert not any(mine_fix_counts(tmp_path, history))


def test_renames_are_followed(tmp_path):
    history = start_history().commit("2020-02-01", "Move", {"a.py": None, "b/c.py": build_module()})
    history.commit("2020-03-01", "Change", {"b/c.py": build_module(two="8")})
    history.commit("2020-04-01", "Fix two", {"b/c.py": build_module(two="9")})
    assert mine_fix_counts(tmp_path, history) == [0, 1]


def test_a_window_that_the_history_does_not_cover_is_dropped(tmp_path):
    history = start_history().commit("2020-03-01", "Work", {})
    history.commit("2021-01-02", "Fix one", {"a.py": build_module(one="3")})
    assert mine_fix_counts(tmp_path, history) == [0, 0]


def test_a_fix_outside_a_class_marks_the_class(tmp_path):
    method = "package p\nfunc (t T) F() int { return %d }\n"
    history = start_history({"t.go": "package p\ntype T struct{}\n", "f.go": method % 1})
    history.commit("2020-03-01", "Fix F", {"f.go": method % 2})
    assert mine_fix_counts(tmp_path, history, "class", "go") == [1]


def test_sampling_before_the_report(tmp_path):
    write_files(
        tmp_path, {"jira.csv": "Issue key,Issue Type,Created\nAB-1,Bug,15/Mar/20 9:00 AM\n"}
    )
    history = start_history().commit("2020-02-01", "Grow", {"a.py": build_module(two="a or b")})
    history.commit("2020-04-01", "Grow", {"a.py": build_module(two="a or b or 1")})
    history.commit("2020-05-01", "AB-1 Zero is lost", {"a.py": build_module(two="a")})
    history.commit("2021-01-05", "End", {}).write(tmp_path / "repo")
    finder = FixFinder(issues=read_issues(tmp_path / "jira.csv"))
    options = MiningOptions(window_months=12, finder=finder, sample_before_report=True)
    table = mine_repositories([tmp_path / "repo"], options, print)["python"].tables["function"]
    assert table["cyclomatic"][table.fixed].tolist() == [2]


def test_duplicate_rows_are_merged_with_their_fixes(tmp_path):
    history = start_history().commit("2020-03-01", "Fix one", {"a.py": build_module(one="3")})
    history.commit("2021-03-01", "Work", {}).commit(
        "2022-03-01", "Fix one", {"a.py": build_module("4")}
    )
    history.commit("2023-01-05", "End", {}).write(tmp_path)
    table = mine_repositories([tmp_path], MiningOptions(window_months=12), print)["python"].tables[
        "function"
    ]
    assert (len(table), table.clear_history().deduplicate_rows()["fixes"].tolist()) == (6, [2, 0])


def test_a_saved_dataset_is_numeric_and_round_trips(project, tmp_path):
    history = start_history().commit("2020-03-01", "Fix one", {"a.py": build_module(one="3")})
    history.commit("2021-01-05", "End", {}).write(project)
    assert (
        run_cli("mine", "--window", 12, "--peer", "ruff", "--output", tmp_path, program=main).code
        == 0
    )
    table = load_datasets(tmp_path)["python"].tables["function"]
    assert (table["fixes"].tolist(), table["parameters"].tolist()) == ([1, 0], [0, 2])
    assert table["by:ruff"].tolist() == [0, 0]
    assert all(column.dtype.kind in "if" for column in table.columns.values())


@pytest.mark.parametrize(
    ("message", "is_fix"),
    [
        ("fix(parser): accept a trailing comma", True),
        ("feat: report a crash", False),
        ("fix: typo in a comment", False),
        ("Accept empty input (#12)\n\nFixes #7", True),
        ("Merge pull request #3 from a/fix-empty-input\n\nEmpty input", True),
        ("Merge pull request #3 from a/b\n\nfeat: add fixes menu", False),
        ("LANG-12 Reader throws when the file is empty", True),
        ("LANG-13 Add a reader", False),
        ("Prefix the names", False),
    ],
)
def test_messages_are_classified(message, is_fix):
    assert describes_fix(message) == is_fix


@pytest.mark.parametrize(
    "export",
    [
        [{"number": 7, "labels": [{"name": "type: bug"}]}, {"number": 8, "labels": ["not a bug"]}],
        {
            "issues": [
                {"key": "AB-7", "fields": {"issuetype": {"name": "Bug"}}},
                {"key": "AB-8", "fields": {"issuetype": {"name": "Story"}}},
            ]
        },
    ],
)
def test_issue_types_override_the_message(tmp_path, export):
    write_files(tmp_path, {"issues.json": json.dumps(export)})
    finder = FixFinder(re.compile("^BUG"), read_issues(tmp_path / "issues.json"))
    messages = ("Tidy AB-7 #7", "BUG AB-8 #8", "BUG in x", "Fix x")
    assert list(map(finder.is_fix, messages)) == [True, False, True, False]


def test_bad_repositories_get_a_remedy(project, tmp_path):
    start_history().commit("2020-03-01", "Work", {}).commit("2021-01-05", "End", {}).write(project)
    run_git(tmp_path, "clone", "-q", "--depth", 1, project.as_uri(), "shallow")
    (tmp_path / "plain").mkdir()
    remedies = {"shallow": "--unshallow", "plain": "not a git repository", project: "--fix-pattern"}
    for directory, remedy in remedies.items():
        result = run_cli(tmp_path / directory, program=main)
        assert (result.code, remedy in result.err.splitlines()[-1]) == (2, True)
    assert not (project / ".smellgauge").exists()


def test_a_repositorys_configuration_runs_nothing(project):
    history = start_history({"a.py": build_module(), ".gitattributes": "* diff=x filter=x\n"})
    history.commit("2020-03-01", "Fix one", {"a.py": build_module(one="3")})
    history.commit("2021-01-05", "End", {}).write(project)
    for key in (
        "diff.x.textconv",
        "diff.x.command",
        "diff.external",
        "core.fsmonitor",
        "filter.x.clean",
    ):
        run_git(project, "config", key, "touch ran")
    assert run_cli("mine", "--window", 12, program=main).code == 0
    assert not (project / "ran").exists()
