"""`check --diff` in the states that real repositories are in."""

import pytest

from support import get_findings, get_flagged, run_cli, write_files
from support.code import make_long_function
from support.history import add_submodule, commit_all, run_git

LONG = make_long_function()
WORSE = make_long_function(lines=160)


@pytest.fixture
def repository(project):
    write_files(project, {"src/a.py": LONG})
    commit_all(project)
    return project


def test_a_submodule_is_compared_with_its_recorded_commit(repository, tmp_path):
    add_submodule(repository, tmp_path / "library", "library", {"b.py": LONG})
    run_git(repository, "tag", "base")
    assert get_flagged("--diff", "base") == []
    write_files(repository, {"library/b.py": WORSE})
    commit_all(repository / "library")
    assert [finding["status"] for finding in get_findings("--diff", "base")] == ["worse"]
    assert [finding["status"] for finding in get_findings("--diff", "base~1")] == ["new"]


@pytest.mark.parametrize("object_filter", ["blob:none", "tree:0"])
def test_a_partial_clone_gets_the_command_that_fixes_it(repository, monkeypatch, object_filter):
    write_files(repository, {"src/a.py": f"import os\n{LONG}"})
    commit_all(repository)
    run_git(repository, "config", "uploadpack.allowFilter", "true")
    clone = repository.with_name("clone")
    run_git(repository, "clone", "-q", f"--filter={object_filter}", repository.as_uri(), clone)
    monkeypatch.chdir(clone)
    result = run_cli("check", "--diff", "HEAD~1")
    assert (result.code, "partial clone" in result.err) == (2, True)
    run_git(clone, *result.err.split("`")[-2].split()[1:])
    assert run_cli("check", "--diff", "HEAD~1").code == 0


def test_the_variables_of_a_hook_do_not_redirect_git(repository, monkeypatch):
    write_files(repository, {"src/smellgauge.toml": ""})
    variables = {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index", "GIT_LITERAL_PATHSPECS": "1"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert get_flagged("--diff", "main") == []


def test_a_rename_of_the_letter_case_alone(repository):
    """The link stands in for a file system that ignores case."""
    (repository / "src/a.py").rename(repository / "src/A.py")
    (repository / "src/a.py").symlink_to("A.py")
    assert get_flagged("--diff", "main") == []


def test_a_renamed_project_directory(repository):
    write_files(repository, {"src/smellgauge.toml": ""})
    commit_all(repository)
    (repository / "src").rename(repository / "service")
    assert get_flagged("--diff", "main") == []


def test_a_filtered_file_is_never_called_new(project):
    run_git(project, "init", "-q", "-b", "main")
    run_git(project, "config", "filter.secret.clean", "base64")
    write_files(project, {".gitattributes": "*.py filter=secret\n", "a.py": LONG})
    commit_all(project)
    assert run_cli("check", "--diff", "main").code == 0
    write_files(project, {"a.py": f"import os\n{LONG}"})
    result = run_cli("check", "--diff", "main", "--format", "json")
    assert (result.code, result.json["findings"]) == (2, [])
    assert "through a filter" in result.json["skipped"][0]["reason"]


def test_files_outside_a_sparse_checkout_are_not_called_fixed(repository):
    run_git(repository, "sparse-checkout", "set", "docs")
    assert run_cli("check", "--diff", "main", "--format", "json").json["improvements"] == []
