"""Assigns records to entities by the similarity of their code, in near-linear time."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple, Self

from smellgauge.baseline.records import Record
from smellgauge.baseline.sketches import MIN_SIMILARITY, estimate_similarity, split_sketch
from smellgauge.core.facts import Entity

_SAME_NAME_BONUS = 0.2
_IDENTIFYING_METRICS = ("effective_statements", "effective_cyclomatic", "nesting")
_MAX_POSTINGS = 32  # records considered for each hash of a candidate
_MAX_OFFERS = 4  # records scored for each candidate


class EntityKey(NamedTuple):
    path: str
    kind: str
    line: int
    column: int

    @classmethod
    def from_entity(cls, path: str, entity: Entity) -> Self:
        return cls(path, entity.kind, entity.line, entity.column)


class Candidate(NamedTuple):
    key: EntityKey
    entity: Entity
    sketch: str

    @property
    def size(self) -> float:
        return self.entity.metrics.get("code_lines", 0)

    @property
    def hashes(self) -> list[str]:
        return split_sketch(self.sketch)

    def score_match(self, record: Record) -> float:
        """An unchanged name adds to the score, if any of the code is unchanged too."""
        if record.kind != self.entity.kind:
            return 0.0
        similarity = estimate_similarity(record.sketch, self.sketch)
        name = self.entity.name
        has_same_name = record.short_name == name and name[:1] not in ("", "<")
        return similarity and similarity + _SAME_NAME_BONUS * has_same_name


type Matches = dict[EntityKey, tuple[Record, Entity]]
type _Offer = tuple[Candidate, Record]
type _Strategy = Callable[[Sequence[Record], Sequence[Candidate]], Iterable[_Offer]]


def assign_records(
    records: Sequence[Record], candidates: Sequence[Candidate], fallbacks: Sequence[_Strategy] = ()
) -> Matches:
    """`fallbacks` pair what shares no lines."""
    if offer_by_size in fallbacks and len(records) == len(candidates) == 1:
        return {candidates[0].key: (records[0], candidates[0].entity)}
    strategies: list[_Strategy] = [_offer_identical, _offer_similar]
    matches: Matches = {}
    assigned: set[Record] = set()
    for offer_pairs in strategies + list(fallbacks):
        previous_count = -1
        while records and candidates and previous_count < (previous_count := len(matches)):
            for candidate, record in offer_pairs(records, candidates):
                if candidate.key not in matches and record not in assigned:
                    matches[candidate.key] = record, candidate.entity
                    assigned.add(record)
            records = [record for record in records if record not in assigned]
            candidates = [candidate for candidate in candidates if candidate.key not in matches]
    return matches


def index_by_hash(records: Iterable[Record]) -> dict[str, list[Record]]:
    postings: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        for sketch_hash in split_sketch(record.sketch):
            postings[sketch_hash].append(record)
    return postings


def _offer_identical(
    records: Sequence[Record], candidates: Sequence[Candidate]
) -> Iterator[_Offer]:
    groups: dict[Hashable, list[Record]] = defaultdict(list)
    for record in reversed(records):
        groups[record.kind, record.short_name, record.sketch, record.size].append(record)
    for candidate in candidates:
        entity = candidate.entity
        if group := groups.get((entity.kind, entity.name, candidate.sketch, candidate.size)):
            yield candidate, group.pop()


def _offer_similar(records: Sequence[Record], candidates: Sequence[Candidate]) -> list[_Offer]:
    """Return the best pairs first. A long posting list is sampled at the candidate's rank."""
    postings, offers = index_by_hash(records), []
    for rank, candidate in enumerate(candidates):
        weights: dict[Record, float] = defaultdict(float)  # a rare hash weighs most
        for sketch_hash in candidate.hashes:
            posting = postings.get(sketch_hash, [])
            start = max(len(posting) - _MAX_POSTINGS, 0) * (rank + 1) // len(candidates)
            for record in posting[start : start + _MAX_POSTINGS]:
                if record.kind == candidate.entity.kind:
                    weights[record] += 1 / len(posting)
        for record in nlargest(_MAX_OFFERS, weights, key=weights.__getitem__):
            if (score := candidate.score_match(record)) >= MIN_SIMILARITY:
                priority = -score, abs(record.size - candidate.size), candidate.key
                offers.append((priority, (candidate, record)))
    return [offer for _, offer in sorted(offers, key=lambda item: item[0])]


def offer_equal_metrics(
    records: Sequence[Record], candidates: Sequence[Candidate]
) -> Iterator[_Offer]:
    """Reformatting changes the lines of an anonymous function, but not its layout-free metrics."""
    groups: dict[Hashable, list[Record]] = defaultdict(list)
    for record in reversed(records):
        groups[tuple(map(record.metrics.get, _IDENTIFYING_METRICS))].append(record)
    for candidate in candidates:
        values = tuple(map(candidate.entity.metrics.get, _IDENTIFYING_METRICS))
        if None not in values and (group := groups.get(values)):
            yield candidate, group.pop()


def offer_by_size(records: Sequence[Record], candidates: Sequence[Candidate]) -> Iterator[_Offer]:
    """Pair the largest first, because records describe the largest entities."""
    return zip(
        sorted(candidates, key=lambda candidate: -candidate.size),
        sorted(records, key=lambda record: -record.size),
        strict=False,
    )
