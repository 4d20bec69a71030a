"""Aligns two statement sequences: starts at a shared N-gram, and extends it across small edits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

type Alignment = list[tuple[int, int]]  # the positions of statements with equal shapes

_MAX_GAP = 3  # statements that one edit adds, removes or changes
_GAPS = sorted(product(range(_MAX_GAP + 1), repeat=2), key=lambda gap: (max(gap), -min(gap)))[1:]
_MAX_SEED_REPEATS = 4  # positions of one N-gram that are tried against each occurrence


class SeededSequence(NamedTuple):
    shapes: Sequence[int]
    positions: dict[int, list[int]]  # by seed


def index_seeds(shapes: Sequence[int], seeds: Sequence[int]) -> SeededSequence:
    positions: dict[int, list[int]] = defaultdict(list)
    for position, seed in enumerate(seeds):
        positions[seed].append(position)
    return SeededSequence(shapes, positions)


def align_sequences(first: SeededSequence, second: SeededSequence) -> Iterator[Alignment]:
    """Yield maximal alignments. If `first` is `second`, their two sides do not overlap."""
    starts = _iter_repeats(first) if first is second else _iter_shared_seeds(first, second)
    aligned: set[tuple[int, int]] = set()
    for start in sorted(starts):
        if start in aligned:
            continue
        ends = start[1] if first is second else len(first.shapes), len(second.shapes)
        alignment = _extend_alignment(first.shapes, second.shapes, start, ends, 1)
        ends = -1, alignment[-1][0] if first is second else -1
        alignment[:1] = _extend_alignment(first.shapes, second.shapes, start, ends, -1)[::-1]
        aligned.update(alignment)
        yield alignment


def _iter_repeats(sequence: SeededSequence) -> Iterator[tuple[int, int]]:
    for positions in sequence.positions.values():
        for index, position in enumerate(positions[:-1], 1):
            yield from ((position, later) for later in positions[index : index + _MAX_SEED_REPEATS])


def _iter_shared_seeds(first: SeededSequence, second: SeededSequence) -> Iterator[tuple[int, int]]:
    for seed in first.positions.keys() & second.positions.keys():
        left, right = first.positions[seed], second.positions[seed]
        if len(left) < len(right):
            yield from product(left[:_MAX_SEED_REPEATS], right)
        else:
            yield from product(left, right[:_MAX_SEED_REPEATS])


def _extend_alignment(
    first: Sequence[int],
    second: Sequence[int],
    start: tuple[int, int],
    ends: tuple[int, int],
    step: int,
) -> Alignment:
    """Align from `start` in the direction `step`, up to but excluding `ends`."""
    left, right = range(start[0], ends[0], step), range(start[1], ends[1], step)
    left_count, right_count = len(left), len(right)

    def is_equal(i: int, j: int) -> bool:
        return i < left_count and j < right_count and first[left[i]] == second[right[j]]

    def resumes_at(i: int, j: int) -> bool:
        """One equal shape is chance, unless it ends both sequences."""
        is_last = i + 1 == left_count and j + 1 == right_count
        return is_equal(i, j) and (is_last or is_equal(i + 1, j + 1))

    alignment: Alignment = []
    i = j = 0
    while True:
        while is_equal(i, j):
            alignment.append((left[i], right[j]))
            i, j = i + 1, j + 1
        gap = next((gap for gap in _GAPS if resumes_at(i + gap[0], j + gap[1])), None)
        if gap is None:
            return alignment
        i, j = i + gap[0], j + gap[1]
