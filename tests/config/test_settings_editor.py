import tomllib
from pathlib import Path

import pytest

from smellgauge.config.settings_editor import add_ignore_override

ADDED = {"paths": ["/a\\ \\[1\\].py"], "ignore": ["long-method"]}


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("smellgauge.toml", "# Why.", 1),
        ("smellgauge.toml", "# Why.\r\n[limits]\r\nlong-method = 9\r\n", 1),
        ("smellgauge.toml", "overrides = [{ paths = ['x'] }]  # Why.\n", 2),
        ("smellgauge.toml", "[[overrides]]  # Why.\npaths = ['x']\n[limits]\n", 2),
        ("pyproject.toml", "[tool.smellgauge]  # Why.\n[tool.other]\na = 1", 1),
        (
            "pyproject.toml",
            "[tool.smellgauge.limits]\n[a]  # Why.\n[tool.smellgauge.severity]\n",
            1,
        ),
        ("pyproject.toml", "[tool]\nsmellgauge = { ignore = [] }  # Why.\n", 1),
        ("pyproject.toml", "[tool]\nsmellgauge.ignore = []  # Why.\nother.a = 1\n", 1),
    ],
)
def test_an_override_is_added_once_and_nothing_else_changes(name, text, count):
    edited = add_ignore_override(text, Path(name), "a [1].py", "long-method")
    assert add_ignore_override(edited, Path(name), "a [1].py", "long-method") == edited
    assert "# Why." in edited
    assert edited.count("\r\n") == (edited.count("\n") if "\r" in text else 0)
    before, after = map(tomllib.loads, (text, edited))
    tables = [d["tool"]["smellgauge"] if "tool" in d else d for d in (before, after)]
    overrides = [table.pop("overrides", []) for table in tables][1]
    assert (len(overrides), overrides[-1], after) == (count, ADDED, before)
