"""Selects the commits at which the trend is measured."""

from datetime import UTC, date, datetime, time
from pathlib import Path

from smellgauge.core.errors import SmellgaugeError
from smellgauge.system.git import Git, GitError
from smellgauge.system.git_history import Commit, find_commit, list_commits
from smellgauge.workspace.root import find_repository_root, find_superproject

_INTERVAL_COUNT = 12


def select_trend_commits(root: Path, since: str) -> list[Commit]:
    """Return the start commit, then first parents of HEAD at even time intervals, oldest first.

    `since` is a commit, whose merge base with HEAD is the start, or an ISO 8601 date.
    """
    git = Git(_find_outer_repository(root))
    start = _find_start_commit(git, since)
    head, *ancestors = list_commits(git, "--first-parent", f"{start.id}..HEAD") or [start]
    ancestors = [commit for commit in ancestors if commit.timestamp >= start.timestamp]
    if len(ancestors) < _INTERVAL_COUNT:
        return [start, *reversed(ancestors)]
    interval = (head.timestamp - start.timestamp) / _INTERVAL_COUNT
    deadlines = (start.timestamp + interval * index for index in range(1, _INTERVAL_COUNT))
    samples = (next((c for c in ancestors if c.timestamp <= end), start) for end in deadlines)
    return list(dict.fromkeys([start, *samples]))


def _find_outer_repository(root: Path) -> Path:
    """A reference names a commit of the working directory's repository, not of its submodules."""
    repository = find_repository_root(root)
    if repository is None:
        raise SmellgaugeError(f"--since: {root} is in no git repository")
    while not Path.cwd().is_relative_to(repository) and (outer := find_superproject(repository)):
        repository = outer
    return repository


def _find_start_commit(git: Git, since: str) -> Commit:
    commit = find_commit(git, since) or _find_commit_at_date(git, since)
    hint = "; this clone is shallow, so run `git fetch --unshallow`" if git.is_shallow else ""
    if commit is None:
        raise SmellgaugeError(
            f"--since: `{since}` is neither a commit of {git.path} nor a date as YYYY-MM-DD{hint}"
        )
    try:
        return list_commits(git, "-1", git.read_line("merge-base", "HEAD", commit.id))[0]
    except GitError as error:
        raise SmellgaugeError(f"--since: `{since}` shares no history with HEAD{hint}") from error


def _find_commit_at_date(git: Git, text: str) -> Commit | None:
    """Return the last commit before the date starts in UTC, or else the oldest commit."""
    try:
        timestamp = datetime.combine(date.fromisoformat(text), time.min, UTC).timestamp()
    except ValueError:
        return None
    commits = list_commits(git, "--first-parent", "--ignore-missing", "HEAD")
    earlier = (commit for commit in commits if commit.timestamp < timestamp)
    return next(earlier, commits[-1]) if commits else None
