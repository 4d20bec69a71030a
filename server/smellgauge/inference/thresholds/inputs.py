"""The metrics that a Thresholds Generator may read."""

from collections.abc import Mapping
from typing import Any

from smellgauge.core.catalog import METRICS, Metric
from smellgauge.core.facts import Kind

DECISIONS = "decisions"
_DECISIONS_METRIC = Metric("{} decision{s}")
# A limit falls as any input rises. So that the stated limit is a safe target, these leave out all
# that a helper raises: statements, calls, names, methods, and WMC, which counts each method.
GENERATOR_METRICS: dict[Kind, tuple[str, ...]] = {
    "function": ("cyclomatic", "cognitive", "nesting"),
    "class": (DECISIONS,),
    "file": (DECISIONS,),
}
# Total complexity less the 1 that each function starts from, which Extract Function preserves.
_DECISION_TERMS: dict[Kind, dict[str, int]] = {
    "function": {},
    "class": {"wmc": 1, "methods": -1, "abstract_methods": 1},
    "file": {"cyclomatic": 1, "functions": -1},
}


def derive_inputs(kind: Kind, metrics: Mapping[str, Any]) -> dict[str, Any]:
    """Return the inputs that are not metrics themselves. The values are numbers or arrays."""
    terms = _DECISION_TERMS[kind]
    if not terms or terms.keys() - metrics.keys():
        return {}
    decisions = sum(sign * metrics[name] for name, sign in terms.items())
    return {DECISIONS: decisions * (decisions > 0)}


def get_input_metric(kind: Kind, name: str) -> Metric:
    return _DECISIONS_METRIC if name == DECISIONS else METRICS[kind][name]
