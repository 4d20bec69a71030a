"""Formats absolute paths for output: relative, joined by `/`, and encodable as UTF-8."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from smellgauge.workspace.root import find_repository_root


def format_path(path: Path | str) -> str:
    """Return `path` relative to the working directory."""
    directory, name = os.path.split(path)
    return make_encodable(_format_directory(directory, os.getcwd()) + name)  # noqa: PTH109


def format_repository_path(path: Path | str) -> str:
    """Return `path` relative to the root of the repository, as CI platforms need it."""
    directory, name = os.path.split(path)
    return make_encodable(format_repository_directory(Path(directory)) + name)


def format_repository_directory(directory: Path) -> str:
    """Prefer the repository of the working directory, which may hold `directory` as a submodule."""
    working_directory = Path.cwd()
    top = find_repository_root(working_directory)
    if not (top and directory.is_relative_to(top)):
        top = find_repository_root(directory) or working_directory
    return _format_directory(str(directory), str(top))


def make_encodable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


@lru_cache(maxsize=4096)
def _format_directory(directory: str, start: str) -> str:
    with suppress(ValueError):  # on another drive
        directory = os.path.relpath(directory, start)
    return "" if directory == "." else f"{directory.replace(os.sep, '/')}/"
