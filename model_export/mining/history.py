"""Splits a history into windows: a dated snapshot, and the commits that follow it."""

from bisect import bisect_left, bisect_right
from datetime import UTC, datetime
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from model_export.mining.git import Commit, Repository
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.history import HORIZON_MONTHS
from smellgauge.system.git import GitError

_WINDOW_CHOICES = (12, 6, 3, 1)  # months
_MIN_WINDOWS = 4
_SECONDS_PER_MONTH = 365.25 * 86_400 / 12


class MainlineCommit(NamedTuple):
    """A first-parent commit, and the commits that it merged."""

    commit: Commit
    merged: list[Commit]


class Window(NamedTuple):
    month: int  # of the snapshot, counted from year 0
    months: int
    snapshot: str
    mainline_commits: list[MainlineCommit]
    past: list[tuple[MainlineCommit, int]]  # up to the snapshot, each with its age in months


class History:
    def __init__(self, repository: Repository) -> None:
        self.mainline = _build_mainline(repository.list_commits())
        # Correct clock skew: a commit is never later than its descendants.
        times = [mainline_commit.commit.time for mainline_commit in reversed(self.mainline)]
        self._times = list(accumulate(times, min))[::-1]

    def list_windows(self, months: int | None, max_count: int) -> list[Window]:
        """Return the latest `max_count` windows that the history covers completely.

        They start on calendar boundaries, so that a later run finds them in the cache.
        """
        choices = [months] if months else _WINDOW_CHOICES
        length = next(
            (n for n in choices if len(self._list_start_months(n)) >= _MIN_WINDOWS), choices[-1]
        )
        windows = []
        for month in self._list_start_months(length):
            first, end = (
                bisect_left(self._times, _get_month_start(boundary))
                for boundary in (month, month + length)
            )
            if first < end:
                snapshot = self.mainline[first - 1].commit.id
                past = self._list_past(first, _get_month_start(month))
                windows.append(Window(month, length, snapshot, self.mainline[first:end], past))
        return windows[-max_count:]

    def create_open_window(self, commit_id: str) -> Window:
        """Return a window without later commits, at the mainline commit `commit_id`."""
        index = [step.commit.id for step in self.mainline].index(commit_id)
        time = min(self.mainline[index].commit.time, self._times[-1])
        return Window(_get_month(time), 0, commit_id, [], self._list_past(index + 1, time))

    def find_commit_before(self, time: float) -> str | None:
        index = bisect_left(self._times, time)
        return self.mainline[index - 1].commit.id if index else None

    def _list_past(self, end: int, time: float) -> list[tuple[MainlineCommit, int]]:
        """Return the commits before index `end` that are under HORIZON_MONTHS old at `time`."""
        start = bisect_right(self._times, time - HORIZON_MONTHS * _SECONDS_PER_MONTH, hi=end)
        return [
            (self.mainline[index], int((time - self._times[index]) / _SECONDS_PER_MONTH))
            for index in range(start, end)
        ]

    def _list_start_months(self, length: int) -> range:
        first, last = _get_month(self._times[0]), _get_month(self._times[-1])
        return range((first // length + 1) * length, last - length + 1, length)


def open_repository(path: Path) -> Repository:
    """Return the repository that contains `path`. Raise if it is shallow or empty."""
    repository = Repository(path)
    try:
        is_shallow = repository.is_shallow
    except GitError as error:
        if "not a git repository" not in str(error):
            raise
        raise SmellgaugeError(
            f"{path} is not a git repository; run this inside one, or name one"
        ) from error
    if is_shallow:
        raise SmellgaugeError(
            f"{path} is a shallow clone; get its history with `git fetch --unshallow`"
        )
    if not repository.read_line("rev-list", "-1", "--ignore-missing", "HEAD", "--"):
        raise SmellgaugeError(f"{path} has no commits yet; use the shipped model")
    if repository.read_line("rev-parse", "--is-inside-work-tree") == "true":
        return Repository(Path(repository.read_line("rev-parse", "--show-toplevel")))
    return Repository(path.resolve())


def format_month(month: int) -> str:
    return f"{month // 12}-{month % 12 + 1:02}"


def _build_mainline(commits: list[Commit]) -> list[MainlineCommit]:
    by_id = {commit.id: commit for commit in commits}
    first_parents = [commits[-1]]
    while first_parents[-1].parents:
        first_parents.append(by_id[first_parents[-1].parents[0]])
    visited: set[str] = set()
    mainline = []
    for commit in reversed(first_parents):
        visited.add(commit.id)
        merged, pending = [], list(commit.parents[1:])
        while pending:
            if (name := pending.pop()) not in visited:
                visited.add(name)
                merged.append(by_id[name])
                pending += by_id[name].parents
        mainline.append(MainlineCommit(commit, merged))
    return mainline


def _get_month(time: int) -> int:
    date = datetime.fromtimestamp(time, UTC)
    return date.year * 12 + date.month - 1


def _get_month_start(month: int) -> float:
    return datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC).timestamp()
