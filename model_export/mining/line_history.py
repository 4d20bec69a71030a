"""Tracks which commits shaped each line, through edits, renames and moves. It parses no code."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set

from model_export.mining.diffs import FileDiff, Hunk

type CommitSet = int  # bit n stands for the nth commit applied, counted from 1

PREEXISTING: CommitSet = 1  # bit 0: the line is older than the first commit applied
_MIN_MOVED_LENGTH = 10  # shorter lines, such as `else:`, recur by coincidence
_NOT_CODE = re.compile(rb"$|#(?:\W|$)|//|/\*|\*(?:[ /]|$)")


class LineHistory:
    def __init__(self) -> None:
        # A list ends at the last line that any hunk reached. Later lines are PREEXISTING.
        self._lines: dict[str, list[CommitSet]] = {}

    def get_lines(self, path: str, line_count: int) -> list[CommitSet]:
        lines = self._lines.get(path, [])
        return lines + [PREEXISTING] * (line_count - len(lines))

    def apply_commit(self, commit: CommitSet, diffs: Sequence[FileDiff]) -> None:
        versions = [self._pop_old_version(diff) for diff in diffs]
        removed_lines = {
            text: lines[index]
            for diff, lines in zip(diffs, versions, strict=True)
            for hunk in diff.hunks or ()
            for index, text in enumerate(hunk.removed, hunk.start)
        }
        added_lines = {text for diff in diffs for hunk in diff.hunks or () for text in hunk.added}
        for diff, lines in zip(diffs, versions, strict=True):
            if diff.new_path is not None and diff.hunks is not None:
                for hunk in reversed(diff.hunks):
                    _apply_hunk(lines, hunk, commit, removed_lines, added_lines)
                self._lines[diff.new_path] = lines

    def _pop_old_version(self, diff: FileDiff) -> list[CommitSet]:
        line_count = max((hunk.start + len(hunk.removed) for hunk in diff.hunks or ()), default=0)
        lines = self.get_lines(diff.old_path or "", line_count)
        self._lines.pop(diff.old_path or "", None)
        return lines


def merge_commit_sets(commit_sets: Iterable[CommitSet]) -> CommitSet:
    union = 0
    for commits in commit_sets:
        union |= commits
    return union


def _apply_hunk(
    lines: list[CommitSet],
    hunk: Hunk,
    commit: CommitSet,
    removed_lines: Mapping[bytes, CommitSet],
    added_lines: Set[bytes],
) -> None:
    """`removed_lines` and `added_lines` are those of the whole commit. A pure deletion is
    attributed to the line before it.
    """
    span = slice(hunk.start, hunk.start + len(hunk.removed))
    deleted = [
        commits if _is_code(text) and text not in added_lines else 0
        for text, commits in zip(hunk.removed, lines[span], strict=True)
    ]
    lines[span] = _attribute_added_lines(hunk, deleted, removed_lines, commit)
    if any(deleted) and not hunk.added and hunk.start:
        lines[hunk.start - 1] |= commit


def _attribute_added_lines(
    hunk: Hunk, deleted: list[CommitSet], moved: Mapping[bytes, CommitSet], commit: CommitSet
) -> list[CommitSet]:
    """A moved or reindented line keeps its commits. An edited one inherits those of the lines at
    the same relative position in `deleted`, and gains `commit`.
    """
    lines = [moved.get(text, 0) if len(text) >= _MIN_MOVED_LENGTH else 0 for text in hunk.added]
    edited = [n for n, text in enumerate(hunk.added) if _is_code(text) and text not in moved]
    for index in edited:
        lines[index] = commit
    for position, commits in enumerate(deleted if edited else ()):
        lines[edited[position * len(edited) // len(deleted)]] |= commits
    return lines


def _is_code(text: bytes) -> bool:
    return not _NOT_CODE.match(text)
