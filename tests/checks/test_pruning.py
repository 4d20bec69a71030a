"""A plain check leaves small definitions unmeasured. That may change no finding."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellgauge.checks.thresholds import STRICTEST
from smellgauge.config.settings import Settings
from smellgauge.metrics.measure import measure_source
from smellgauge.metrics.pruning import PRUNING_LIMITS
from support import get_flagged, run_cli, write_files
from support.code import (
    make_complex_function,
    make_large_class,
    make_long_function,
    make_wide_function,
)
from support.evaluation import create_evaluator, evaluate_facts

EVALUATOR = create_evaluator(Settings(thresholds=STRICTEST))


def build_near_limit(kind, metric, build):
    return st.integers(PRUNING_LIMITS[kind][metric] - 1, PRUNING_LIMITS[kind][metric] + 2).map(
        build
    )


def make_nested_function(depth):
    heads = "".join(f"{' ' * n}if a:\n" for n in range(1, depth + 1))
    return f"def deep(a):\n{heads}{' ' * depth} pass\n"


def make_one_line_function(statements):
    return f"def dense(a): {'a = 1; ' * statements}\n"


def make_nested_ternaries(depth):
    return f"def choose(a): return {'(' * depth}a{' if a else a)' * depth}\n"


definitions = st.one_of(
    st.integers(29, 47).map(make_one_line_function),
    st.integers(4, 8).map(make_nested_ternaries),
    st.integers(4, 7).map(lambda n: "class Dense:\n" + f" {make_one_line_function(40)}" * n),
    build_near_limit("function", "code_lines", lambda n: make_long_function(lines=n)),
    build_near_limit("function", "cyclomatic", lambda n: make_complex_function(branches=n - 1)),
    build_near_limit("function", "parameters", lambda n: make_wide_function(parameters=n)),
    build_near_limit("function", "nesting", make_nested_function),
    build_near_limit(
        "function", "condition_operators", lambda n: f"def c(a):\n if a{' or a' * n}: pass\n"
    ),
    build_near_limit(
        "class", "code_lines", lambda n: make_large_class(methods=70) + "    a = 1\n" * (n - 141)
    ),
)


@settings(max_examples=60)
@given(st.lists(definitions, min_size=1, max_size=4))
def test_the_default_rules_find_the_same_in_pruned_facts(pieces):
    pruned, full = (
        measure_source("".join(pieces), "python", prune_small_entities=is_pruned)
        for is_pruned in (True, False)
    )
    assert EVALUATOR.supports_pruning
    assert evaluate_facts(EVALUATOR, pruned) == evaluate_facts(EVALUATOR, full)
    assert pruned.file_entity.metrics == full.file_entity.metrics


def test_a_small_base_class_still_excuses_its_overrides(project):
    method = make_wide_function(indent="    ")
    write_files(project, {"base.py": "class Base:\n    def wide(self, *given): pass\n"})
    write_files(
        project, {"a.py": f"from base import Base\nclass A(Base):\n{method}class B:\n{method}"}
    )
    assert get_flagged() == [("B.wide", "long-parameter-list")]


@pytest.mark.parametrize(
    ("setting", "found"),
    [
        ("limits.long-method = 9", ("f", "long-method")),
        ('[[overrides]]\npaths = ["a.py"]\nlimits.long-method = 9', ("f", "long-method")),
        ('extend-select = ["lazy-class"]', ("Big", "lazy-class")),
    ],
)
def test_what_a_plain_check_has_cached_hides_nothing_later(project, setting, found):
    write_files(project, {"a.py": make_long_function("f", lines=10) + make_large_class(methods=1)})
    assert get_flagged() == []
    write_files(project, {"smellgauge.toml": setting})
    assert get_flagged() == [found]
    assert run_cli("metrics") == run_cli("metrics", "--no-cache")
