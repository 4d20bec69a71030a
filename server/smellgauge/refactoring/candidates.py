"""Lists the regions that could be extracted, and rates how natural a function each would be."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from smellgauge.refactoring.flow import EMPTY, NORMAL, RETURN, summarize_sequence
from smellgauge.refactoring.regions import Interface, Region, compute_interface
from smellgauge.refactoring.statements import Function, Shape, Statement

_MIN_STATEMENTS, _MIN_LINES, _MAX_SHARE = 3, 4, 0.8
_MAX_INPUTS, _MAX_OUTPUTS = 8, 4
_MAX_BOUNDARIES = 24  # in one block; the number of regions grows with its square


class Candidate[Node](NamedTuple):
    region: Region[Node]
    quality: float  # about 2 for a paragraph with one result; below 0 it reads badly


class _Boundary(NamedTuple):
    position: int  # in its block
    line: int  # of the comments above the statement there, or of the statement
    strength: float  # 1 where the author ended a paragraph


def iter_candidates[Node](
    function: Function[Node], lines: Sequence[str], comment_prefixes: tuple[str, ...]
) -> Iterator[Candidate[Node]]:
    masks = {
        statement: function.collect_variables(statement.access_indexes) & function.local_variables
        for statement in function.statements
    }
    common = sum(1 << i for i, name in enumerate(function.names) if name in ("self", "cls"))
    for block in function.blocks:
        boundaries = _find_boundaries(block, lines, comment_prefixes)
        for start in range(len(boundaries) - 1):
            for region, crossed in _iter_regions(function, block, boundaries[start:]):
                interface = compute_interface(region)
                if _is_acceptable(interface):
                    quality = _rate_boundaries(region, crossed) + _rate_exits(region, interface)
                    quality += _rate_variables(region, interface, common)
                    quality += _rate_cohesion([masks[s] & ~common for s in region.statements])
                    yield Candidate(region, quality)


def _find_boundaries[Node](
    block: list[Statement[Node]], lines: Sequence[str], prefixes: tuple[str, ...]
) -> list[_Boundary]:
    boundaries = [_Boundary(len(block), 0, 1)] if block[-1].span.ends_line else []
    for position, statement in enumerate(block):
        previous = block[position - 1] if position else None
        line, limit = statement.span.line, previous.span.end_line if previous else 0
        while line - 1 > limit and lines[line - 2].lstrip().startswith(prefixes):
            line -= 1
        if previous is None or previous.shape is Shape.DOCSTRING or statement.span.line > limit + 1:
            strength = 1.0
        else:
            strength = _rate_adjacency(previous, statement)
        is_movable = statement.span.starts_line and statement.shape is not Shape.DOCSTRING
        if is_movable and (previous is None or previous.span.ends_line):
            boundaries.append(_Boundary(position, line, strength))
    # Among equally strong boundaries, this order keeps some in every part of the block.
    boundaries.sort(
        key=lambda b: (0 < b.position < len(block), -b.strength, b.position * 0.618 % 1)
    )
    return sorted(boundaries[:_MAX_BOUNDARIES])


def _rate_adjacency[Node](previous: Statement[Node], following: Statement[Node]) -> float:
    """Rate a boundary without a blank line or a comment. A run of like statements is one job."""
    if previous.shape is following.shape:
        return 0.3 * (previous.shape is Shape.LOOP)
    return 0.6 if previous.blocks else 0.3


def _iter_regions[Node](
    function: Function[Node], block: list[Statement[Node]], boundaries: list[_Boundary]
) -> Iterator[tuple[Region[Node], list[_Boundary]]]:
    """Yield the regions that start at the first boundary, each with the boundaries it spans."""
    start, summary = boundaries[0], EMPTY
    for count, end in enumerate(boundaries[1:], 1):
        summary = summarize_sequence(
            [summary, *block[boundaries[count - 1].position : end.position]]
        )
        statements = block[start.position : end.position]
        region = Region(function, statements, summary, start.line, statements[-1].span.end_line)
        if len(region.indexes) > _MAX_SHARE * len(function.statements):
            return
        line_count = region.end_line - statements[0].span.line + 1
        if len(region.indexes) >= _MIN_STATEMENTS and line_count >= _MIN_LINES:
            yield region, boundaries[: count + 1]


def _is_acceptable(interface: Interface) -> bool:
    is_unsafe = interface.lost_writes or interface.unbound_inputs or interface.unbound_outputs
    input_count, output_count = interface.inputs.bit_count(), interface.outputs.bit_count()
    return not is_unsafe and input_count <= _MAX_INPUTS and output_count <= _MAX_OUTPUTS


def _rate_boundaries[Node](region: Region[Node], crossed: list[_Boundary]) -> float:
    start, *inner, end = crossed
    first = region.statements[0]
    has_heading = region.line < first.span.line
    is_nested_block = first.parent is not None and any(
        len(block) == len(region.statements) and block[0] is first for block in first.parent.blocks
    )
    paragraph_count = sum(boundary.strength == 1 for boundary in inner)
    edges = start.strength + end.strength + 0.3 * has_heading
    edges -= 0.25 * max(6 - len(region.indexes), 0)  # a few lines are clearer where they are
    return edges + 0.2 if is_nested_block else edges - 0.3 * min(paragraph_count, 5)


def _rate_exits[Node](region: Region[Node], interface: Interface) -> float:
    """A caller that has to test a flag reads badly, and worse if it unpacks outputs too."""
    continuations = region.continuations
    if len(continuations) > 1:
        return -1.5 * (len(continuations) - 1) - 1.5 * bool(interface.outputs)
    is_second_half = continuations == {RETURN} and region.statements[0].parent is None
    is_jump = NORMAL not in region.summary.exits and continuations != {RETURN}
    return -0.3 * is_second_half - 0.5 * is_jump


def _rate_variables[Node](region: Region[Node], interface: Interface, common: int) -> float:
    input_count = (interface.inputs & ~common).bit_count()
    output_count = interface.outputs.bit_count()
    updated_count = (interface.inputs & interface.outputs).bit_count()
    cost = 0.1 * input_count + 0.5 * max(input_count - 4, 0) + 0.6 * updated_count
    cost += (0, -0.3, 0.5, 1.5, 2.5)[output_count]
    index = region.indexes.start
    previous = region.function.statements[index - 1] if index else None
    if (
        previous
        and previous.shape is Shape.SIMPLE
        and previous.parent is region.statements[0].parent
    ):
        written = previous.exits[NORMAL].assigned if NORMAL in previous.exits else 0
        is_initializer = not previous.exposed & region.function.local_variables
        cost += 0.7 * bool(is_initializer and written & interface.inputs)
    return -cost


def _rate_cohesion(masks: list[int]) -> float:
    """Statements that share no variable, even indirectly, are separate jobs."""
    groups: list[int] = []
    for mask in filter(None, masks):
        joined = mask | sum(group for group in groups if group & mask)
        groups = [*(group for group in groups if not group & mask), joined]
    return -0.5 * min(max(len(groups) - 1, 0), 3)
