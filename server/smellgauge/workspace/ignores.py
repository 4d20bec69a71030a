"""Decides which files are ignored: by asking git, or outside a repository from .gitignore files."""

import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from smellgauge.core.errors import ConfigError
from smellgauge.system.files import read_config_text
from smellgauge.system.git import Git, GitError, NoRepositoryError
from smellgauge.workspace.patterns import Patterns, list_path_entries
from smellgauge.workspace.root import find_repository_root


class IgnoreRules:
    """The ignored entries under `top`. Paths are relative to it, and a directory ends in `/`."""

    def __init__(self, top: Path) -> None:
        self.top = top
        self.warning: str | None = None
        self._ignored: set[str] | None = None  # None if git gave no answer
        self._chains: dict[str, list[tuple[str, Patterns]]] = {}
        try:
            self._ignored = Git(top).list_ignored() if (top / ".git").exists() else None
        except NoRepositoryError:
            pass
        except GitError as error:
            self.warning = f"{error} (only .gitignore files select the files until this is fixed)"

    def is_ignored(self, path: str) -> bool:
        """Whether this entry itself is ignored, regardless of its directory."""
        if self._ignored is not None:
            return path in self._ignored
        for directory, patterns in self._get_chain(_get_parent(path)):
            if (result := patterns.match_entry(path[len(directory) :])) is not None:
                return result
        return False

    def _get_chain(self, directory: str) -> list[tuple[str, Patterns]]:
        """Return the .gitignore files that apply in `directory`, innermost first."""
        if directory not in self._chains:
            outer = self._get_chain(_get_parent(directory)) if directory else []
            self._chains[directory] = self._read_ignore_file(directory) + outer
        return self._chains[directory]

    def _read_ignore_file(self, directory: str) -> list[tuple[str, Patterns]]:
        name = f"{self.top}/{directory}.gitignore"
        if os.access(name, os.R_OK) and not Path(name).is_symlink():  # git follows no link either
            with suppress(ConfigError):
                return [(directory, _parse_ignore_file(read_config_text(Path(name))))]
        return []


class IgnoreRegistry:
    """Asks git once for each repository, however many projects it holds."""

    def __init__(self) -> None:
        self._by_top: dict[Path, IgnoreRules] = {}

    @property
    def warnings(self) -> list[str]:
        return [rules.warning for rules in self._by_top.values() if rules.warning]

    def load_rules(self, root: Path) -> tuple[IgnoreRules, str]:
        """Return the rules for the project at `root`, and the path of `root` from their top."""
        top = find_repository_root(root) or root
        prefix = "".join(f"{part}/" for part in root.relative_to(top).parts)
        if any(map(self._get_rules(top).is_ignored, list_path_entries(prefix))):
            top, prefix = root, ""  # an ignored directory is no part of the repository around it
        return self._get_rules(top), prefix

    def _get_rules(self, top: Path) -> IgnoreRules:
        if top not in self._by_top:
            self._by_top[top] = IgnoreRules(top)
        return self._by_top[top]


@lru_cache(maxsize=256)
def _parse_ignore_file(content: str) -> Patterns:
    """Skip invalid lines, as git does."""
    return Patterns(filter(_is_valid_pattern, content.split("\n")))


def _is_valid_pattern(line: str) -> bool:
    with suppress(ValueError):
        return bool(Patterns([line]))
    return False


def _get_parent(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]
