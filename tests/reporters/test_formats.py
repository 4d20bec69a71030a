import csv
import io
import json
import re
import sys
from pathlib import Path

import jsonschema
import pytest

from support import get_findings, get_flagged, run_cli, write_files
from support.code import make_complex_function, make_long_function

HOSTILE = ["<script>alert(1)<", "::error::a,b%", "=cmd|' c'!A0", "two\nlines\x1b[31m ##[error]"]
SARIF_SCHEMA = Path(sys.prefix) / "sarif-2.1.0.json"  # put there by tests/run


@pytest.fixture
def hostile(project):
    """Paths and function names that try to be more than text."""
    body = "    text = log('</script><img src=x onerror=alert(1)>');\n" * 120
    for name in HOSTILE:
        write_files(project, {f"{name}.js": f"x = {{ {json.dumps(name)}() {{\n{body}}} }};\n"})
    write_files(project, {"broken.py": "x = = 1\n"})
    return project


def test_text_stays_text(hostile):
    for command in ("check", "metrics"):
        out = run_cli(command).out
        assert not re.search(r"\x1b|^\s*::|##\[|^lines", out, re.MULTILINE)


def test_colour_only_where_enabled(project, monkeypatch):
    write_files(project, {"a.py": make_long_function()})
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[33mlong-method\x1b[0m" in run_cli("check").out
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in run_cli("check").out


def test_github_annotations(hostile):
    lines = run_cli("check", "--format", "github").out.splitlines()[:-1]
    command = re.compile(r"::(warning|notice) file=[^:,]+,line=1(,\w+=[^:,]+)+::[^\x1b]+")
    assert [bool(command.fullmatch(line)) for line in lines] == [True] * 5
    assert lines[0].startswith("::warning file=%3A%3Aerror%3A%3Aa%2Cb%25.js,line=1,col=7,")


def test_gitlab_code_quality(hostile):
    result = run_cli("check", "--format", "gitlab")
    assert [issue["location"]["path"][:-3] for issue in result.json] == sorted(HOSTILE)
    assert {tuple(issue) for issue in result.json} == {
        ("description", "check_name", "fingerprint", "severity", "location")
    }
    assert len({issue["fingerprint"] for issue in result.json}) == 4
    assert "broken.py:1: syntax error" in result.err


def test_sarif(hostile):
    document = run_cli("check", "--format", "sarif").json
    (sarif_run,) = document["runs"]
    uris = [
        r["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        for r in sarif_run["results"]
    ]
    assert [bool(re.fullmatch(r"[\w%.]+", uri)) for uri in uris] == [True] * 4
    assert "What to do" in sarif_run["tool"]["driver"]["rules"][0]["help"]["markdown"]
    assert len(sarif_run["invocations"][0]["toolExecutionNotifications"]) == 1
    if not SARIF_SCHEMA.exists():
        pytest.skip("the SARIF schema comes from npm, which is not installed")
    jsonschema.validate(document, json.loads(SARIF_SCHEMA.read_text()))


def test_fingerprints_survive_edits_and_tell_duplicate_names_apart(project):
    write_files(project, {"a.py": make_long_function() * 2})
    before = [finding["fingerprint"] for finding in get_findings()]
    write_files(project, {"a.py": "import os\n" + make_long_function(lines=130) * 2})
    assert [finding["fingerprint"] for finding in get_findings()] == before
    assert len(set(before)) == 2


def test_csv_holds_no_formula(hostile):
    rows = list(csv.DictReader(io.StringIO(run_cli("metrics", "--format", "csv").out)))
    assert [(row["code_lines"], row["tcc"]) for row in rows] == [("122", "")] * 4
    assert not any(cell.startswith("=") or "\x1b" in cell for row in rows for cell in row.values())


def test_settings_for_paths(project):
    settings = """
        ignore = ["complex-method"]
        [[overrides]]
        paths = ["old/"]
        limits.long-method = 500
        [[overrides]]
        paths = ["**/strict.py"]
        extend-select = ["complex-method"]
    """
    both = make_long_function() + make_complex_function(branches=22)
    write_files(project, dict.fromkeys(("a.py", "old/a.py", "old/strict.py"), both))
    write_files(
        project,
        {"smellgauge.toml": settings, "own/a.py": both, "own/smellgauge.toml": 'ignore = ["all"]'},
    )
    found = [
        (finding["path"], finding["rule"]) for finding in get_findings("--thresholds", "fixed")
    ]
    assert found == [("a.py", "long-method"), ("old/strict.py", "complex-method")]
    assert get_flagged("old", "--ignore", "complex-method") == []


def test_unused_suppressions_are_listed(project):
    comment = "  # smellgauge: ignore[long-method, deep-nesting, lazy-class]"
    write_files(
        project, {"a.py": make_long_function(comment=comment) + "# smellgauge: ignore\nx = 1\n"}
    )
    result = run_cli("check", "--format", "json")
    unused = [(entry["line"], entry["rule"]) for entry in result.json["unused_suppressions"]]
    assert (result.code, unused) == (0, [(1, "deep-nesting"), (121, None)])


def test_explain(project):
    write_files(project, {"a.py": "x = 1\n" + make_long_function()})
    rule, line = run_cli("explain", "long-method").out, run_cli("explain", "a.py:50").out
    assert "What to do: Extract" in rule
    assert re.search(r"python: on; effective_statements 45 to 65 \(learned .* was fixed", rule)
    assert line.startswith(
        "a.py:2: function `long`\n\nlong-method: `long` has 119 effective statements"
    )
    assert "could be a function that takes `log` and returns nothing" in line
    assert "Fix risk: " in line
    assert "did you mean `long-method`" in run_cli("explain", "long-methods").err
    assert "has only 122 lines" in run_cli("explain", "a.py:900").err
