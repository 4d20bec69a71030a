import pytest

from support import get_findings, run_cli, write_files
from support.code import make_long_function

OVERRIDE = "[[overrides]]\npaths = ['core/']\nseverity.long-method = 'error'"


@pytest.mark.parametrize(
    ("settings", "fail_on", "code"),
    [
        ("", "warning", 1),
        ("", "never", 0),
        ("", "error", 2),
        ("severity.long-method = 'error'", "error", 1),
        ("severity.long-method = 'info'", "warning", 0),
        ("severity.lazy-class = 'error'", "error", 2),
        (OVERRIDE, "error", 0),
        ("severity.long-method = 'fatal'", "info", 2),
    ],
)
def test_the_exit_code(project, settings, fail_on, code):
    write_files(project, {"a.py": make_long_function(), "smellgauge.toml": settings})
    assert run_cli("check", "--fail-on", fail_on).code == code


def test_a_gate_that_cannot_fail_says_how_to_fix_it(project):
    write_files(project, {"a.py": make_long_function(), "smellgauge.toml": "fail-on = 'error'"})
    assert "no enabled rule has that severity" in run_cli("check").err


def test_an_override_sets_the_severity_of_its_paths(project):
    files = dict.fromkeys(("a.py", "core/a.py"), make_long_function())
    write_files(project, files | {"smellgauge.toml": OVERRIDE})
    assert [finding["severity"] for finding in get_findings()] == ["warning", "error"]
