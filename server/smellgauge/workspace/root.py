"""Finds a project's root, its repository, its settings and its stored files."""

import os
import re
from pathlib import Path

from smellgauge.config.toml_files import parse_toml
from smellgauge.core.errors import ConfigError
from smellgauge.system.files import decode_config_text, read_config_bytes, read_config_text

DATA_DIRECTORY = ".smellgauge"
SETTINGS_FILE = "smellgauge.toml"
PYPROJECT = "pyproject.toml"
ROOT_MARKERS = frozenset((DATA_DIRECTORY, SETTINGS_FILE, PYPROJECT, ".git"))

_SETTINGS_TABLE = re.compile(r"""^[ \t\[]*tool[ \t]*\.[ \t]*["']?smellgauge\b""", re.MULTILINE)


def find_root(path: Path, fallback: Path | None = None) -> Path:
    """Return the nearest directory with settings, `.smellgauge/` or `.git`.

    Without one, return `fallback` or the directory of `path`, or the outermost Python package
    around that.
    """
    directory = path if path.is_dir() else path.parent
    for candidate in (directory, *directory.parents):
        if is_root(candidate):
            return candidate
    directory = fallback or directory
    while is_package(directory.parent) and directory != directory.parent:
        directory = directory.parent
    return directory


def is_root(directory: Path) -> bool:
    return (
        (directory / ".git").exists()
        or (directory / DATA_DIRECTORY).is_dir()
        or find_settings_file(directory) is not None
    )


def is_package(directory: Path) -> bool:
    return (directory / "__init__.py").is_file()


def find_repository_root(path: Path) -> Path | None:
    return next((parent for parent in (path, *path.parents) if (parent / ".git").exists()), None)


def find_superproject(directory: Path) -> Path | None:
    """If `directory` is a git submodule, return the root of the repository that lists it."""
    outer = find_repository_root(directory.parent) if (directory / ".git").exists() else None
    if outer is None or outer == directory or not (outer / ".gitmodules").is_file():
        return None
    path = re.escape(os.fsencode(directory.relative_to(outer).as_posix()))
    entry = re.compile(rb'^\s*path\s*=\s*"?%b"?\s*$' % path, re.MULTILINE)
    return outer if entry.search(read_config_bytes(outer / ".gitmodules")) else None


def is_linked_worktree(directory: Path) -> bool:
    marker = directory / ".git"
    return marker.is_file() and bool(re.search(rb"/worktrees/[^/]+\Z", read_config_bytes(marker)))


def find_settings_file(directory: Path) -> Path | None:
    """smellgauge.toml takes precedence over pyproject.toml."""
    dedicated, pyproject = directory / SETTINGS_FILE, directory / PYPROJECT
    if dedicated.exists() or dedicated.is_symlink():
        return dedicated
    return pyproject if pyproject.is_file() and _has_settings_table(pyproject) else None


def read_settings_table(path: Path) -> object:
    document = parse_toml(read_config_text(path), path)
    return _get_settings_table(document) if path.name == PYPROJECT else document


def require_no_links_out(root: Path) -> None:
    """Keep a workspace from redirecting smellgauge's files to outside its repository."""
    data = root / DATA_DIRECTORY
    for path in filter(None, (find_settings_file(root), data, *data.glob("*"), *data.glob("*/*"))):
        require_no_link_out(path, find_repository_root(root) or root)


def require_no_link_out(path: Path, top: Path) -> None:
    if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(top):
        raise ConfigError(f"{path} links to outside the project; replace it with a copy", path)


def get_baseline_path(root: Path) -> Path:
    return root / DATA_DIRECTORY / "baseline.jsonl"


def get_verdicts_path(root: Path) -> Path:
    return root / DATA_DIRECTORY / "verdicts.jsonl"


def get_rules_directory(root: Path) -> Path:
    return root / DATA_DIRECTORY / "rules"


def get_models_directory(root: Path) -> Path:
    return root / DATA_DIRECTORY / "models"


def _has_settings_table(pyproject: Path) -> bool:
    """An invalid pyproject.toml counts only if it has a `tool.smellgauge` header."""
    data = read_config_bytes(pyproject)
    if b"smellgauge" not in data.replace(b"\0", b""):  # spares most runs the decoder's import
        return False
    text = decode_config_text(data, pyproject)
    try:
        return _get_settings_table(parse_toml(text, pyproject)) is not None
    except ConfigError:
        return _SETTINGS_TABLE.search(text) is not None


def _get_settings_table(document: dict[str, object]) -> object:
    tools = document.get("tool")
    return tools.get("smellgauge") if isinstance(tools, dict) else None
