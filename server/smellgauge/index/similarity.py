"""Decides whether aligned statements are a copy, by comparing their names and literals."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from smellgauge.core.facts import MIN_COPY_STATEMENTS
from smellgauge.index.alignment import Alignment
from smellgauge.index.statements import IndexedFunction, Statement

type _Substitution = tuple[bytes, bytes]

_IDENTIFIER = re.compile(
    rb"(?!(?:[Tt]rue|[Ff]alse|None|nil|null|NULL|nullptr|undefined)$)[A-Za-z_$#\x80-\xff][\w$\x80-\xff]*"
)
_MAX_STATEMENT_TOKENS = 30  # a longer statement is mostly data
_MAX_SHAPE_REPEATS = 2  # further statements of one shape are rows of a table
_MAX_EDITED_SHARE = 0.3
_MAX_SUBSTITUTIONS_PER_TOKEN = 0.06
# A run this long and varied is no table, and a consistent renaming cannot disguise it.
_MIN_DISTINCTIVE_STATEMENTS = 17
_MIN_DISTINCTIVE_SHAPES = 8
_MIN_VERBATIM_SHAPES = 4  # if only variables differ
_MIN_CONSISTENCY = 0.9


class Differences(NamedTuple):
    variables: int  # renamed local variables
    names: int  # other functions, members or types
    literals: int
    statements: int  # added, removed or changed


class Similarity(NamedTuple):
    first: range  # positions of statements
    second: range
    statement_count: int  # those that are equal in shape
    token_count: int  # leaves out data and repetition, unless the run is distinctive
    differences: Differences

    def swap_sides(self) -> Similarity:
        return self._replace(first=self.second, second=self.first)


def verify_alignment(
    first: IndexedFunction, second: IndexedFunction, alignment: Alignment
) -> Similarity | None:
    """Return None if the statements share their structure by chance or by convention."""
    if len(alignment) < MIN_COPY_STATEMENTS:
        return None
    gaps = (max(b[0] - a[0], b[1] - a[1]) - 1 for a, b in pairwise(alignment))
    if (edited_count := sum(gaps)) > len(alignment) * _MAX_EDITED_SHARE:
        return None
    pairs = [(first.statements[i], second.statements[j]) for i, j in alignment]
    operands = Counter(operand for pair in pairs for operand in _pair_operands(*pair))
    differences = _count_differences(first, second, operands, edited_count)
    min_shapes = (
        _MIN_DISTINCTIVE_SHAPES
        if differences.names or differences.literals
        else _MIN_VERBATIM_SHAPES
    )
    is_distinctive = (
        len(alignment) >= _MIN_DISTINCTIVE_STATEMENTS
        and len({first.shapes[i] for i, _ in alignment}) >= min_shapes
        and _compute_consistency(operands) >= _MIN_CONSISTENCY
    )
    if is_distinctive:
        token_count = sum(_count_tokens(statement) + 1 for statement, _ in pairs)
    else:
        token_count = _count_logic_tokens(first, alignment)
        substitution_count = differences.names + differences.literals / 2 + edited_count
        if substitution_count > token_count * _MAX_SUBSTITUTIONS_PER_TOKEN:
            return None
    (top, other_top), (last, other_last) = alignment[0], alignment[-1]
    spans = range(top, last + 1), range(other_top, other_last + 1)
    return Similarity(*spans, len(alignment), token_count, differences)


def _pair_operands(first: Statement, second: Statement) -> Iterator[_Substitution]:
    yield from zip(first.names + first.literals, second.names + second.literals, strict=False)
    yield from zip(first.types, second.types, strict=False)


def _count_differences(
    first: IndexedFunction,
    second: IndexedFunction,
    operands: Counter[_Substitution],
    edited_count: int,
) -> Differences:
    variables = names = literals = 0
    for left, right in operands:
        if left == right:
            continue
        if left in first.variables and right in second.variables:
            variables += 1
        elif _IDENTIFIER.fullmatch(left) or _IDENTIFIER.fullmatch(right):
            names += 1
        elif left.replace(b"'", b'"') != right.replace(b"'", b'"'):
            literals += 1
    return Differences(variables, names, literals, edited_count)


def _count_logic_tokens(function: IndexedFunction, alignment: Alignment) -> int:
    repeats, total = Counter[int](), 0
    for position, _ in alignment:
        statement, shape = function.statements[position], function.shapes[position]
        repeats[shape] += 1
        is_plain_store = not statement.operators.translate(None, b"=.{[")
        if repeats[shape] <= _MAX_SHAPE_REPEATS and not is_plain_store:
            total += _count_tokens(statement)
    return total


def _count_tokens(statement: Statement) -> int:
    operators = statement.operators.translate(None, b"({")
    return min(
        len(operators) + len(statement.names) + len(statement.literals), _MAX_STATEMENT_TOKENS
    )


def _compute_consistency(operands: Counter[_Substitution]) -> float:
    """Return the share of identifiers that one renaming, a one-to-one mapping, explains."""
    used_left, used_right, explained, total = set(), set(), 0, 0
    for (left, right), count in operands.most_common():
        if _IDENTIFIER.fullmatch(left):
            total += count
            if left == right or not (left in used_left or right in used_right):
                explained += count
                used_left.add(left)
                used_right.add(right)
    return explained / (total or 1)
