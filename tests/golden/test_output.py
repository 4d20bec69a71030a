"""Snapshots of what users read. UPDATE_GOLDEN=1 rewrites them; review the diff."""

import os
from pathlib import Path

import pytest

from support import run_cli

EXPECTED_DIRECTORY = Path(__file__).parent / "testdata/expected"
COMMANDS = {
    "check.txt": "check --no-baseline",
    "check.json": "check --no-baseline --format json",
    "check.sarif": "check --no-baseline --format sarif",
    "check.github": "check --no-baseline --format github",
    "check.gitlab": "check --no-baseline --format gitlab",
    "metrics.txt": "metrics web shop/orders.py",
    "metrics.json": "metrics web shop/orders.py --format json",
    "metrics.csv": "metrics web shop/orders.py --format csv",
    "report.json": "report --format json",
    "explain-rule.txt": "explain busy-function",
    "explain-line.txt": "explain shop/orders.py:9",
}


def assert_matches_snapshot(name: str, actual: str) -> None:
    path = EXPECTED_DIRECTORY / name
    if os.environ.get("UPDATE_GOLDEN"):
        path.write_text(actual)
    assert actual == path.read_text()


@pytest.mark.parametrize("name", COMMANDS)
def test_command_output(stored_project, name):
    assert_matches_snapshot(name, run_cli(*COMMANDS[name].split()).out)


@pytest.mark.parametrize(("name", "arguments"), [("baseline", []), ("diff", ["--diff", "HEAD"])])
def test_regressions_and_improvements(stored_project, name, arguments):
    invoice = stored_project / "shop/invoice.py"
    invoice.write_text(invoice.read_text() + "    output.write(FOOTER)\n" * 40)
    (stored_project / "shop/receipt.py").write_text("def render_receipt(output):\n    pass\n")
    assert_matches_snapshot(f"{name}.txt", run_cli("check", *arguments).out)
    assert_matches_snapshot(f"{name}.json", run_cli("check", "--format", "json", *arguments).out)
