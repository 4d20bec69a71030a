"""Reaching the stated limits clears a finding, although extraction adds calls and variables."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smellgauge.config.settings import Settings
from smellgauge.inference.thresholds.model import ModelRegistry
from smellgauge.languages import FAMILIES, LIZARD_LANGUAGES
from smellgauge.metrics.measure import measure_source
from support.evaluation import create_evaluator, evaluate_facts

MODELS = ModelRegistry()
BLOCKS = (
    "if a{0}: total += {0}",
    "if a{0} and b or c: return {0}",
    "for x in a{0}:\n        if x > {0}: total += x",
    "while a{0}:\n        for x in b:\n            if x: total -= 1\n            else: total += 1",
    "total += 1; total *= {0}; total -= b",
)
HELPER_CALLS = (
    "run_step{0}(a{0}, b)",
    "result{0} = compute_step{0}(total, settings{0}.limits.low, read_input{0}())",
    "first{0}, second{0} = helpers{0}.split(p.field{0})",
)


def measure_function(blocks):
    body = "".join(f"    {block.format(index)}\n" for index, block in enumerate(blocks))
    return measure_source(f"def f(p, b, c):\n{body}", "python")


@pytest.mark.parametrize("language", sorted(set(FAMILIES) - set(LIZARD_LANGUAGES)))
@settings(max_examples=30, deadline=None)
@given(
    st.lists(st.sampled_from(BLOCKS), min_size=12, max_size=30), st.randoms(use_true_random=True)
)
def test_extracting_down_to_the_stated_limits_leaves_no_finding(language, original, random):
    evaluator = create_evaluator(Settings(), MODELS.load_model(language))
    blocks, facts = list(original), measure_function(original)
    findings = evaluate_facts(evaluator, facts)
    stated = [c for f in findings for part in (f, *f.merged) for c in part.conditions]
    # Of a brain method's limits, reaching any one is enough, so its variables may grow.
    stated = [c for c in stated if c.metric not in ("locals", "nesting")]
    indexes = random.sample(range(len(blocks)), len(blocks))
    while any(facts.entities[0].metrics[c.metric] > c.threshold for c in stated):
        blocks[indexes.pop()] = random.choice(HELPER_CALLS)
        facts = measure_function(blocks)
    assert evaluate_facts(evaluator, facts) == []
