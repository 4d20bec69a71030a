"""Applies text changes to a syntax tree for incremental parsing."""

from bisect import bisect_left
from collections.abc import Iterator

from tree_sitter import Tree

_ANCHOR_BYTES = 200
_MAX_SPLITS = 4  # at most 16 separate edits


def apply_text_edits(tree: Tree, old: bytes, new: bytes) -> Tree:
    tree = tree.copy()
    for start, end, added in _compute_edits(old, new, 0, _MAX_SPLITS):
        upto_start = old[:start]
        points = map(_get_end_point, (upto_start, old[:end], upto_start + added))
        tree.edit(start, end, start + len(added), *points)
    return tree


def _compute_edits(
    old: bytes, new: bytes, offset: int, splits: int
) -> Iterator[tuple[int, int, bytes]]:
    """Spans of the old text, last first, and what replaces each. `old` starts at `offset`."""
    start = _count_common_prefix(old, new)
    end = _count_common_prefix(old[start:][::-1], new[start:][::-1])
    old, new, offset = old[start : len(old) - end], new[start : len(new) - end], offset + start
    middle = len(old) // 2
    anchor = old[middle : middle + _ANCHOR_BYTES]
    if splits and len(anchor) == _ANCHOR_BYTES and (found := new.find(anchor)) >= 0:
        yield from _compute_edits(old[middle:], new[found:], offset + middle, splits - 1)
        yield from _compute_edits(old[:middle], new[:found], offset, splits - 1)
    elif old or new:
        yield offset, offset + len(old), new


def _count_common_prefix(first: bytes, second: bytes) -> int:
    lengths = range(1, min(len(first), len(second)) + 1)
    return bisect_left(lengths, True, key=lambda length: not first.startswith(second[:length]))


def _get_end_point(text: bytes) -> tuple[int, int]:
    return text.count(b"\n"), len(text) - text.rfind(b"\n") - 1
