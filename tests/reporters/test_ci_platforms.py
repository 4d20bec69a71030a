import pytest

from support import run_cli, write_files
from support.code import make_long_function


@pytest.fixture
def monorepo(project, monkeypatch):
    for name in ("api", "web"):
        write_files(project, {f"{name}/a.py": make_long_function(), f"{name}/smellgauge.toml": ""})
    monkeypatch.chdir(project / "api")


def test_gitlab_paths_and_fingerprints_are_those_of_the_repository(monorepo):
    result = run_cli("check", "..", "--format", "gitlab")
    assert [issue["location"]["path"] for issue in result.json] == ["api/a.py", "web/a.py"]
    assert len({issue["fingerprint"] for issue in result.json}) == 2
    assert run_cli("check", "--format", "gitlab").json == result.json[:1]
    assert result.err.endswith("2 findings in 2 files.\n")


def test_github_messages_start_with_the_position(monorepo):
    annotation = run_cli("check", "--format", "github").out
    assert annotation.startswith("::warning file=api/a.py,line=1,")
    assert "::api/a.py:1:5: long-method `long` has" in annotation


def test_sarif_has_what_code_scanning_needs(monorepo):
    result = run_cli("check", "..", "--format", "sarif")
    first, second = result.json["runs"][0]["results"]
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "api/a.py"},
        "region": {"startLine": 1, "startColumn": 5, "endLine": 120, "endColumn": 13},
    }
    assert len({r["partialFingerprints"]["primaryLocationLineHash"] for r in (first, second)}) == 2
    assert result.err.endswith("2 findings in 2 files.\n")
