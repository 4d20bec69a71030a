"""A repository's commits, and the files that each changed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from smellgauge.system.git import Git, GitError


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    time: int
    message: str


class Change(NamedTuple):
    """A file that a commit modified, renamed or both."""

    old_path: str
    new_path: str
    old_blob: str
    new_blob: str


class Repository(Git):
    def list_commits(self) -> list[Commit]:
        """Return all commits reachable from HEAD, parents before children."""
        listing = ("--topo-order", "--reverse", "--encoding=UTF-8", "--no-commit-header")
        output = self.run("rev-list", *listing, "--format=%H%x00%P%x00%ct%x00%B%x00", "HEAD", "--")
        fields = output.decode(errors="replace").split("\0")[:-1]
        return [
            Commit(name.strip(), tuple(parents.split()), int(time or 0), message.strip())
            for name, parents, time, message in zip(*[iter(fields)] * 4, strict=True)
        ]

    def list_changes(
        self, commits: Iterable[Commit], suffixes: Iterable[str]
    ) -> dict[str, list[Change]]:
        """What each commit changed against its first parent, in files with these suffixes."""
        pairs = [f"{commit.id} {commit.parents[0]}" for commit in commits if commit.parents]
        command = ("diff-tree", "--stdin", "-r", "-z", "--raw", "--diff-filter=MR")
        paths = create_pathspecs(suffixes)
        try:
            output = self.run(*command, "-M", *paths, input_lines=pairs)
        except GitError:  # a blob is missing; exact rename detection reads no blobs
            output = self.run(*command, "-M100%", *paths, input_lines=pairs)
        return _parse_changes(iter(output.decode(errors="replace").split("\0")[:-1]))


def create_pathspecs(suffixes: Iterable[str]) -> list[str]:
    return ["--", *(f":(top)*{suffix}" for suffix in suffixes)]


def _parse_changes(fields: Iterator[str]) -> dict[str, list[Change]]:
    changes: dict[str, list[Change]] = {}
    current: list[Change] = []
    for field in fields:
        if not field.startswith(":"):
            current = changes.setdefault(field, [])
            continue
        _, _, old_blob, new_blob, status = field.split()
        old_path = next(fields)
        new_path = next(fields) if status.startswith("R") else old_path
        current.append(Change(old_path, new_path, old_blob, new_blob))
    return changes
