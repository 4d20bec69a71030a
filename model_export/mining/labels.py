"""Measures one window's snapshot, and counts the fixes that then changed each entity."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from model_export.mining.entity_history import PastCommit, add_history
from model_export.mining.fixes import MAX_FILES_IN_A_FIX, MAX_FUNCTIONS_IN_A_FIX
from model_export.mining.git import Change, Commit
from model_export.mining.history import MainlineCommit, Window
from model_export.mining.snapshots import (
    BlobReader,
    MiningScope,
    Sample,
    Snapshot,
    find_closest_index,
)
from smellgauge.analysis.measurer import Measurer
from smellgauge.core.facts import Entity, FileFacts


class WindowTask(NamedTuple):
    """All that a worker needs to label one window."""

    scope: MiningScope
    window: Window
    fix_ids: frozenset[str]
    # For sampling before the report: fix id -> the mainline commit at the time of its report.
    before_report: dict[str, str] | None
    past: list[PastCommit]


class Fix(NamedTuple):
    commit: Commit
    changed: list[tuple[str, str, Entity]]  # snapshot path, current path, entity before the fix


def label_window(task: WindowTask, measurer: Measurer) -> list[Sample]:
    reader = BlobReader(task.scope, measurer)
    snapshot = Snapshot(task.window.snapshot, reader)
    add_history(snapshot.samples, task.past, reader)
    earlier_versions: list[Sample] = []
    for fix in _iter_fixes(task, reader):
        changed_samples = {
            id(sample): sample
            for origin, _, entity in fix.changed
            for sample in snapshot.find_samples(origin, entity)
        }
        for sample in changed_samples.values():
            sample.fixes += task.before_report is None or sample.entity.kind != "function"
        if task.before_report is not None:
            earlier_versions += _sample_before_report(
                fix, task.before_report[fix.commit.id], reader
            )
    for sample in snapshot.samples:
        sample.entity.members = None
    return snapshot.samples + earlier_versions


def _sample_before_report(fix: Fix, commit: str, reader: BlobReader) -> Iterator[Sample]:
    """Yield each faulty function as it was when its bug was reported (statistical paper)."""
    functions = [candidate for candidate in fix.changed if candidate[2].kind == "function"]
    versions = reader.read((path, f"{commit}:{path}") for _, path, _ in functions)
    for (origin, _, entity), facts in zip(functions, versions, strict=True):
        entities = facts.entities if facts else []
        same_name_candidates = [
            candidate for candidate in entities if candidate.qualified_name == entity.qualified_name
        ]
        if facts and same_name_candidates:
            index = find_closest_index(same_name_candidates, entity)
            yield Sample(origin, facts.language, same_name_candidates[index], index, fixes=1)


def _iter_fixes(task: WindowTask, reader: BlobReader) -> Iterator[Fix]:
    mainline_commits = [
        (step.commit, _select_fix_commits(step, task.fix_ids))
        for step in task.window.mainline_commits
    ]
    commits = {
        candidate.id: candidate
        for first_parent, fixes in mainline_commits
        for candidate in (first_parent, *fixes)
    }
    changes = task.scope.repository.list_changes(commits.values(), task.scope.suffixes)
    edits = {
        fix.id: _select_edits(changes.get(fix.id, []), reader)
        for _, fixes in mainline_commits
        for fix in fixes
    }
    by_path = sorted(chain.from_iterable(edits.values()), key=lambda edit: edit.old_path)
    reader.read(_iter_versions(by_path), incremental=True)
    origins: dict[str, str] = {}  # a renamed file's path in the snapshot
    for first_parent, fixes in mainline_commits:
        renamed = changes.get(first_parent.id, [])
        origins |= {
            candidate.new_path: origins.get(candidate.old_path, candidate.old_path)
            for candidate in renamed
        }
        for commit in fixes:
            yield Fix(commit, _find_changed_entities(edits[commit.id], origins, reader))


def _select_fix_commits(mainline_commit: MainlineCommit, fix_ids: frozenset[str]) -> list[Commit]:
    """Prefer the fixes within a merged branch, which are more precise than the merge."""
    merged_fixes = [
        candidate
        for candidate in mainline_commit.merged
        if candidate.id in fix_ids and len(candidate.parents) == 1
    ]
    return merged_fixes or [mainline_commit.commit] * (mainline_commit.commit.id in fix_ids)


def _select_edits(changes: list[Change], reader: BlobReader) -> list[Change]:
    edits = [
        change
        for change in changes
        if change.old_blob != change.new_blob and reader.includes_path(change.old_path)
    ]
    return edits if len(edits) <= MAX_FILES_IN_A_FIX else []


def _find_changed_entities(
    edits: list[Change], origins: Mapping[str, str], reader: BlobReader
) -> list[tuple[str, str, Entity]]:
    """The entities whose code, beyond comments and layout, a commit changed."""
    versions = reader.read(_iter_versions(edits))
    changed = []
    for edit, before, after in zip(edits, versions[::2], versions[1::2], strict=True):
        origin = origins.get(edit.old_path, edit.old_path)
        changed += [
            (origin, edit.old_path, candidate)
            for candidate in _find_modified_entities(before, after)
        ]
    functions = sum(entity.kind == "function" for _, _, entity in changed)
    return changed if functions <= MAX_FUNCTIONS_IN_A_FIX else []


def _iter_versions(edits: list[Change]) -> Iterator[tuple[str, str]]:
    return ((edit.old_path, blob) for edit in edits for blob in (edit.old_blob, edit.new_blob))


def _find_modified_entities(before: FileFacts | None, after: FileFacts | None) -> list[Entity]:
    if before is None or after is None:
        return []
    fingerprints = {entity.fingerprint for entity in (after.file_entity, *after.entities)}
    return [
        candidate
        for candidate in (before.file_entity, *before.entities)
        if candidate.fingerprint not in fingerprints
    ]
