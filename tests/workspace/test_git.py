"""Which files of a repository are checked."""

import os

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from smellgauge.workspace.patterns import Patterns, list_path_entries
from support import get_findings, run_cli, write_files
from support.code import make_long_function
from support.history import add_submodule, commit_all, run_git

LONG = make_long_function()


def list_reported_paths(*arguments):
    return [finding["path"] for finding in get_findings(*arguments)]


@pytest.mark.parametrize("source", ["git", "gitignore-only", "exclude"])
@pytest.mark.parametrize("patterns", [["*", "!*/", "!keep.py"], ["gen/**", "!gen/keep.py"]])
def test_a_reincluded_file_is_checked(project, source, patterns):
    write_files(project, {"gen/keep.py": LONG, "gen/other.py": LONG})
    if source == "exclude":
        write_files(project, {"smellgauge.toml": f"exclude = {patterns}"})
    else:
        write_files(project, {".gitignore": "\n".join(patterns)})
    if source == "git":
        run_git(project, "init", "-q")
    assert list_reported_paths() == ["gen/keep.py"]


SEGMENTS = st.sampled_from(["a", "b", "*", "**", "a*", "?", "[ab]", "[^a]", "\\a", "*.py"])
PATTERNS = st.tuples(
    st.sampled_from(["", "!", "/", "!/"]),
    st.lists(SEGMENTS, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "/"]),
).map("".join)
PATHS = ["x.py", "a/x.py", "a/a", "a/b/a", "a/b/x.py", "b/a/b", "b/b"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(PATTERNS, min_size=1, max_size=4))
def test_patterns_agree_with_git(project, lines):
    write_files(project, dict.fromkeys(PATHS, "") | {".git/info/exclude": "\n".join(lines)})
    run_git(project, "init", "-q")
    patterns = Patterns(lines)
    visible = [
        path for path in PATHS if not any(map(patterns.match_entry, list_path_entries(path)))
    ]
    assert sorted(visible) == run_git(project, "ls-files", "-o", "--exclude-standard").split()


def test_a_tracked_file_under_an_ignore_pattern_is_checked(project):
    write_files(project, {"build/tracked.py": LONG})
    commit_all(project)
    write_files(project, {".gitignore": "build/", "build/output.py": LONG})
    assert list_reported_paths() == ["build/tracked.py"]


def test_global_ignores_and_ignorecase_apply(project, tmp_path, monkeypatch):
    write_files(tmp_path, {"config/git/ignore": "scratch.py"})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    write_files(project, {".gitignore": "OUT/"})
    commit_all(project)
    run_git(project, "config", "core.ignorecase", "true")
    write_files(project, dict.fromkeys(("a.py", "new/scratch.py", "new/b.py", "out/c.py"), LONG))
    assert list_reported_paths() == ["a.py", "new/b.py"]


def test_worktrees(project, monkeypatch):
    write_files(project, {"a.py": LONG})
    commit_all(project)
    run_git(project, "worktree", "add", "-q", "trees/one")
    write_files(project, {".git/info/exclude": "local.py", "trees/one/local.py": LONG})
    assert list_reported_paths() == ["a.py"]
    monkeypatch.chdir(project / "trees/one")
    assert list_reported_paths() == ["a.py"]


def test_a_vendored_submodule_is_left_out_also_when_named(project, tmp_path):
    add_submodule(project, tmp_path / "library", "third_party/library", {"a.py": LONG})
    assert list_reported_paths() == list_reported_paths("third_party/library/a.py") == []
    assert "vendored code" in run_cli("check", "third_party/library/a.py").err
    assert "a.py:1" in run_cli("metrics").out
    write_files(project, {"smellgauge.toml": 'include = ["third_party/"]'})
    assert list_reported_paths() == ["third_party/library/a.py"]


def test_gits_whole_message_is_passed_on(project, monkeypatch):
    write_files(project, {"a.py": LONG})
    commit_all(project)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    results = [run_cli(*command.split()) for command in ("check", "check --diff main", "report")]
    assert [result.code for result in results] == [1, 2, 0]
    assert all("--add safe.directory" in result.err for result in results)
    assert "no git history" not in results[2].err


@pytest.mark.parametrize("table", ["tool.uv.sources", "tool.poetry.dependencies"])
def test_a_dependency_on_smellgauge_makes_no_project(project, table):
    dependency = f'[{table}]\nsmellgauge = {{ git = "https://example.com/smellgauge" }}'
    write_files(project, {"api/pyproject.toml": dependency, "api/a.py": LONG})
    write_files(project, {"smellgauge.toml": 'exclude = ["api/a.py"]'})
    assert list_reported_paths() == list_reported_paths("api") == []


def test_a_linked_pyproject_is_read(project):
    write_files(project, {"a.py": LONG, "config/p.toml": "[tool]\nsmellgauge.ignore = ['all']"})
    (project / "pyproject.toml").symlink_to("config/p.toml")
    assert list_reported_paths() == []


def test_a_named_file_that_is_left_out_gets_the_reason(project):
    write_files(
        project, {"tests/a.py": LONG, "b.py": LONG, "smellgauge.toml": "exclude = ['b.py']"}
    )
    errors = run_cli("check", "tests/a.py", "b.py").err
    assert "tests/a.py is left out: its path follows a convention for tests" in errors
    assert "b.py is left out: the `exclude` setting matches it" in errors
    assert run_cli("check", "--filter-paths", "b.py", "smellgauge.toml")[::2] == (0, "")
