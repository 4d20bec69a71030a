import pytest

from support import get_flagged, run_cli, write_files
from support.code import make_long_function

BODY = make_long_function().partition("\n")[2]


@pytest.mark.parametrize(
    ("declaration", "silenced"),
    [
        ("def f():  # smellgauge: ignore[long-method]", True),
        ("def f():  # noqa: C901  smellgauge: ignore[deep-nesting, long-method] a table", True),
        ("def f():  # smellgauge: ignore", True),
        ("def f(\n  a,\n):  # smellgauge: ignore[long-method]", True),
        ("# smellgauge: ignore[long-method]\n# It is a table.\n@cached\ndef f():", True),
        ("# smellgauge: ignore-file\nx = 1\n\ndef f():", True),
        ("# smellgauge: ignore-file[long-method]\n\ndef f():", True),
        ("# smellgauge: ignore-file[god-class]\n\ndef f():", False),
        ("def f():  # smellgauge: ignore[deep-nesting]", False),
        ("def f():  # smellgauge: ignored", False),
        ("x = 1  # smellgauge: ignore\ndef f():", False),
        ("# smellgauge: ignore\n\ndef f():", False),
        ("def f(a='# smellgauge: ignore'):", False),
        ("def f():\n    # smellgauge: ignore\n    def g(): pass", False),
    ],
)
def test_comment_position(project, declaration, silenced):
    write_files(project, {"a.py": f"{declaration}\n{BODY}"})
    assert get_flagged() == ([] if silenced else [("f", "long-method")])


@pytest.mark.parametrize(
    ("comment", "nested", "expected"),
    [
        ("ignore[long-method]", "", []),
        ("ignore", "", []),
        ("ignore[long-method]", "function g() {}\n", [("f", "long-method")]),
    ],
)
def test_a_comment_that_a_formatter_moved_into_the_body(project, comment, nested, expected):
    source = f"function f() {{\n// smellgauge: {comment}\n{nested}" + "log();\n" * 120 + "}\n"
    write_files(project, {"a.ts": source})
    assert get_flagged() == expected


def test_a_moved_class_comment_skips_the_first_method(project):
    methods = "".join(f"m{n}() {{\nreturn this.x;\n}}\n" for n in range(900))
    write_files(project, {"a.ts": f"class A {{\n// smellgauge: ignore[large-class]\n{methods}}}"})
    assert get_flagged("--select", "large-class") == []


def test_a_mistyped_directive_suppresses_nothing_and_is_reported(project):
    write_files(
        project, {"a.py": make_long_function(comment="  # smellgauge: ignore(long-method)")}
    )
    result = run_cli("check")
    assert (result.code, "warning: a.py:1: " in result.err) == (1, True)


def test_a_misspelt_rule_is_corrected(project):
    write_files(project, {"a.py": make_long_function(comment="  # smellgauge: ignore[long-metod]")})
    result = run_cli("check")
    assert result.code == 1
    assert "a.py:1: unknown rule `long-metod`; did you mean `long-method`?" in result.err
