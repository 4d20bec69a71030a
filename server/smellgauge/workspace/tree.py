"""Lists the source files under a project's root."""

import os
from bisect import insort
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from smellgauge.config.settings import Settings
from smellgauge.languages import detect_language
from smellgauge.workspace.file_classifier import classify_path
from smellgauge.workspace.ignores import IgnoreRegistry, IgnoreRules
from smellgauge.workspace.patterns import Patterns, list_path_entries
from smellgauge.workspace.root import ROOT_MARKERS, is_linked_worktree, is_package, is_root

_SKIPPED_DIRECTORIES = {".git", ".hg", ".svn", "__pycache__"}
_ENVIRONMENT_MARKERS = {"pyvenv.cfg", "conda-meta"}
_LISTING_INPUTS = {".gitignore", "pyproject.toml"}

type _Entries = dict[str, os.DirEntry[str]]


class SourceFile(NamedTuple):
    root: Path
    relative_path: str  # joined by `/`
    key: str  # its name in the index, the same from any working directory
    language: str
    exclusion_reason: str | None = None  # why it gets no findings, if its path decides that
    is_included: bool = False  # the `include` setting matches it

    @property
    def path(self) -> str:
        """A string, because creating a Path costs as much as reading the file."""
        return f"{self.root}/{self.relative_path}"


@dataclass
class Listing:
    files: list[SourceFile] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # the directories and ignore files it reflects
    nested_roots: list[Path] = field(default_factory=list)
    unreadable: list[tuple[Path, str]] = field(default_factory=list)  # with the reason
    excluded: list[tuple[Path, str]] = field(default_factory=list)  # with the reason


class SourceTree:
    """Relative paths are joined by `/`. A directory ends in `/`, and the root is empty."""

    def __init__(
        self,
        root: Path,
        settings: Settings,
        ignores: IgnoreRegistry,
        exclusion_reason: str | None = None,
    ) -> None:
        """`exclusion_reason` applies to every file, as in a vendored submodule."""
        self.root = root
        self.exclusion_reason = exclusion_reason
        self._ignores = ignores
        self._listings: dict[Path, Listing] = {}
        self._exclude, self._include = Patterns(settings.exclude), Patterns(settings.include)
        # Imports name a package by its directory, so that is part of the key.
        self.key_prefix = f"{root.name}/" if is_package(root) else ""

    def get_relative_path(self, path: Path) -> str:
        suffix = "/" if path.is_dir() else ""
        return "" if path == self.root else path.relative_to(self.root).as_posix() + suffix

    def is_excluded(self, relative_path: str) -> bool:
        return any(map(self._exclude.match_entry, list_path_entries(relative_path)))

    def is_ignored(self, relative_path: str) -> bool:
        """Whether git ignores it, or it is in a virtual environment."""
        is_git_ignored = any(map(self._is_entry_ignored, list_path_entries(relative_path)))
        return is_git_ignored or self.is_in_environment(relative_path)

    def is_in_environment(self, relative_path: str) -> bool:
        return any(
            (self.root / entry / marker).exists()
            for entry in list_path_entries(relative_path)
            for marker in _ENVIRONMENT_MARKERS
        )

    def get_exclusion_reason(self, relative_path: str) -> str | None:
        if self._include.match_path(relative_path):
            return None
        return self.exclusion_reason or classify_path(relative_path)

    def create_source_file(self, relative_path: str, language: str) -> SourceFile:
        key, reason = self.key_prefix + relative_path, self.get_exclusion_reason(relative_path)
        is_included = self._include.match_path(relative_path)
        return SourceFile(self.root, relative_path, key, language, reason, is_included)

    def list_files(self, directory: Path) -> Listing:
        """The result is cached for the lifetime of this tree."""
        if directory not in self._listings:
            self._listings[directory] = self._walk_directory(self.get_relative_path(directory))
        return self._listings[directory]

    def add_unsaved_file(self, file: SourceFile) -> None:
        """List `file` as a part of the project, although it is not on disk."""
        files = self.list_files(self.root).files
        if file not in files:
            insort(files, file, key=lambda listed: listed.key)

    @cached_property
    def _ignore_rules(self) -> tuple[IgnoreRules, str]:
        return self._ignores.load_rules(self.root)

    def _is_entry_ignored(self, relative_path: str) -> bool:
        rules, prefix = self._ignore_rules
        return rules.is_ignored(prefix + relative_path)

    def _walk_directory(self, start: str) -> Listing:
        listing, pending = Listing(), [start]
        while pending:
            directory = pending.pop()
            try:
                with os.scandir(f"{self.root}/{directory}") as scan:
                    entries = {entry.name: entry for entry in scan}
                listing.inputs += [
                    f"{self.root}/{directory}{name}"
                    for name in ("", *entries.keys() & _LISTING_INPUTS)
                ]
                if directory == start or self._should_enter(directory, entries, listing):
                    pending += self._add_entries(directory, entries, listing)
            except OSError as error:
                reason = f"cannot be read: {error.strerror}"
                listing.unreadable.append((self.root / directory, reason))
        listing.files.sort(key=lambda file: file.key)
        return listing

    def _should_enter(self, directory: str, entries: _Entries, listing: Listing) -> bool:
        """Add a directory that is no part of this project to `listing` instead."""
        if not _ENVIRONMENT_MARKERS.isdisjoint(entries):
            return False
        if ROOT_MARKERS.isdisjoint(entries):
            return True
        path = self.root / directory
        if is_linked_worktree(path):
            listing.excluded.append((path, "git worktree"))
            return False
        # A package in node_modules or a test fixture is no project, whatever settings it has.
        if ".git" in entries or (classify_path(directory) is None and is_root(path)):
            listing.nested_roots.append(path)
            return False
        return True

    def _add_entries(self, directory: str, entries: _Entries, listing: Listing) -> list[str]:
        """Add the source files to `listing`, and return the subdirectories."""
        subdirectories = []
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                if name not in _SKIPPED_DIRECTORIES and self._is_selected(f"{directory}{name}/"):
                    subdirectories.append(f"{directory}{name}/")
            elif (language := detect_language(name)) and self._is_selected(directory + name):
                if entry.is_symlink():
                    listing.excluded.append((Path(entry.path), "symbolic link"))
                else:
                    listing.files.append(self.create_source_file(directory + name, language))
        return subdirectories

    def _is_selected(self, entry: str) -> bool:
        return not (self._exclude.match_entry(entry) or self._is_entry_ignored(entry))
