"""Computes each entity's history at a snapshot, from the commits before that snapshot alone."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import expm1, log1p
from statistics import fmean
from typing import NamedTuple

from model_export.mining.diffs import iter_diffs
from model_export.mining.fixes import MAX_FILES_IN_A_FIX
from model_export.mining.git import Commit
from model_export.mining.line_history import CommitSet, LineHistory, merge_commit_sets
from model_export.mining.snapshots import BlobReader, Sample
from smellgauge.core.catalog import METRICS
from smellgauge.core.facts import Entity
from smellgauge.inference.thresholds.history import (
    HISTORY_INPUTS,
    HORIZON_MONTHS,
    RECENT_MONTHS,
    EntityHistory,
    HistoryEntry,
    compute_signature,
    create_entity_key,
)
from smellgauge.metrics.pruning import PRUNING_LIMITS

_MAX_FILES_IN_A_CHANGE = 20  # a larger commit is a bulk edit, such as a reformatting


class PastCommit(NamedTuple):
    commit: Commit
    age_months: int  # at the snapshot, rounded down
    is_fix: bool


def add_history(samples: Sequence[Sample], past: Sequence[PastCommit], reader: BlobReader) -> None:
    """Set `history` on `samples`, which are measured at the last commit of `past`."""
    timeline = _Timeline(past, reader)
    samples_by_path: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        samples_by_path[sample.path].append(sample)
    for path, file_samples in samples_by_path.items():
        entries = timeline.compute_entries(path, [sample.entity for sample in file_samples])
        for sample, entry in zip(file_samples, entries, strict=True):
            sample.history = entry


def build_entity_history(samples: Sequence[Sample]) -> EntityHistory:
    """Return the entries to store for `samples` of one kind: those near a limit, or with a fix.

    Entities that share a key, such as overloads, get the entry with the most fixes and changes.
    """
    entries: dict[str, HistoryEntry] = {}
    large_features = []
    for sample in samples:
        entity, entry = sample.entity, sample.history
        if entry is None or entity.name.startswith("<"):  # an anonymous function has no key
            continue
        if is_large := _is_near_a_limit(entity):
            large_features.append(entry.get_features())
            entry = entry._replace(signature=compute_signature(entity))
        if is_large or entry.fixes:
            key = create_entity_key(sample.path, entity)
            entries[key] = max(entry, entries.get(key, entry))
    typical = {
        name: round(expm1(fmean([log1p(row[name]) for row in large_features] or [0])), 1)
        for name in HISTORY_INPUTS
    }
    return EntityHistory(typical, dict(sorted(entries.items())))


def _is_near_a_limit(entity: Entity) -> bool:
    limits = PRUNING_LIMITS["class" if entity.kind == "file" else entity.kind]
    return any(
        entity.metrics.get(name, 0) > limit and not METRICS[entity.kind][name].depends_on_layout
        for name, limit in limits.items()
    )


class _Timeline:
    def __init__(self, past: Sequence[PastCommit], reader: BlobReader) -> None:
        self._lines = LineHistory()
        self._ages = [HORIZON_MONTHS, *(step.age_months for step in past)]  # by bit
        self._fixes = self._changes = self._recent_changes = 0
        scope, commits = reader.scope, [step.commit for step in past]
        diffs = iter_diffs(scope.repository, commits, scope.suffixes, cache(reader.includes_path))
        for bit, (step, files) in enumerate(zip(past, diffs, strict=True), start=1):
            commit = 1 << bit
            self._lines.apply_commit(commit, files)
            if step.is_fix and len(files) <= MAX_FILES_IN_A_FIX:
                self._fixes |= commit
            if len(files) <= _MAX_FILES_IN_A_CHANGE:
                self._changes |= commit
                self._recent_changes |= commit if step.age_months < RECENT_MONTHS else 0

    def compute_entries(self, path: str, entities: Sequence[Entity]) -> list[HistoryEntry]:
        lines = self._lines.get_lines(path, max(entity.end_line for entity in entities))
        entries = list(map(self._create_entry, _collect_commit_sets(lines, entities)))
        has_fix = [
            entry.fixes > 0
            for entity, entry in zip(entities, entries, strict=True)
            if entity.kind == "function"
        ]
        percent = round(100 * fmean(has_fix or [0]))
        return [entry._replace(file_fix_percent=percent) for entry in entries]

    def _create_entry(self, commits: CommitSet) -> HistoryEntry:
        creation = commits & -commits  # the oldest commit, which counts as no change
        edits = commits ^ creation
        return HistoryEntry(
            fixes=(edits & self._fixes).bit_count(),
            changes=(edits & self._changes).bit_count(),
            recent_changes=(edits & self._recent_changes).bit_count(),
            age_months=self._ages[max(creation.bit_length() - 1, 0)],
            file_fix_percent=0,
        )


def _collect_commit_sets(lines: list[CommitSet], entities: Sequence[Entity]) -> list[CommitSet]:
    """Return the commits of each entity. A function's exclude those of its nested functions."""
    unclaimed, commit_sets = list(lines), [0] * len(entities)
    for index, entity in sorted(enumerate(entities), key=lambda e: e[1].end_line - e[1].line):
        first, end = entity.line - 1, entity.end_line
        is_function = entity.kind == "function"
        commit_sets[index] = merge_commit_sets((unclaimed if is_function else lines)[first:end])
        if is_function:
            unclaimed[first + 1 : end] = [0] * (end - first - 1)
    return commit_sets
