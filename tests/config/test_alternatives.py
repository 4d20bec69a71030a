"""A configured limit stays on the metric that it names."""

import pytest

from support import get_findings, run_cli, write_files
from support.code import make_large_class, make_long_function

OVERRIDE = '\n[[overrides]]\npaths = ["a.py"]\n'


@pytest.mark.parametrize(
    ("settings", "metric", "limit"),
    [
        ("limits.long-method = 80", "code_lines", 80),
        ("limits.long-method.code_lines = 80", "code_lines", 80),
        ("limits.long-method.effective_statements = 80", "effective_statements", 80),
        (f"limits.long-method = 9{OVERRIDE}limits.long-method.effective_statements = 70", "effective_statements", 70),
        (f"limits.long-method.effective_statements = 9{OVERRIDE}limits.long-method = 70", "code_lines", 70),
    ],
)  # fmt: skip
def test_check_and_explain_use_the_configured_metric(project, settings, metric, limit):
    write_files(project, {"a.py": make_long_function(), "smellgauge.toml": settings})
    [[condition]] = (finding["conditions"] for finding in get_findings())
    assert (condition["metric"], condition["threshold"]) == (metric, limit)
    assert f"python: on; {metric} {limit} (configured)" in run_cli("explain", "long-method").out


def test_the_other_limits_of_the_rule_stay(project):
    settings = "limits.god-class = { code_lines = 900 }"
    write_files(project, {"a.py": make_large_class(fields=50), "smellgauge.toml": settings})
    [finding] = get_findings("--thresholds", "fixed")
    limits = [(condition["metric"], condition["threshold"]) for condition in finding["conditions"]]
    assert limits == [("code_lines", 900), ("tcc", 0.33)]


def test_a_metric_and_its_alternative_exclude_each_other(project):
    settings = "limits.long-method = { code_lines = 9, effective_statements = 9 }"
    write_files(project, {"smellgauge.toml": settings})
    result = run_cli("check")
    assert (result.code, "or `code_lines`, not both" in result.err) == (2, True)
