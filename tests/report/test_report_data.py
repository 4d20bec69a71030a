"""`report --format json`, which is also the data of the page."""

import json
import shutil

import pytest

from support import get_findings, run_cli, write_files
from support.code import make_long_function
from support.history import History, add_submodule, commit_all, run_git
from support.report_project import GROUP_FILES, SETTINGS, write_report_project


@pytest.fixture
def repository(project):
    return write_report_project(project)


def read_report(*arguments: str) -> dict:
    result = run_cli("report", "--format", "json", "--jobs", "1", *arguments)
    assert result.code == 0, result.err
    return result.json


def count_by_directory(point: dict) -> dict[str, int]:
    return {entry["path"]: entry["findings"] for entry in point["directories"] if entry["findings"]}


def test_json_goes_to_stdout_unless_output_is_given(repository):
    report = read_report()
    assert not (repository / "smellgauge-report.html").exists()
    assert run_cli("report", "--format", "json", "--output", "r.json").out == "Wrote r.json.\n"
    assert json.loads((repository / "r.json").read_text()) == report
    assert (report["hotspots"][0]["path"], report["trend"]) == ("billing/invoices.py", None)


def test_the_summary_accounts_for_check_and_the_baseline(repository):
    run_cli("baseline")
    suppressed = make_long_function(
        "hidden", comment="  # smellgauge: ignore[long-method]", step="x"
    )
    write_files(repository, {"a.py": make_long_function("added", step="add"), "b.py": suppressed})
    report, check = read_report(), run_cli("check", "--format", "json").json
    summary = report["summary"]
    assert (summary["reported"], summary["baselined"], summary["suppressed"]) == (
        1,
        check["known"],
        1,
    )
    assert summary["findings"] == len(get_findings("--no-baseline"))
    findings = [finding for hotspot in report["hotspots"] for finding in hotspot["findings"]]
    assert [f["entity"] for f in findings if f["gate"] == "reported"] == ["added"]


def test_each_trend_point_equals_a_check_of_its_commit(repository):
    trend = read_report("--since", "HEAD~2")["trend"]
    assert [(c["status"], c["entity"]) for c in trend["changes"]] == [
        ("new", "refund_order"),
        ("resolved", "export_rows"),
    ]
    assert [point["findings"] for point in trend["points"]] == [6, 5, 6]
    for point in trend["points"]:
        run_git(repository, "checkout", "-q", point["commit"] or "main")
        summary = read_report()["summary"]
        assert point["findings"] == len(get_findings())
        assert point["findings_per_1000_lines"] == summary["findings_per_1000_lines"]


def test_the_trend_counts_duplicates_and_cycles_at_every_commit(project):
    write_files(project, GROUP_FILES)
    commit_all(project)
    trend = read_report("--since", "HEAD")["trend"]
    expected = {"cyclic-dependency": 1, "duplicate-code": 1}
    assert ([point["rules"] for point in trend["points"]], trend["changes"]) == ([expected] * 2, [])


def test_the_trend_uses_todays_settings_and_paths(repository):
    settings = 'select = ["complex-method"]\nlimits = { complex-method = 20 }'
    write_files(repository, {"smellgauge.toml": settings})
    run_git(repository, "mv", "billing", "payments")
    trend = read_report("--since", "HEAD~2", "payments")["trend"]
    assert list(map(count_by_directory, trend["points"])) == [{"payments/": 1}] * 3
    assert trend["changes"] == []


@pytest.mark.parametrize(
    ("date", "start"), [("2025-06-15", "2025-06-01"), ("2001-01-01", "2025-01-01")]
)
def test_a_date_starts_the_trend_at_the_commit_before_it(repository, date, start):
    assert read_report("--since", date)["trend"]["points"][0]["time"].startswith(start)


def test_a_long_history_is_sampled_at_even_intervals(project):
    history = History()
    for day in range(1, 26):
        history.commit(f"2025-01-{day:02}", "Edit", {"a.py": "x = 1\n" * day})
    history.write(project)
    points = read_report("--since", "HEAD~24")["trend"]["points"]
    assert [point["code_lines"] for point in points] == list(range(1, 26, 2))


def test_the_trend_covers_a_submodule_and_a_nested_project_once(project, tmp_path):
    long_function = make_long_function()
    write_files(
        project, {"nested/smellgauge.toml": "", "nested/a.py": long_function, "nested/b.py": ""}
    )
    add_submodule(project, tmp_path / "library", "library", {"a.py": long_function})
    (project / "nested/a.py").unlink()
    first, last = read_report("--since", "HEAD")["trend"]["points"]
    assert count_by_directory(first) == {"library/": 1, "nested/": 1}
    assert count_by_directory(last) == {"library/": 1}


@pytest.mark.parametrize("reference", ["v9", "", "--all", "HEAD~2..HEAD", "^HEAD"])
def test_an_invalid_since_is_an_error(repository, reference):
    result = run_cli("report", f"--since={reference}")
    assert (result.code, result.out) == (2, "")
    assert "is neither a commit" in result.err


def test_since_needs_a_repository(repository):
    shutil.rmtree(repository / ".git")
    assert "is in no git repository" in run_cli("report", "--since", "HEAD").err


def test_coupled_files_are_listed_with_their_commits(repository):
    [pair] = read_report()["change_coupling"]
    assert pair["paths"] == ["billing/invoices.py", "web/views.py"]
    assert (pair["shared_commits"], pair["total_commits"]) == (5, 5)
    assert pair["examples"][0]["subject"] == "Add <b>field</b> 6"


@pytest.mark.parametrize(
    ("paths", "commit_count"),
    [
        pytest.param(["a/x.py", "b/y.py"], 3, id="few commits"),
        pytest.param(["a/x.py", "a/y.py"], 5, id="one directory"),
        pytest.param(["a/x.py", "tests/test_x.py"], 5, id="test"),
        pytest.param(["include/x.h", "src/x.c"], 5, id="header"),
        pytest.param([f"d{n}/x.py" for n in range(31)], 5, id="large commits"),
    ],
)
def test_expected_co_changes_are_not_coupling(project, paths, commit_count):
    history = History().commit("2025-01-01", "Start", {"smellgauge.toml": SETTINGS})
    for number in range(commit_count):
        history.commit("2025-02-01", "Edit", dict.fromkeys(paths, f"x = {number};\n"))
    history.write(project)
    report = read_report()
    assert (report["files"][0]["changes"], report["change_coupling"]) == (commit_count, [])


def test_the_trend_runs_no_command_from_the_repository_config(repository):
    write_files(repository, {".gitattributes": "* diff=x filter=x\n"})
    run_git(repository, "mv", "legacy/export.py", "legacy/rows.py")
    commit_all(repository)
    for key in ("diff.x.textconv", "diff.external", "core.fsmonitor", "filter.x.clean"):
        run_git(repository, "config", key, "touch ran")
    assert read_report("--since", "HEAD~3")["trend"]["points"]
    assert not (repository / "ran").exists()


def test_the_trend_counts_cycles_at_earlier_commits(repository):
    settings = 'select = ["cyclic-dependency"]'
    write_files(repository, {"smellgauge.toml": settings, "a.py": "import b", "b.py": "import a"})
    run_git(repository, "add", ".")
    run_git(repository, "commit", "-qm", "Add a cycle")
    run_git(repository, "commit", "-qm", "Change nothing", "--allow-empty")
    trend = read_report("--since", "HEAD~1")["trend"]
    assert {point["findings"] for point in trend["points"]} == {1}
    assert trend["changes"] == []
