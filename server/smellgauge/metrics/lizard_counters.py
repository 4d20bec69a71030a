"""lizard token processors for the effective metrics. Counters are keyed by its FunctionInfo."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
_STATEMENT_START = re.compile(r"(?!(?:else|end\w*|then|do|case|when|default|and|or)\Z)[\w$@]", re.I)
_STATEMENT_END = re.compile(r"""(?!(?:and|or)\Z)(?s:.*)(?:[\w"'`)\]?!]|\+\+|--)\Z""")
_SEPARATORS = (";", "{", "}")
_ARM_TOKENS = ("case", "when", "=>", "->")
_LOGICAL_OPERATORS = ("&&", "||", "and", "or")
_FREE_TOKENS = ("??", "?:", "%||%", "try", "where")  # default values, error propagation, bounds
_POSTFIX_FOLLOWERS = (";", ".", ",", ")", "}", "{", "=")  # `?` before one of these is no ternary


class StatementCounter:
    """A statement starts after a separator, or on a line that does not continue an expression."""

    def __init__(self) -> None:
        self.statements: Counter[object] = Counter()

    def __call__(self, tokens: Iterator[str], reader: Any) -> Iterator[str]:
        context, brackets = reader.context, list[str]()
        previous, previous_line = "", 0
        for token in tokens:
            function, is_new_line = context.current_function, context.current_line > previous_line
            is_boundary = previous in _SEPARATORS or (
                is_new_line and _STATEMENT_END.match(previous)
            )
            if is_boundary and brackets[-1:] in ([], ["{"]) and _STATEMENT_START.match(token):
                self.statements[function] += 1
            if token in _OPENING:
                brackets.append(token)
            elif token in _CLOSING:
                del brackets[-1:]
            previous, previous_line = token, context.current_line
            yield token


class DecisionCounter:
    """Finds the decisions that lizard counts and `effective_cyclomatic` does not."""

    def __init__(self) -> None:
        self._arms: Counter[object] = Counter()
        self._discounted: Counter[object] = Counter()

    def __call__(self, tokens: Iterator[str], reader: Any) -> Iterator[str]:
        complexities: dict[object, int] = {}
        operator, follows_question_mark = "", False
        for token in tokens:
            function = reader.context.current_function
            yield token
            added = function.cyclomatic_complexity - complexities.get(function, 1)
            complexities[function] = function.cyclomatic_complexity
            self._discounted[function] += follows_question_mark and token in _POSTFIX_FOLLOWERS
            follows_question_mark = added > 0 and token == "?"
            if token in _ARM_TOKENS:
                self._arms[function] += added
            elif token in _FREE_TOKENS or token == operator:
                self._discounted[function] += added
            elif added or token in _SEPARATORS:
                operator = token if token in _LOGICAL_OPERATORS else ""

    def get_discount(self, function: object) -> int:
        """All the arms of `function` count as one decision."""
        return self._discounted[function] + max(self._arms[function] - 1, 0)
