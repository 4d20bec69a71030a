"""One cause gives one finding."""

import pytest

from support import get_findings, get_flagged, run_cli, write_files
from support.code import make_large_class, make_long_function
from support.history import commit_all

FIXED = "--thresholds", "fixed"


def make_function(nested_ifs, steps, comment=""):
    """Its cognitive complexity is 3 + 3 * `nested_ifs`."""
    ifs = "".join(f"   if a{n}: b = {n}\n" for n in range(nested_ifs))
    tail = "".join(f" step({n})\n" for n in range(steps))
    return f"def f(rows):{comment}\n for row in rows:\n  while row:\n   pass\n{ifs}{tail}"


@pytest.mark.parametrize(
    ("source", "worst", "other"),
    [
        (make_function(16, 20), "cognitive-complexity", "long-method, with 55 effective statements (limit 50"),
        (make_function(8, 90), "long-method", "cognitive-complexity, with effective cognitive complexity 27"),
    ],
)  # fmt: skip
def test_the_finding_names_the_worst_aspect_and_states_the_others(project, source, worst, other):
    write_files(project, {"a.py": source})
    [finding] = get_findings(*FIXED)
    assert finding["rule"] == worst
    assert f" Also {other}" in finding["message"]
    assert [merged["rule"] for merged in finding["merged"]] == [other.partition(",")[0]]


@pytest.mark.parametrize("setting", ['severity.long-method = "error"', "limits.long-method = 30"])
def test_a_higher_severity_or_a_configured_limit_leads_the_group(project, setting):
    write_files(project, {"a.py": make_function(16, 20), "smellgauge.toml": setting})
    assert get_flagged(*FIXED) == [("f", "long-method")]


def test_a_replaced_rule_is_stated_only_if_its_limit_is_stricter(project):
    write_files(project, {"a.py": make_large_class(fields=50)})
    assert "Also" not in get_findings(*FIXED)[0]["message"]
    write_files(project, {"smellgauge.toml": "limits.god-class.effective_statements = 400"})
    assert "Also large-class, with 450 effective statements (limit 300" in get_findings(*FIXED)[0]["message"]  # fmt: skip


@pytest.mark.parametrize(
    ("rule", "is_suppressed"),
    [
        ("cognitive-complexity", True),
        ("long-method", True),
        ("complex-method", True),
        ("brain-method", True),
        ("deep-nesting", False),
        ("long-parameter-list", False),
    ],
)
def test_suppressing_one_aspect_uncovers_no_other(project, rule, is_suppressed):
    write_files(project, {"a.py": make_function(16, 20, f"  # smellgauge: ignore[{rule}]")})
    report = run_cli("check", *FIXED, "--format", "json").json
    counts = [len(report[key]) for key in ("suppressed", "findings", "unused_suppressions")]
    assert counts == ([1, 0, 0] if is_suppressed else [0, 1, 1])


@pytest.mark.parametrize(("steps", "expected"), [(23, []), (40, ["worse"]), (90, ["worse"])])
def test_the_gate_compares_every_aspect(project, steps, expected):
    write_files(project, {"a.py": make_function(16, 20)})
    commit_all(project)
    write_files(project, {"a.py": make_function(16, steps)})
    assert [finding["status"] for finding in get_findings(*FIXED, "--diff", "HEAD")] == expected


def make_class_with_long_method(lines, methods):
    method = make_long_function(lines=lines).replace("\n ", "\n     ")
    return f"{make_large_class(methods=methods)}    {method}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (make_large_class(methods=800), ["Big"]),
        (make_large_class(methods=800) + make_large_class("Other", 800), ["a.py", "Big", "Other"]),
        ("".join(make_large_class(f"C{n}", 200) for n in range(4)), ["a.py"]),
        (make_class_with_long_method(300, 20), ["Big.long"]),
        (make_class_with_long_method(60, 280), ["Big", "Big.long"]),
    ],
    ids=["one class", "two classes", "small classes", "one method", "many methods"],
)
def test_a_file_or_class_does_not_restate_a_finding_inside_it(project, source, expected):
    write_files(project, {"a.py": source})
    assert [entity for entity, _ in get_flagged(*FIXED)] == expected


def test_a_file_of_methods_does_not_restate_their_class(project):
    methods = "".join(f"func (t T) M{n}() int {{ return t.f }}\n" for n in range(800))
    write_files(project, {"a.go": "package p\ntype T struct{}\n", "b.go": f"package p\n{methods}"})
    assert get_flagged(*FIXED) == [("p.T", "large-class")]


def test_a_configured_limit_on_a_file_always_applies(project):
    setting = "limits.large-file.effective_statements = 700"
    write_files(project, {"a.py": make_large_class(methods=800), "smellgauge.toml": setting})
    assert [entity for entity, _ in get_flagged(*FIXED)] == ["a.py", "Big"]
