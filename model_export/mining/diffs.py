"""Reads and parses the zero-context patches of a sequence of commits."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import NamedTuple

from model_export.mining.git import Commit, Repository, create_pathspecs
from smellgauge.system.git import GitError

_COMMITS_PER_BATCH = 200  # bounds the size of git's output
_DIFF_TREE = ("diff-tree", "--stdin", "--root", "-r")
_PATCH_OPTIONS = ("-p", "-U0", "-M", "--text", "--no-ext-diff", "--no-textconv", "--no-prefix")
_COMMIT_HEADER = re.compile(rb"\n([0-9a-f]{40,64})(?=\n)")
_HUNK_HEADER = re.compile(rb"\n@@ -(\d+)(?:,\d+)? \+\d+(?:,\d+)? @@[^\n]*")
_OLD_PATH = re.compile(rb"\n(?:---|rename from) ([^\t\n]+)")
_NEW_PATH = re.compile(rb"\n(?:\+\+\+|rename to) ([^\t\n]+)")


class Hunk(NamedTuple):
    """The lines are stripped of surrounding whitespace."""

    start: int  # the index, in the old file, of the first removed line or of the insertion
    removed: list[bytes]
    added: list[bytes]


class FileDiff(NamedTuple):
    old_path: str | None  # None if the file was added
    new_path: str | None  # None if the file was deleted
    hunks: list[Hunk] | None  # None if the clone lacks a blob of the commit


def iter_diffs(
    repository: Repository,
    commits: Sequence[Commit],
    suffixes: Sequence[str],
    includes_path: Callable[[str], bool],
) -> Iterator[list[FileDiff]]:
    """Yield, for each of `commits`, the included files that differ from its first parent."""
    for batch in batched(commits, _COMMITS_PER_BATCH, strict=False):
        for diffs in _read_batch(repository, batch, create_pathspecs(suffixes), includes_path):
            yield list(diffs)


def _read_batch(
    repository: Repository,
    commits: Sequence[Commit],
    pathspecs: Sequence[str],
    includes_path: Callable[[str], bool],
) -> list[Iterator[FileDiff]]:
    """On a missing blob, bisect `commits`, and list only the paths of the commit that fails."""
    pairs = [" ".join((commit.id, *commit.parents[:1])) for commit in commits]
    try:
        output = repository.run(*_DIFF_TREE, *_PATCH_OPTIONS, *pathspecs, input_lines=pairs)
    except GitError:
        if middle := len(commits) // 2:
            halves = commits[:middle], commits[middle:]
            return [d for h in halves for d in _read_batch(repository, h, pathspecs, includes_path)]
        options = ("-z", "--name-only", "--no-commit-id")
        names = repository.run(*_DIFF_TREE, *options, *pathspecs, input_lines=pairs)
        paths = names.decode(errors="replace").split("\0")[:-1]
        return [(FileDiff(path, path, None) for path in paths if includes_path(path))]
    _, *fields = _COMMIT_HEADER.split(b"\n" + output)
    patches = dict(zip(fields[::2], fields[1::2], strict=True))
    return [_parse_patch(patches.get(commit.id.encode(), b""), includes_path) for commit in commits]


def _parse_patch(patch: bytes, includes_path: Callable[[str], bool]) -> Iterator[FileDiff]:
    for section in patch.split(b"\ndiff --git ")[1:]:
        header = section.partition(b"\n@@ ")[0]
        old_path, new_path = (_parse_path(p.search(header)) for p in (_OLD_PATH, _NEW_PATH))
        if any(path and includes_path(path) for path in (old_path, new_path)):
            _, *fields = _HUNK_HEADER.split(section)
            hunks = map(_parse_hunk, fields[::2], fields[1::2], strict=True)
            yield FileDiff(old_path, new_path, list(hunks))


def _parse_hunk(line_number: bytes, body: bytes) -> Hunk:
    lines = body.split(b"\n")
    removed, added = (
        [line[1:].strip() for line in lines if line.startswith(sign)] for sign in (b"-", b"+")
    )
    return Hunk(int(line_number) - bool(removed), removed, added)


def _parse_path(match: re.Match[bytes] | None) -> str | None:
    if match is None or (path := match[1]) == b"/dev/null":
        return None
    if path.startswith(b'"'):  # git quotes special characters as C does
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return path.decode(errors="replace")
