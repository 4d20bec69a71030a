"""Reads commits and the files that they changed, under the names that the files have today."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from smellgauge.system.git import Git, GitError

_SECONDS_PER_YEAR = 365 * 86_400
_IDENTICAL_RENAME = "R100"


class Commit(NamedTuple):
    id: str
    timestamp: int  # of the committer


class _FileChange(NamedTuple):
    status: str
    old_path: str
    path: str


type _ChangesByCommit = dict[str, list[_FileChange]]


def find_commit(git: Git, reference: str) -> Commit | None:
    """Return None if `reference` names no commit, as HEAD does in a new repository."""
    option, name = "--batch-check=%(objectname)", f"{reference}^{{commit}}"
    commit_id = git.run("cat-file", option, input_lines=[name]).strip()  # or `name missing`
    return list_commits(git, "-1", commit_id.decode())[0] if commit_id.isalnum() else None


def list_commits(git: Git, *arguments: str) -> list[Commit]:
    """Return the commits that `git rev-list` selects with `arguments`, newest first."""
    rows = map(str.split, git.read_line("rev-list", "--timestamp", *arguments, "--").splitlines())
    return [Commit(commit_id, int(timestamp)) for timestamp, commit_id in rows]


def read_subjects(git: Git, commit_ids: Collection[str]) -> dict[str, str]:
    options = "--no-walk", "--stdin", "--no-commit-header", "--encoding=UTF-8", "--format=%H %s"
    output = git.run("rev-list", *options, input_lines=commit_ids) if commit_ids else b""
    rows = (line.decode(errors="replace").partition(" ") for line in output.splitlines())
    return {commit_id: subject for commit_id, _, subject in rows}


def read_renames(git: Git, commit_id: str, *, is_relative: bool = True) -> dict[str, str]:
    """Map the paths at `commit_id` to the paths in the index, for the files that were renamed.

    Paths are relative to `git.path` if `is_relative`, and else to the root of the repository.
    """
    command = (
        "diff-index",
        "--cached",
        "--diff-filter=R",
        "--relative" if is_relative else "--no-relative",
    )
    return {change.old_path: change.path for change in _run_diff(git, command, commit_id)[""]}


def read_change_sets(git: Git, current_paths: Collection[str]) -> dict[str, set[str]]:
    """Return the changed paths of each commit in the year up to HEAD, relative to `git.path`.

    Renames are followed, also staged ones. A rename without an edit is not a change.
    """
    head = find_commit(git, "HEAD")
    if head is None:
        return {}
    prefix = git.read_line("rev-parse", "--show-prefix")
    aliases, change_sets = read_renames(git, head.id, is_relative=False), {}
    for commit_id, changes in _read_recent_changes(git, head).items():
        edited = (change.path for change in changes if change.status != _IDENTICAL_RENAME)
        change_sets[commit_id] = {aliases.get(path, path) for path in edited}
        aliases |= {c.old_path: aliases.get(c.path, c.path) for c in changes if c.status[0] == "R"}
    # A merged branch may have edited a file under its old name, after the commit that renamed it.
    aliases = {
        old: new for old, new in aliases.items() if old.removeprefix(prefix) not in current_paths
    }
    return {
        commit_id: set(_iter_relative_paths(paths, aliases, prefix))
        for commit_id, paths in change_sets.items()
        if paths
    }


def _iter_relative_paths(paths: set[str], aliases: Mapping[str, str], prefix: str) -> Iterator[str]:
    renamed = (aliases.get(path, path) for path in paths)
    return (path.removeprefix(prefix) for path in renamed if path.startswith(prefix))


@lru_cache(maxsize=8)  # the servers rank hotspots repeatedly at one HEAD
def _read_recent_changes(git: Git, head: Commit) -> _ChangesByCommit:
    max_age = f"--max-age={max(head.timestamp - _SECONDS_PER_YEAR, 0)}"
    commits = list_commits(git, "--no-merges", "--date-order", max_age, head.id)
    return _run_diff(git, ("diff-tree", "--stdin", "-r"), commit_ids=[c.id for c in commits])


def _run_diff(
    git: Git, command: Sequence[str], *revisions: str, commit_ids: Sequence[str] = ()
) -> _ChangesByCommit:
    arguments = *command, "-z", "--name-status"
    try:
        output = git.run(*arguments, "-M", *revisions, "--", input_lines=commit_ids)
    except GitError:  # a partial clone lacks the blobs that similarity is computed from
        output = git.run(*arguments, "-M100%", *revisions, "--", input_lines=commit_ids)
    return _parse_changes(os.fsdecode(output), set(commit_ids))


def _parse_changes(output: str, commit_ids: Collection[str]) -> _ChangesByCommit:
    """Parse `--name-status -z`. Changes that no commit id precedes have the key ""."""
    changes: list[_FileChange] = []
    by_commit, fields = {"": changes}, iter(output.split("\0")[:-1])
    for field in fields:
        if field in commit_ids:
            changes = by_commit[field] = []
            continue
        old_path = next(fields)
        path = next(fields) if field[0] == "R" else old_path
        changes.append(_FileChange(field, old_path, path))
    return by_commit
