"""A refresh must not reward volume, nor a lead that chance explains."""

import numpy as np
import pytest

from model_export.evaluation.equal_volume import compare_limits, score_limits
from model_export.reporting.outcomes import RiskTest
from smellgauge.config.registry import load_shipped_rules
from support.tables import create_function_table

TABLE = create_function_table(rows=20_000)
RULES = [load_shipped_rules()["long-method"]]
OUTPUT = "long-method", "effective_statements"


def test_flagging_more_is_no_win():
    comparison = compare_limits(TABLE, RULES, {OUTPUT: 45}, {OUTPUT: 65})
    assert comparison.candidate.hit_rate == comparison.rival
    assert not comparison.is_clear_win


def test_limits_that_know_the_fixes_win_clearly():
    informed = {OUTPUT: np.where(TABLE.fixed, 45, 65)}
    assert compare_limits(TABLE, RULES, informed, {OUTPUT: 55}).is_clear_win
    assert not compare_limits(TABLE, RULES, {OUTPUT: 55}, informed).is_clear_win


def test_a_lead_of_two_hits_is_no_clear_win():
    limits = np.full(len(TABLE), 65)
    limits[np.flatnonzero(TABLE.fixed & (TABLE["code_lines"] == 50))[:2]] = 45
    assert not compare_limits(TABLE, RULES, {OUTPUT: limits}, {OUTPUT: 65}).is_clear_win


def test_a_constant_limit_on_size_equals_size_alone():
    score = score_limits(TABLE, RULES, {OUTPUT: 55})
    assert score.hit_rate == score.size_alone
    assert score.hit_rate.low > score.chance


@pytest.mark.parametrize(
    ("predicted", "observed", "expected"), [(110, 100, True), (200, 100, False), (10, 10, False)]
)
def test_a_risk_is_calibrated_only_if_close_on_enough_fixes(predicted, observed, expected):
    assert RiskTest(predicted, observed).is_calibrated == expected
