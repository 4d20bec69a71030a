"""Finds the copies of a function through an inverted index of statement N-grams.

The result depends on the indexed files alone: not on the order of updates or of queries.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from smellgauge.core.facts import FileFacts, StatementSequence
from smellgauge.index.alignment import SeededSequence, align_sequences, index_seeds
from smellgauge.index.similarity import Similarity, verify_alignment
from smellgauge.index.statements import IndexedFunction

_MIN_SHARED_SEEDS = 2
# Among the functions with a frequent N-gram, each is compared only with its neighbors in content
# order. That links all the copies of one function in linear time.
_MAX_POSTINGS, _NEIGHBOR_COUNT = 12, 2
_get_sort_key = attrgetter("sort_key")


class Match(NamedTuple):
    other: IndexedFunction
    similarity: Similarity  # its first side is the function that was queried


class CopyIndex:
    """Holds the functions of one language family. Paths are relative to the project's root."""

    def __init__(self) -> None:
        self._files: dict[str, list[IndexedFunction]] = {}
        self._postings: dict[int, list[IndexedFunction]] = {}
        self._sorted_seeds: set[int] = set()
        self._matches: dict[IndexedFunction, list[Match]] = {}
        self._comparisons: dict[IndexedFunction, dict[IndexedFunction, list[Similarity]]] = {}

    def update_file(self, path: str, facts: FileFacts | None) -> None:
        """Replace the functions of `path`, or remove them if `facts` is None."""
        old = self._files.get(path, [])
        sequences: Sequence[StatementSequence] = facts.sequences if facts else []
        if [function.sequence for function in old] == sequences:
            return
        self._matches.clear()
        for function in self._files.pop(path, ()):
            self._remove_function(function)
        if facts:
            self._files[path] = [IndexedFunction(path, facts.language, s) for s in sequences]
            for function in self._files[path]:
                self._add_function(function)

    def get_functions(self, path: str) -> list[IndexedFunction]:
        return self._files.get(path, [])

    def find_matches(self, function: IndexedFunction) -> list[Match]:
        """The relation is symmetric. A function that repeats itself matches itself."""
        if function not in self._matches:
            self._matches[function] = [
                Match(other, similarity)
                for other in self._find_candidates(function)
                for similarity in self.compare_functions(function, other)
            ]
        return self._matches[function]

    def compare_functions(
        self, first: IndexedFunction, second: IndexedFunction
    ) -> list[Similarity]:
        known = self._comparisons.setdefault(first, {})
        if second not in known:
            left, right = sorted((first, second), key=_get_sort_key)
            similarities = list(_iter_similarities(left, right))
            swapped = [similarity.swap_sides() for similarity in similarities]
            self._comparisons.setdefault(right, {})[left] = swapped
            self._comparisons.setdefault(left, {})[right] = similarities + swapped * (left is right)
        return known[second]

    def _add_function(self, function: IndexedFunction) -> None:
        seeds, postings = set(function.list_seeds()), self._postings
        self._sorted_seeds -= seeds
        for seed in seeds:
            if seed in postings:
                postings[seed].append(function)
            else:
                postings[seed] = [function]

    def _remove_function(self, function: IndexedFunction) -> None:
        for seed in set(function.list_seeds()):
            self._postings[seed].remove(function)
            if not self._postings[seed]:
                del self._postings[seed]
        for other in self._comparisons.pop(function, {}):
            self._comparisons.get(other, {}).pop(function, None)

    def _find_candidates(self, function: IndexedFunction) -> list[IndexedFunction]:
        seeds = function.list_seeds()
        distinct = set(seeds)
        others: list[IndexedFunction] = []
        for seed in distinct:
            postings = self._postings[seed]
            if len(postings) > _MAX_POSTINGS:
                others += self._list_neighbors(seed, function)
            elif len(postings) > 1:
                others += postings
        repeat_count = len(seeds) - len(distinct)
        if not (others or repeat_count):
            return []
        shared_counts = Counter(others)
        shared_counts[function] = repeat_count
        candidates = (f for f, count in shared_counts.items() if count >= _MIN_SHARED_SEEDS)
        return sorted(candidates, key=_get_sort_key)

    def _list_neighbors(self, seed: int, function: IndexedFunction) -> list[IndexedFunction]:
        postings = self._postings[seed]
        if seed not in self._sorted_seeds:
            postings.sort(key=_get_sort_key)
            self._sorted_seeds.add(seed)
        position = bisect_left(postings, function.sort_key, key=_get_sort_key)
        return postings[max(position - _NEIGHBOR_COUNT, 0) : position + _NEIGHBOR_COUNT + 1]


def _iter_similarities(first: IndexedFunction, second: IndexedFunction) -> Iterator[Similarity]:
    """Yield the longest copies. An alignment that lies within those already found is dropped."""
    seeded = _index_function(first)
    alignments = align_sequences(seeded, seeded if first is second else _index_function(second))
    covered_first, covered_second = set[int](), set[int]()
    for alignment in sorted(alignments, key=len, reverse=True):
        is_new = any(i not in covered_first or j not in covered_second for i, j in alignment)
        if is_new and (similarity := verify_alignment(first, second, alignment)):
            covered_first.update(similarity.first)
            covered_second.update(similarity.second)
            yield similarity


@lru_cache(maxsize=256)
def _index_function(function: IndexedFunction) -> SeededSequence:
    return index_seeds(function.shapes, function.list_seeds())
