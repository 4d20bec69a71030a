"""Counts code lines, excluding comments and docstrings, and resolves columns."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from hashlib import blake2b
from itertools import accumulate

from smellgauge.languages.syntax import Span
from smellgauge.metrics.counters import Rows

_BLANK = b" \t\f\v\\"
_BRACKETS = b"()[]{},;:"
_MAX_ROW_BYTES = 1000  # all the functions of a minified file share one
_LAYOUT = b"()\"',;"  # what a formatter adds, removes or swaps


class LineIndex:
    def __init__(self, source: bytes, comment_spans: list[Span]) -> None:
        self.comment_rows: dict[Span, Rows] = {}
        pieces: list[bytes] = []
        position = row = 0
        for span in sorted(comment_spans):
            start, end = span
            first = row + source.count(b"\n", position, start)
            row = first + source.count(b"\n", start, end)
            self.comment_rows[span] = first, row
            pieces += source[position:start], b"\n" * (row - first)
            position = end
        pieces.append(source[position:])
        self._code = b"".join(pieces).translate(None, _BLANK)
        self._rows = self._code.split(b"\n")
        self._code_before = _accumulate_nonempty(self._rows)

    def count_code_lines(self, rows: Rows) -> int:
        first, last = rows
        return self._code_before[last + 1] - self._code_before[first] if first <= last else 0

    def count_significant_lines(self, rows: Rows) -> int:
        """Count the code lines with more than brackets and separators."""
        first, last = rows
        return (
            self._significant_before[last + 1] - self._significant_before[first]
            if first <= last
            else 0
        )

    def get_rows(self, first: int, last: int) -> list[bytes]:
        return self._rows[first : last + 1]

    def find_last_code_row(self, row: int) -> int:
        """The last row up to `row` that holds code."""
        return bisect_left(self._code_before, self._code_before[row + 1]) - 1

    def compute_fingerprint(self, rows: Rows, nested: Iterable[Rows]) -> str:
        """Hash the code in `rows`, ignoring layout and all but the first row of each `nested`."""
        included_rows, position = [], rows[0]
        for first, last in nested:
            included_rows += self._rows[position : first + 1]
            position = max(position, last + 1)
        included_rows += self._rows[position : rows[1] + 1]
        code = b"".join(
            included_rows
            if len(included_rows) > 1
            else [row[:_MAX_ROW_BYTES] for row in included_rows]
        )
        return blake2b(code.translate(None, _LAYOUT), digest_size=8).hexdigest()

    @cached_property
    def _significant_before(self) -> list[int]:
        return _accumulate_nonempty(self._code.translate(None, _BRACKETS).split(b"\n"))


def _accumulate_nonempty(rows: list[bytes]) -> list[int]:
    return list(accumulate(map(bool, rows), initial=0))


class ColumnResolver:
    """Maps prepared offsets to original columns. Queries in source order take linear time."""

    def __init__(self, original: bytes, prepared: bytes) -> None:
        is_plain = len(original) == len(prepared) and original.isascii()
        self._rows = None if is_plain else original.split(b"\n")
        self._last = -1, 0, 1  # a row, a byte in it, and that byte's column

    def find_column(self, row: int, name: bytes, prepared_offset: int) -> int:
        """Preparing the text may have moved the name to the right."""
        if self._rows is None:
            return prepared_offset + 1
        content = self._rows[row]
        offset = max(content.rfind(name, 0, prepared_offset + len(name)), 0)
        last_row, start, column = self._last
        if last_row != row or start > offset:
            start, column = 0, 1
        self._last = row, offset, column + len(content[start:offset].decode(errors="replace"))
        return self._last[2]
