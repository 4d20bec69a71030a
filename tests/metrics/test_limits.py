"""Inputs that crash the grammar or make it slow."""

import sys

import pytest

from smellgauge.core.errors import UnmeasurableError
from smellgauge.metrics.measure import MAX_NESTING, measure_source


def make_nested_ifs(depth: int, separator: str = "") -> str:
    lines = (f"{' ' * level}if x:\n{separator}" for level in range(1, depth + 1))
    return f"def f(x):\n{''.join(lines)}{' ' * (depth + 1)}pass\n"


@pytest.mark.parametrize("separator", ["", "# comment\n"])
def test_deep_indentation_is_refused_before_it_crashes_the_parser(separator):
    assert (
        measure_source(make_nested_ifs(250, separator), "python").entities[0].metrics["nesting"]
        == 250
    )
    with pytest.raises(UnmeasurableError, match="indented"):
        measure_source(make_nested_ifs(600, separator), "python")


def test_deep_syntax():
    def make_nested_calls(depth):
        return f"def f(): return {'g(' * depth}{')' * depth}"

    assert (
        measure_source(make_nested_calls(MAX_NESTING), "python").entities[0].metrics["calls"] == 1
    )
    with pytest.raises(UnmeasurableError, match="nested"):
        measure_source(make_nested_calls(50_000), "python")


def test_a_long_chain_is_not_nesting():
    facts = measure_source("def f(): return " + " and ".join(["a"] * 30_000), "python")
    assert facts.entities[0].metrics["cyclomatic"] == 30_000


def test_long_comment_runs_keep_strings_and_suppressions():
    run = "    # note\n" * 10_000
    source = (
        f'def f():\n    x = """\n{run}    # end"""\n{run}    # smellgauge: ignore-file\n    y\n'
    )
    facts = measure_source(source, "python")
    assert facts.entities[0].metrics["code_lines"] == 10_004
    assert (facts.unparsed_ranges, [suppression.line for suppression in facts.suppressions]) == (
        [],
        [20_004],
    )


def test_size():
    with pytest.raises(UnmeasurableError, match="over the limit"):
        measure_source("#" * 5_000_000, "python")


def test_broken_code_is_located_and_the_rest_measured():
    facts = measure_source("def a(): pass\n\ndef b():\n    x = = 1\n\ndef c(): pass\n", "python")
    assert facts.unparsed_ranges == [(4, 4)]
    assert [entity.name for entity in facts.entities] == ["a", "b", "c"]


def test_recursion_error_in_lizard_is_reported(request):
    limit = sys.getrecursionlimit()
    request.addfinalizer(lambda: sys.setrecursionlimit(limit))
    sys.setrecursionlimit(500)  # lizard takes quadratic time to reach a higher limit
    with pytest.raises(UnmeasurableError, match="nested"):
        measure_source("fn f() {" + "if a {" * 1000, "rust")
