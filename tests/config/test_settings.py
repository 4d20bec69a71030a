import pytest

from support import get_findings, get_flagged, run_cli, write_files
from support.code import make_large_class, make_long_function, make_wide_function

LONG, WIDE = ("long", "long-method"), ("wide", "long-parameter-list")


@pytest.fixture(autouse=True)
def smelly(project):
    write_files(project, {"a.py": make_long_function() + make_wide_function()})


@pytest.mark.parametrize(
    ("settings", "arguments", "expected"),
    [
        ("", [], [LONG, WIDE]),
        ('select = ["long-method"]', [], [LONG]),
        ('ignore = ["long-method"]', [], [WIDE]),
        ('ignore = ["long-method"]', ["--select", "long-method"], [LONG]),
        ('ignore = ["long-method"]', ["--select", "all"], [WIDE]),
        ('select = []\nextend-select = ["long-method"]', [], [LONG]),
        ("", ["--ignore", "long-method,long-parameter-list"], []),
    ],
)
def test_selection(project, settings, arguments, expected):
    write_files(project, {"smellgauge.toml": settings})
    assert get_flagged(*arguments) == expected


def test_pyproject_and_its_precedence(project):
    write_files(
        project, {"pyproject.toml": '\ufeff[tool.smellgauge]\r\nignore = ["long-method"]\r\n'}
    )
    assert get_flagged() == [WIDE]
    write_files(project, {"smellgauge.toml": 'ignore = ["long-parameter-list"]'})
    assert get_flagged() == [LONG]


def test_a_broken_pyproject_that_is_not_ours_stops_nothing(project):
    write_files(project, {"pyproject.toml": "[project\n"})
    assert get_flagged() == [LONG, WIDE]


def test_one_of_several_limits_can_be_set(project):
    settings = "limits.god-class = { code_lines = 10 }"
    write_files(
        project, {"a.py": make_large_class(methods=20, fields=20), "smellgauge.toml": settings}
    )
    [found] = get_findings()
    assert found["source"] == "configured"
    assert [condition["source"] for condition in found["conditions"]] == ["configured", "learned"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("exlude = []", "unknown key `exlude`; did you mean `exclude`?"),
        ('thresholds = "learnt"', "`thresholds`: unknown source `learnt`; did you mean `learned`?"),
        ('select = ["god_class"]', "`select`: unknown rule `god_class`; did you mean `god-class`?"),
        ('exclude = "build"', "`exclude`: expected `array`, got `str`"),
        ("limits.long-methods = 3", "did you mean `long-method`?"),
        ("limits.long-method = -1", "`limits.long-method`: expected a number"),
        ("limits.long-method = true", "`limits.long-method`: expected a number"),
        (
            "limits.god-class = 3",
            "say which limit, as in `{ effective_statements = 250, tcc = 0.33 }`",
        ),
        ("limits.god-class.lines = 3", "did you mean `code_lines`?"),
        ("select = [", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(project, settings, message):
    write_files(project, {"smellgauge.toml": settings})
    result = run_cli("check")
    assert (result.code, result.out) == (2, "")
    assert "smellgauge.toml" in result.err
    assert message in result.err
