"""Limits within which no default rule can report an entity, whatever the model. Pruning drops
functions within the limits, and keeps only the size and inheritable members of such classes.
"""

from smellgauge.core.facts import Kind, Metrics

# Inclusive maximums: at most the strict ends of the bands of the default rules and alternatives.
PRUNING_LIMITS: dict[Kind, dict[str, int]] = {
    "function": {
        "code_lines": 35,
        "cyclomatic": 10,
        "nesting": 4,
        "condition_operators": 3,
        "parameters": 5,
        "effective_statements": 30,
        "effective_cyclomatic": 10,
        "effective_cognitive": 15,
        "effective_operators": 3,
        "required_parameters": 5,
    },
    "class": {"code_lines": 150, "effective_statements": 120},
}


def is_prunable_class(size: Metrics) -> bool:
    return all(size[metric] <= limit for metric, limit in PRUNING_LIMITS["class"].items())
