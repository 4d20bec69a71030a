"""The name, message phrase and properties of each metric. See docs/metrics.md for definitions."""

from typing import NamedTuple

from smellgauge.core.facts import Kind


class Metric(NamedTuple):
    phrase: str  # completes "`name` has ..."; {} is the value and {s} a plural ending
    digits: int = 0  # decimals of a limit
    additive: bool = True  # deleting code never raises it, so a limit may depend on it
    cross_file: bool = False
    higher_is_worse: bool = True
    depends_on_layout: bool = False  # a formatter can change it, so no model may read it


SIZE_METRICS = ("code_lines", "effective_statements")  # of every kind of entity
# The function metrics of the languages that lizard measures.
LIZARD_METRICS = {
    *SIZE_METRICS,
    "cyclomatic",
    "effective_cyclomatic",
    "parameters",
    "required_parameters",
}

METRICS: dict[Kind, dict[str, Metric]] = {
    "function": {
        "code_lines": Metric("{} code line{s}", depends_on_layout=True),
        "executable_lines": Metric("{} executable line{s}", depends_on_layout=True),
        "declaration_lines": Metric("{} declaration line{s}", depends_on_layout=True),
        "statements": Metric("{} statement{s}"),
        "cyclomatic": Metric("cyclomatic complexity {}"),
        "cyclomatic_plain": Metric("plain cyclomatic complexity {}"),
        "cyclomatic_modified": Metric("modified cyclomatic complexity {}"),
        "essential": Metric("essential complexity {}"),
        "knots": Metric("{} knot{s}"),
        "cognitive": Metric("cognitive complexity {}", depends_on_layout=True),  # on parentheses
        "nesting": Metric("blocks nested {} deep"),
        "comparisons": Metric("{} comparison{s}"),
        "condition_operators": Metric("a condition with {} logical operator{s}"),
        "parameters": Metric("{} parameter{s}"),
        "locals": Metric("{} local variable{s}"),
        "calls": Metric("{} distinct call{s}"),
        "inputs": Metric("{} input{s}"),
        "chain": Metric("a chain of {} member{s}", additive=False),
        "foreign_members": Metric("{} member{s} of one parameter in use"),
        "locality": Metric("locality {}", 2, additive=False, higher_is_worse=False),
        "halstead_operators": Metric("{} operator{s}", depends_on_layout=True),
        "halstead_operands": Metric("{} operand{s}", depends_on_layout=True),
        "halstead_distinct_operators": Metric("{} distinct operator{s}", depends_on_layout=True),
        "halstead_distinct_operands": Metric("{} distinct operand{s}", depends_on_layout=True),
        "halstead_effort": Metric("Halstead effort {}", additive=False, depends_on_layout=True),
        "effective_statements": Metric("{} effective statement{s}"),
        "effective_cyclomatic": Metric("effective cyclomatic complexity {}"),
        "effective_cognitive": Metric("effective cognitive complexity {}"),
        "effective_operators": Metric("a condition with {} effective operator{s}"),
        "required_parameters": Metric("{} required parameter{s}"),
    },
    "class": {
        "code_lines": Metric("{} code line{s}", depends_on_layout=True),
        "is_abstract": Metric("", additive=False),
        "abstract_methods": Metric("{} abstract method{s}"),
        "override_ratio": Metric("override ratio {}", 2, additive=False, cross_file=True),
        "tcc": Metric("cohesion (TCC) {}", 2, additive=False, higher_is_worse=False),
        "lcom": Metric("lack of cohesion (LCOM) {}", 2, additive=False),
        "fields": Metric("{} field{s}"),
        "public_fields": Metric("{} public field{s}"),
        "methods": Metric("{} method{s}"),
        "public_methods": Metric("{} public method{s}"),
        "exposed_data": Metric("{} public field{s} or accessor{s}"),
        "woc": Metric("share of behaviour (WOC) {}", 2, additive=False, higher_is_worse=False),
        "rfc": Metric("response set (RFC) {}"),
        "fan_in": Metric("fan-in {}", cross_file=True),
        "fan_out": Metric("fan-out {}", cross_file=True),
        "dit": Metric("inheritance depth {}", cross_file=True),
        "wmc": Metric("total method complexity (WMC) {}"),
        "effective_statements": Metric("{} effective statement{s}"),
    },
    "file": {
        "code_lines": Metric("{} code line{s}", depends_on_layout=True),
        "functions": Metric("{} function{s}"),
        "cyclomatic": Metric("total cyclomatic complexity {}"),
        "effective_statements": Metric("{} effective statement{s}"),
    },
}

# The metrics of the rules that report a group of locations, by what they report.
GROUP_METRICS: dict[str, dict[str, Metric]] = {
    "copies": {
        "duplicated_statements": Metric("{} statement{s}"),
        "duplicated_tokens": Metric("{} token{s} of logic"),
    },
    "cycles": {"cycle_modules": Metric("{} module{s} in a cycle")},
}
