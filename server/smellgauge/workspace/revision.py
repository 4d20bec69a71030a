"""Reads a project's source files as they were at the merge base of `--diff`."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from smellgauge.core.errors import SmellgaugeError, UnmeasurableError
from smellgauge.languages import detect_language
from smellgauge.system.files import MAX_FILE_BYTES, read_bytes
from smellgauge.system.git import Git, GitError
from smellgauge.workspace.root import find_repository_root, find_superproject
from smellgauge.workspace.tree import SourceFile, SourceTree

# An entry of `git ls-files -z --stage --debug`: blob id, path, modification time and size.
_INDEX_ENTRY = re.compile(rb"\d+ (\w+) 0\t([^\0]+)\0.*?mtime: (\d+):(\d+).*?size: (\d+)", re.DOTALL)


class Revision(NamedTuple):
    files: list[SourceFile]
    contents: dict[str, bytes]  # by relative path
    filtered_paths: set[str]  # changed files whose content is the output of a clean filter

    def read_file(self, file: SourceFile) -> bytes:
        if file.relative_path not in self.contents:
            raise UnmeasurableError(f"absent from this clone, or over {MAX_FILE_BYTES:,} bytes")
        return self.contents[file.relative_path]


def read_base_revision(tree: SourceTree, reference: str) -> Revision:
    git, repository = Git(tree.root), find_repository_root(tree.root) or tree.root
    commit = _find_base_commit(repository, reference)
    if commit is None:
        return Revision([], {}, set())
    current_paths = {file.relative_path for file in tree.list_files(tree.root).files}
    try:
        blob_ids = git.list_blobs(commit) or _list_moved_project(repository, commit, current_paths)
        files = _select_files(tree, blob_ids, current_paths)
        required = {
            f.relative_path: blob_ids[f.relative_path] for f in files if not f.exclusion_reason
        }
        blobs = git.read_blobs(required.values())
    except GitError:
        _require_complete_clone(git, commit)
        raise
    if (absent := set(required.values()).difference(blobs)) - set(git.read_blob_sizes(absent)):
        _require_complete_clone(git, commit)
    contents = {path: blobs[blob_id] for path, blob_id in required.items() if blob_id in blobs}
    unchanged, changed = _split_filtered_files(git, required)
    for path in unchanged:
        with suppress(UnmeasurableError):
            contents[path] = read_bytes(tree.root / path)
    return Revision(files, contents, changed)


def was_deleted(path: Path, reference: str) -> bool:
    """Whether `path` does not exist, but did at the merge base."""
    if os.path.lexists(path) or not (repository := find_repository_root(path)):
        return False
    commit, name = _find_base_commit(repository, reference), path.relative_to(repository).as_posix()
    return bool(commit and Git(repository).run("ls-tree", commit, "--", f":(literal){name}"))


def _find_base_commit(repository: Path, reference: str) -> str | None:
    """For a submodule, return the commit that its superproject recorded, or None if it is new."""
    superproject = find_superproject(repository)
    if superproject is None or Path.cwd().is_relative_to(repository):
        return _find_merge_base(Git(repository), reference)
    outer_commit = _find_base_commit(superproject, reference)
    submodules = Git(superproject).list_submodules(outer_commit) if outer_commit else {}
    commit = submodules.get(repository.relative_to(superproject).as_posix())
    if commit and b"missing" in Git(repository).run(
        "cat-file", "--batch-check", input_lines=[commit]
    ):
        raise SmellgaugeError(
            f"--diff: this submodule lacks its commit of the merge base; get it with "
            f"`git -C {repository} fetch origin {commit}`"
        )
    return commit


def _find_merge_base(git: Git, reference: str) -> str:
    is_shallow = git.is_shallow
    try:
        name = f"{reference}^{{commit}}"
        commit = git.read_line("rev-parse", "--verify", "--end-of-options", name)
        return git.read_line("merge-base", "HEAD", commit)
    except GitError as error:
        if not is_shallow:
            raise SmellgaugeError(
                f"--diff: `{reference}` is no commit that shares a history with HEAD in "
                f"{git.path}; check its spelling, or fetch it"
            ) from error
        raise SmellgaugeError(
            f"--diff: this shallow clone lacks the merge base with `{reference}`; get it with "
            "`git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`"
        ) from error


def _require_complete_clone(git: Git, commit: str) -> None:
    keys = git.read_config()
    if any(key == "extensions.partialclone" or key.endswith(".promisor") for key in keys):
        raise SmellgaugeError(
            "--diff: this partial clone lacks files of the merge base; get them with "
            f"`git diff --shortstat {commit}`"
        )


def _list_moved_project(repository: Path, commit: str, paths: Collection[str]) -> dict[str, str]:
    """Return the blobs of the deleted directory that held the most of `paths`."""
    blob_ids = Git(repository).list_blobs(commit)
    by_name: dict[str, list[str]] = defaultdict(list)
    for path in blob_ids:
        by_name[path.rpartition("/")[2]].append(path)
    votes = Counter(
        old.removesuffix(path)
        for path in paths
        for old in by_name[path.rpartition("/")[2]]
        if f"/{old}".endswith(f"/{path}") and not (repository / old).exists()
    )
    if not votes:
        return {}
    [(prefix, _)] = votes.most_common(1)
    return {p.removeprefix(prefix): blob for p, blob in blob_ids.items() if p.startswith(prefix)}


def _select_files(
    tree: SourceTree, paths: Collection[str], current_paths: Collection[str]
) -> list[SourceFile]:
    """Select the files that the project has today, in any letter case, and the deleted ones."""
    folded, sparse = {path.casefold() for path in current_paths}, Git(tree.root).list_sparse()
    return [
        tree.create_source_file(path, language)
        for path in paths
        if (language := detect_language(path)) and path not in sparse
        if path.casefold() in folded or not ((tree.root / path).exists() or tree.is_excluded(path))
    ]


def _split_filtered_files(git: Git, blob_ids: Mapping[str, str]) -> tuple[set[str], set[str]]:
    """Return the files that have a clean filter: those that are unchanged, and the others.

    Running the filter would run the workspace's code, so the index's stat data decides.
    """
    output = git.run(
        "check-attr", "-z", "--stdin", "filter", input_lines=blob_ids, terminator=b"\0"
    )
    fields = os.fsdecode(output).split("\0")
    values = zip(fields[::3], fields[2::3], strict=False)
    filtered = {path for path, value in values if value not in ("unspecified", "unset")}
    index = git.run("ls-files", "-z", "--stage", "--debug") if filtered else b""
    unchanged = set()
    for blob_id, name, seconds, nanoseconds, size in _INDEX_ENTRY.findall(index):
        if (path := os.fsdecode(name)) in filtered and blob_ids[path] == blob_id.decode():
            with suppress(OSError):
                status, mtime_ns = (git.path / path).stat(), int(seconds) * 10**9 + int(nanoseconds)
                if (status.st_mtime_ns, status.st_size) == (mtime_ns, int(size)):
                    unchanged.add(path)
    return unchanged, filtered - unchanged
