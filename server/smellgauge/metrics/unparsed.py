"""Decides whether syntax errors cost a file most of its code."""

from collections.abc import Callable, Iterable

type LineRange = tuple[int, int]  # first and last line number

MIN_LOST_LINES = 4  # fewer are a local error, however short the file is


def is_mostly_unparsed(
    unparsed_ranges: list[LineRange],
    parsed_ranges: Iterable[LineRange],
    is_code_line: Callable[[int], bool],
    line_count: int,
) -> bool:
    """Return True if over half of the code lines are lost.

    A line is lost if it is in `unparsed_ranges`, unless it belongs to one of `parsed_ranges`, the
    definitions that were found, and that definition lies strictly inside the unparsed range.
    """
    enclosing_range = {
        line: (first, last) for first, last in unparsed_ranges for line in range(first, last + 1)
    }
    lost_lines = set(enclosing_range)
    for first, last in parsed_ranges:
        enclosing = enclosing_range.get(first)
        if enclosing and last <= enclosing[1] and enclosing != (first, last):
            lost_lines.difference_update(range(first, last + 1))
    code_lines = set(filter(is_code_line, range(1, line_count + 1)))
    lost_count = len(lost_lines & code_lines)
    return lost_count >= MIN_LOST_LINES and 2 * lost_count > len(code_lines)
