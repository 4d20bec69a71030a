"""Reads a git repository with plumbing commands, which run nothing that its config names."""

import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from smellgauge.core.errors import SmellgaugeError
from smellgauge.system.files import MAX_FILE_BYTES

_GIT = ("git", "--no-pager", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
_ENVIRONMENT = {
    "GIT_ALLOW_PROTOCOL": "",  # or a partial clone would fetch, by a command that it chooses
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "LC_ALL": "C",
}
_PATHSPEC_VARIABLES = {f"GIT_{mode}_PATHSPECS" for mode in ("LITERAL", "GLOB", "NOGLOB", "ICASE")}
# Git passes these on to submodules too. CI systems set `safe.directory` through them.
_CONFIG_VARIABLES = {"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"}
_REGULAR_FILE_MODE, _SUBMODULE_MODE = b"100", b"160"  # prefixes


class GitError(SmellgaugeError):
    pass


class NoRepositoryError(GitError):
    """The directory is in no repository, or git is not installed."""


@dataclass(frozen=True)
class Git:
    """Paths are relative to `path`, which may be a directory inside the work tree."""

    path: Path

    def run(
        self, *arguments: str, input_lines: Iterable[str] = (), terminator: bytes = b"\n"
    ) -> bytes:
        try:
            result = subprocess.run(
                (*_GIT, "-C", str(self.path), *arguments),
                input=b"".join(os.fsencode(line) + terminator for line in input_lines),
                capture_output=True,
                env=_build_environment(),
                check=False,
            )
        except FileNotFoundError as error:
            raise NoRepositoryError("git is not installed, or not on the PATH") from error
        if result.returncode:
            cause = " ".join(result.stderr.decode(errors="replace").split())
            error_type = NoRepositoryError if "not a git repository" in cause else GitError
            raise error_type(f"{self.path}: git {arguments[0]} failed: {cause}")
        return result.stdout

    def read_line(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).rstrip("\n")

    def read_fields(self, command: str, *arguments: str) -> list[str]:
        """Run a command with `-z`, and split its output."""
        return os.fsdecode(self.run(command, "-z", *arguments)).split("\0")[:-1]

    def read_config(self) -> dict[str, str]:
        entries = (field.partition("\n") for field in self.read_fields("config", "--list"))
        return {key: value for key, _, value in entries}

    @property
    def is_shallow(self) -> bool:
        return self.read_line("rev-parse", "--is-shallow-repository") == "true"

    def list_blobs(self, commit: str) -> dict[str, str]:
        """Return the blob id of each regular file, by path."""
        return self._list_tree(commit, _REGULAR_FILE_MODE)

    def list_submodules(self, commit: str) -> dict[str, str]:
        """Return the commit id of each submodule, by path."""
        return self._list_tree(commit, _SUBMODULE_MODE)

    def list_ignored(self) -> set[str]:
        """Return the untracked paths that git ignores. A directory ends in `/`."""
        options = "--others", "--ignored", "--exclude-standard", "--directory"
        return set(self.read_fields("ls-files", *options))

    def list_sparse(self) -> set[str]:
        """Return the tracked paths that a sparse checkout leaves out."""
        return {field[2:] for field in self.read_fields("ls-files", "-t") if field[0] == "S"}

    def read_blob_sizes(self, names: Iterable[str]) -> dict[str, int]:
        """A name is a blob id, or `commit:path`. Blobs that the clone lacks are omitted."""
        requested = [name for name in dict.fromkeys(names) if name.isprintable()]
        option = "--batch-check=%(objecttype) %(objectsize)"
        rows = map(bytes.split, self.run("cat-file", option, input_lines=requested).splitlines())
        return {
            name: int(row[1])
            for name, row in zip(requested, rows, strict=True)
            if row[0] == b"blob"
        }

    def read_blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        """Return the content of the blobs that exist and are within the size limit."""
        sizes = self.read_blob_sizes(names)
        sizes = {name: size for name, size in sizes.items() if size <= MAX_FILE_BYTES}
        output = self.run("cat-file", "--batch=", input_lines=sizes)
        contents, offset = {}, 0
        for name, size in sizes.items():  # each blob is between two line feeds
            contents[name] = output[offset + 1 : offset + 1 + size]
            offset += size + 2
        return contents

    def _list_tree(self, commit: str, mode: bytes) -> dict[str, str]:
        object_ids = {}
        for entry in self.run("ls-tree", "-r", "-z", commit).split(b"\0")[:-1]:
            details, _, path = entry.partition(b"\t")
            if details.startswith(mode):
                object_ids[path.decode(errors="replace")] = details.split()[2].decode()
        return object_ids


def _build_environment() -> dict[str, str]:
    """Drop the variables with which a git hook points its commands at another repository."""
    environment = dict(os.environ)
    if any(name.startswith("GIT_") for name in environment):
        for name in (_list_local_variables() - _CONFIG_VARIABLES) | _PATHSPEC_VARIABLES:
            environment.pop(name, None)
    return environment | _ENVIRONMENT


@cache
def _list_local_variables() -> set[str]:
    command = ("git", "rev-parse", "--local-env-vars")
    return set(subprocess.run(command, capture_output=True, text=True, check=False).stdout.split())
