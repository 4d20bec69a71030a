"""Reads unscoped baselines, which were written before the layout-free metrics existed."""

from collections.abc import Sequence

from smellgauge.baseline.records import Record
from smellgauge.core.facts import Entity

# The recorded metric whose growth stands in for the growth of a newer one.
PROXY_METRICS = {
    "effective_statements": "code_lines",
    "effective_cyclomatic": "cyclomatic",
    "effective_cognitive": "cyclomatic",
    "effective_operators": "condition_operators",
    "required_parameters": "parameters",
}
# With the default rules, every entity over one of these values got a record.
_RECORDING_LIMITS = {
    "function": {"code_lines": 35, "cyclomatic": 10, "condition_operators": 3, "parameters": 5},
    "class": {"code_lines": 150},
    "file": {"code_lines": 800},
}
_KNOWN_METRICS_TEXT = """
    code_lines executable_lines declaration_lines statements cyclomatic cyclomatic_plain
    cyclomatic_modified essential knots cognitive nesting comparisons condition_operators parameters
    locals calls inputs chain foreign_members locality halstead_operators halstead_operands
    halstead_distinct_operators halstead_distinct_operands halstead_effort is_abstract
    abstract_methods override_ratio tcc lcom fields public_fields methods public_methods
    exposed_data woc rfc fan_in fan_out dit wmc functions
"""
_KNOWN_METRICS = frozenset(_KNOWN_METRICS_TEXT.split())


def would_have_recorded(metric: str, entity: Entity, records: Sequence[Record]) -> bool:
    """Whether an unscoped baseline would hold what is needed to compare `metric` of `entity`."""
    if metric in _KNOWN_METRICS:
        return True
    proxy = PROXY_METRICS.get(metric, "")
    is_over_limit = entity.metrics.get(proxy, 0) > _RECORDING_LIMITS[entity.kind].get(proxy, 0)
    same_kind = [record for record in records if record.kind == entity.kind]
    return is_over_limit and (not same_kind or any(proxy in r.metrics for r in same_kind))
