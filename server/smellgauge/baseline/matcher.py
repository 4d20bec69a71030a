"""Matches baseline records with today's entities. A record matches at most one entity."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from smellgauge.baseline.assignment import (
    Candidate,
    EntityKey,
    Matches,
    assign_records,
    index_by_hash,
    offer_by_size,
    offer_equal_metrics,
)
from smellgauge.baseline.records import Record
from smellgauge.baseline.sketches import (
    MIN_SIMILARITY,
    compute_sketch,
    estimate_similarity,
    split_sketch,
)
from smellgauge.core.facts import Entity, FileFacts

_MAX_REDUCED_RECORDS = 16  # for each hash, so that repetitive code takes linear time


class CurrentCode(Protocol):
    """A project's production code. Paths are relative to its root."""

    def get_all_facts(self) -> Mapping[str, FileFacts]: ...
    def get_facts(self, path: str) -> FileFacts | None: ...
    def get_lines(self, path: str) -> Sequence[str]: ...


class RecordMatcher:
    """Matches by path and name first. The whole project is searched only for code that moved."""

    def __init__(self, records: Sequence[Record], code: CurrentCode) -> None:
        self.records = records
        self._code = code
        self._by_path: dict[str, list[Record]] = defaultdict(list)
        for record in records:
            self._by_path[record.path].append(record)
        self._name_matches: dict[str, Matches] = {}
        self._named_entities: dict[Record, Entity] = {}
        self._reduced_records: dict[str, list[Record]] = {}  # by hash
        self._sketches: dict[EntityKey, str] = {}

    def find_record(self, path: str, entity: Entity) -> Record | None:
        key = EntityKey.from_entity(path, entity)
        named = self.match_by_name(path).get(key)
        if named and not self._has_left(named[0]):
            return named[0]
        # Rewritten code keeps its record, unless the recorded code is now elsewhere.
        if named or self._may_have_moved(path, entity):
            match = self._final_matches.get(key)
            return match[0] if match else None
        return None

    def find_entity(self, record: Record) -> tuple[str, Entity] | None:
        """Return the path and the entity that `record` describes today."""
        if not self._has_left(record):
            return record.path, self._named_entities[record]
        return self._final_entities.get(record)

    def match_by_name(self, path: str) -> Matches:
        """Match the records of one file with its entities of the same qualified name."""
        if path not in self._name_matches:
            facts = self._code.get_facts(path) if path in self._by_path else None
            matches = self._name_matches[path] = self._match_file(path, facts) if facts else {}
            self._named_entities.update(matches.values())
        return self._name_matches[path]

    def find_reduced_records(self, hashes: Iterable[str]) -> Iterator[Record]:
        """Yield the records that have one of `hashes`, and whose entity has lost it or is gone."""
        for sketch_hash in sorted(hashes):
            if sketch_hash not in self._reduced_records:
                records = self._records_by_hash.get(sketch_hash, ())
                self._reduced_records[sketch_hash] = [
                    r for r in records if self._has_lost(r, sketch_hash)
                ]
            yield from self._reduced_records[sketch_hash][:_MAX_REDUCED_RECORDS]

    def _has_lost(self, record: Record, sketch_hash: str) -> bool:
        if self._has_left(record):
            return True
        return sketch_hash not in split_sketch(
            self.get_sketch(record.path, self._named_entities[record])
        )

    def _match_file(self, path: str, facts: FileFacts) -> Matches:
        groups: dict[tuple[str, str], tuple[list[Record], list[Candidate]]] = {}
        for record in self._by_path[path]:
            groups.setdefault((record.kind, record.entity), ([], []))[0].append(record)
        for entity in (facts.file_entity, *facts.entities):
            if group := groups.get((entity.kind, entity.qualified_name)):
                group[1].append(self._create_candidate(path, entity))
        matches: Matches = {}
        for records, candidates in groups.values():
            # The name of an anonymous function does not identify it.
            is_named = not records[0].short_name.startswith("<")
            fallback = offer_by_size if is_named else offer_equal_metrics
            matches |= assign_records(records, candidates, [fallback])
        return matches

    @cached_property
    def _final_matches(self) -> Matches:
        """The matches of the records whose code is no longer under its path and name."""
        departed = [record for record in self.records if self._has_left(record)]
        moved = assign_records(departed, list(self._iter_free_candidates(departed)))
        moved_records = {record for record, _ in moved.values()}
        rewritten = {
            EntityKey.from_entity(record.path, entity): (record, entity)
            for record in departed
            if record not in moved_records and (entity := self._named_entities.get(record))
        }
        return rewritten | moved

    @cached_property
    def _final_entities(self) -> dict[Record, tuple[str, Entity]]:
        return {record: (key.path, entity) for key, (record, entity) in self._final_matches.items()}

    def _iter_free_candidates(self, departed: Sequence[Record]) -> Iterator[Candidate]:
        min_lines: dict[str, float] = {}
        for record in departed:
            size = record.size * MIN_SIMILARITY
            min_lines[record.kind] = min(size, min_lines.get(record.kind, size))
        for path, facts in self._code.get_all_facts().items():
            matches = self.match_by_name(path)
            for entity in (facts.file_entity, *facts.entities):
                if entity.end_line - entity.line + 1 >= min_lines.get(entity.kind, float("inf")):
                    match = matches.get(EntityKey.from_entity(path, entity))
                    if match is None or self._has_left(match[0]):
                        yield self._create_candidate(path, entity)

    def _has_left(self, record: Record) -> bool:
        """Whether its name is gone, or now names other code, such as a wrapper."""
        self.match_by_name(record.path)
        entity = self._named_entities.get(record)
        if entity is None:
            return True
        sketch = self.get_sketch(record.path, entity)
        return (
            sketch != record.sketch and estimate_similarity(record.sketch, sketch) < MIN_SIMILARITY
        )

    def _may_have_moved(self, path: str, entity: Entity) -> bool:
        hashes = split_sketch(self.get_sketch(path, entity))
        return any(record.kind == entity.kind for record in self.find_reduced_records(hashes))

    @cached_property
    def _records_by_hash(self) -> dict[str, list[Record]]:
        return index_by_hash(self.records)

    def _create_candidate(self, path: str, entity: Entity) -> Candidate:
        return Candidate(EntityKey.from_entity(path, entity), entity, self.get_sketch(path, entity))

    def get_sketch(self, path: str, entity: Entity) -> str:
        key = EntityKey.from_entity(path, entity)
        if key not in self._sketches:
            self._sketches[key] = compute_sketch(entity, self._code.get_lines(path))
        return self._sketches[key]
