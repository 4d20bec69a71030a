"""What every finding must be, whatever the code: believable, stable and clearable."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from smellgauge.checks.thresholds import ThresholdResolver
from smellgauge.config.registry import load_shipped_rules
from smellgauge.config.settings import Settings
from smellgauge.core.catalog import METRICS
from smellgauge.inference.thresholds.model import ModelRegistry
from smellgauge.languages import FAMILIES, LIZARD_LANGUAGES
from smellgauge.metrics.measure import measure_source
from support.code import make_large_class
from support.evaluation import create_evaluator, evaluate_facts

MODELS, RULES = ModelRegistry(), load_shipped_rules()
EVALUATOR = create_evaluator(Settings(select=["all"]), MODELS.load_model("python"))
STATEMENTS = (
    "a{0} = load{0}(p0)",
    "if a{0} and b: log({0})",
    "for x in a{0}:\n        if x: y{0} = x.f{0}",
    "log(p0)",
)
bodies = st.lists(st.sampled_from(STATEMENTS), min_size=15, max_size=120)


def make_function(body):
    return "def f(p0):\n" + "".join(f"    {line.format(n)}\n" for n, line in body)


def evaluate_source(source):
    return [
        e for e in evaluate_facts(EVALUATOR, measure_source(source, "python")) if e.entity == "f"
    ]


BRANCH_METRICS = ("cyclomatic", "cognitive", "nesting", "wmc")
# Each helper adds 1 to these.
HELPER_METRICS = {"function": (), "class": ("methods", "wmc"), "file": ("functions", "cyclomatic")}


@st.composite
def draw_refactoring(draw):
    """A kind of entity and its metrics, before and after it loses branches and gains helpers.

    Statements, calls, names and all other metrics change freely.
    """
    kind = draw(st.sampled_from(list(METRICS)))
    scale = 60 if kind == "function" else 400
    before, after = ({name: draw(st.integers(0, scale)) for name in METRICS[kind]} for _ in "ab")
    after |= {name: draw(st.integers(0, before[name])) for name in BRANCH_METRICS if name in before}
    after |= {n: before[n] for n in ("methods", "abstract_methods", "functions") if n in before}
    helper_count = draw(st.integers(0, 9))
    return kind, before, after | {name: after[name] + helper_count for name in HELPER_METRICS[kind]}


@pytest.mark.parametrize("language", sorted(set(FAMILIES) - set(LIZARD_LANGUAGES)))
@settings(max_examples=25)
@given(draw_refactoring())
def test_a_limit_keeps_to_its_band_and_never_recedes(language, case):
    kind, *versions = case
    blank = replace(measure_source("", "python").file_entity, kind=kind)
    limits = ThresholdResolver("learned", MODELS.load_model(language), {})
    for rule in (candidate for candidate in RULES.values() if candidate.kind == kind):
        before, after = (
            limits.resolve_thresholds(rule, replace(blank, metrics=metrics)) for metrics in versions
        )
        for metric, limit in rule.limits.items():
            assert limit.band[0] <= before[metric].value <= limit.band[1]
            easing = after[metric].value - before[metric].value
            assert easing >= 0 if rule.get_metric(metric).higher_is_worse else easing <= 0


def get_limits(source):
    entity = measure_source(source, "python").entities[0]
    return {
        (rule.id, metric): threshold.value
        for rule in EVALUATOR.rules
        if rule.kind == "function"
        for metric, threshold in EVALUATOR.thresholds.resolve_thresholds(rule, entity).items()
        if rule.get_metric(metric).higher_is_worse
    }


@settings(max_examples=25)
@given(bodies, st.data())
def test_replacing_statements_by_helper_calls_lowers_no_limit(statements, data):
    body = list(enumerate(statements))
    replaced = data.draw(st.sets(st.sampled_from(range(len(body))), min_size=1))
    calls = "first{0} = prepare{0}(p0, b); second{0} = apply{0}(first{0}.x, b.y)"
    before = get_limits(make_function(body))
    after = get_limits(make_function((n, calls if n in replaced else line) for n, line in body))
    assert [output for output in before if after[output] < before[output]] == []


@pytest.mark.parametrize("language", sorted(set(FAMILIES) - set(LIZARD_LANGUAGES)))
@settings(max_examples=25)
@given(st.integers(10, 60), st.integers(10, 90), st.integers(2, 6))
def test_one_more_branch_moves_a_limit_little(language, cyclomatic, cognitive, nesting):
    blank = replace(measure_source("", "python").file_entity, kind="function")
    before, after = (
        MODELS.load_model(language).compute_limits(
            replace(blank, metrics={"cyclomatic": a, "cognitive": b, "nesting": nesting})
        )
        for a, b in ((cyclomatic, cognitive), (cyclomatic + 1, cognitive + 1))
    )
    for rule_id, metric in before:
        low, high = RULES[rule_id].limits[metric].band
        assert abs(after[rule_id, metric] - before[rule_id, metric]) <= 0.15 * (high - low)


def test_no_band_lets_a_name_lie():
    floors = {"long-method": 40, "brain-method": 40, "large-class": 100, "god-class": 100}
    assert all(
        RULES[name].get_strictest_limit("effective_statements") >= floor
        for name, floor in floors.items()
    )
    assert RULES["lazy-class"].limits["code_lines"].band[1] <= 50


@settings(max_examples=25)
@given(bodies, st.randoms(use_true_random=False))
def test_reaching_the_stated_limit_clears_the_finding(statements, chance):
    body = list(enumerate(statements))
    for finding in evaluate_source(make_function(body)):
        stated, kept = finding.conditions[0], list(body)
        if stated.metric in ("effective_statements", "effective_cyclomatic", "effective_cognitive"):
            while (
                measure_source(make_function(kept), "python").entities[0].metrics[stated.metric]
                > stated.threshold
            ):
                kept.pop(chance.randrange(len(kept)))
            assert finding.rule not in [
                finding.rule for finding in evaluate_source(make_function(kept))
            ]


@settings(max_examples=20)
@given(bodies, st.integers(1, 300))
def test_unrelated_code_changes_no_finding(statements, size):
    source = make_function(enumerate(statements))
    assert evaluate_source(source + make_large_class(methods=size)) == evaluate_source(source)
