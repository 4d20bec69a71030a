"""A rule's `when` expression. It is parsed, and never evaluated as Python."""

import ast
import operator
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from smellgauge.core.errors import SmellgaugeError, require_known

MAX_LENGTH = 500
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
}
# Each operator as written, and under `not`.
_SYMBOLS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Gt: (">", "<="),
    ast.Lt: ("<", ">="),
    ast.GtE: (">=", "<"),
    ast.LtE: ("<=", ">"),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
}
_SYNTAX_HINT = (
    "write comparisons such as `code_lines > LIMIT` or `methods == 0`, joined by and, or, not"
)


class Comparison(NamedTuple):
    metric: str
    operator: str
    constant: float | None  # None compares with the rule's limit for the metric

    @property
    def is_upper_limit(self) -> bool:
        return self.operator.startswith(">")


class Junction(NamedTuple):
    needs_all: bool
    parts: tuple[Condition, ...]


Condition = Comparison | Junction


def parse_condition(expression: str, metrics: Collection[str], error_context: str) -> Condition:
    """Parse, moving each `not` into the comparisons under it."""
    if len(expression) > MAX_LENGTH:
        raise SmellgaugeError(f"{error_context}: longer than {MAX_LENGTH} characters")
    try:
        tree = ast.parse(" ".join(expression.split()), mode="eval")
    except (SyntaxError, ValueError) as error:
        raise SmellgaugeError(f"{error_context}: {_SYNTAX_HINT}") from error
    condition = _parse_node(tree.body, error_context, negated=False)
    for comparison in iter_comparisons(condition):
        require_known(error_context, "metric", comparison.metric, metrics)
    return condition


def iter_comparisons(condition: Condition) -> Iterator[Comparison]:
    if isinstance(condition, Comparison):
        yield condition
    else:
        for part in condition.parts:
            yield from iter_comparisons(part)


def fold_condition[Result](
    condition: Condition,
    compare: Callable[[Comparison], Result],
    all_of: Callable[[list[Result]], Result],
    any_of: Callable[[list[Result]], Result],
) -> Result:
    """Evaluate `condition` over any result type: a boolean, a table column or a tensor."""
    if isinstance(condition, Comparison):
        return compare(condition)
    parts = [fold_condition(part, compare, all_of, any_of) for part in condition.parts]
    return all_of(parts) if condition.needs_all else any_of(parts)


def _parse_node(node: ast.expr, error_context: str, *, negated: bool) -> Condition:
    match node:
        case ast.BoolOp(op=joiner, values=values):
            parts = tuple(_parse_node(value, error_context, negated=negated) for value in values)
            return Junction(isinstance(joiner, ast.And) != negated, parts)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return _parse_node(operand, error_context, negated=not negated)
        case ast.Compare(ast.Name(metric), [sign], [bound]) if type(sign) in _SYMBOLS:
            return _parse_comparison(metric, _SYMBOLS[type(sign)][negated], bound, error_context)
    raise SmellgaugeError(f"{error_context}: cannot read `{ast.unparse(node)}`; {_SYNTAX_HINT}")


def _parse_comparison(metric: str, symbol: str, bound: ast.expr, error_context: str) -> Comparison:
    match bound:
        case ast.Constant(int(number) | float(number)):
            return Comparison(metric, symbol, number)
        case ast.Name(name) if symbol not in ("==", "!="):
            require_known(error_context, "word", name, ["LIMIT"])
            return Comparison(metric, symbol, None)
    raise SmellgaugeError(
        f"{error_context}: cannot compare `{metric} {symbol} {ast.unparse(bound)}`"
    )
