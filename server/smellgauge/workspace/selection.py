"""Resolves the paths that a user names into projects and their files."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from smellgauge.core.errors import SmellgaugeError
from smellgauge.languages import detect_language
from smellgauge.workspace.project import Project
from smellgauge.workspace.root import find_repository_root, find_root, find_superproject
from smellgauge.workspace.tree import SourceFile


@dataclass
class Selection:
    open_project: Callable[[Path], Project]
    fallback_roots: Sequence[Path] = ()  # for a path that is under no settings and no repository
    files: dict[Project, dict[str, SourceFile]] = field(default_factory=dict)  # by key
    named_paths: set[Path] = field(default_factory=set)
    unreadable: list[tuple[Path, str]] = field(default_factory=list)  # with the reason
    excluded: list[tuple[Path, str]] = field(default_factory=list)  # with the reason
    unsupported: list[Path] = field(default_factory=list)
    _projects: dict[Path, Project] = field(default_factory=dict)

    def contains_path(self, path: Path) -> bool:
        """Whether `path`, or a directory around it, was named. It need not exist."""
        return path in self.named_paths or not self.named_paths.isdisjoint(path.parents)

    def add_path(self, path: Path, language: str | None = None) -> None:
        """`language` overrides the one that the file's name implies."""
        self.named_paths.add(path)
        project = self.find_project(path)
        if project.tree.is_excluded(project.tree.get_relative_path(path)):
            self.excluded.append((path, "excluded"))
            return
        directory = path if path.is_dir() else path.parent
        if project.tree.is_ignored(project.tree.get_relative_path(directory)):
            # It was named, so it is checked, but as a project of its own.
            project = self._projects.setdefault(directory, project.create_subproject(directory))
        if path.is_dir():
            self._add_directory(project, path)
        elif language := language or detect_language(path.name):
            relative_path = project.tree.get_relative_path(path)
            self.add_files(project, [project.tree.create_source_file(relative_path, language)])
        else:
            self.unsupported.append(path)

    def add_deleted_path(self, path: Path) -> None:
        """Select no file, but let the records under `path` count as examined."""
        self.named_paths.add(path)
        self.add_files(self.find_project(next(filter(Path.is_dir, path.parents))), [])

    def add_files(self, project: Project, files: Iterable[SourceFile]) -> None:
        self.files.setdefault(project, {}).update((file.key, file) for file in files)

    def find_project(self, path: Path) -> Project:
        """A vendored submodule is vendored code also when a path inside it is named."""
        fallback = max(
            (root for root in self.fallback_roots if path.is_relative_to(root)), default=None
        )
        root = find_root(path, fallback)
        if root not in self._projects:
            repository = find_repository_root(root)
            if repository and find_superproject(repository):
                outer = self.find_project(repository.parent)
                self._projects[root] = self._open_nested_project(outer, root)
            else:
                self._projects[root] = self.open_project(root)
        return self._projects[root]

    def _add_directory(self, project: Project, directory: Path) -> None:
        listing = project.tree.list_files(directory)
        self.add_files(project, listing.files)
        self.unreadable += listing.unreadable
        self.excluded += listing.excluded
        for root in listing.nested_roots:
            if root not in self._projects:
                self._projects[root] = self._open_nested_project(project, root)
            self._add_directory(self._projects[root], root)

    def _open_nested_project(self, outer: Project, root: Path) -> Project:
        relative_path = outer.tree.get_relative_path(root)
        reason = outer.tree.get_exclusion_reason(relative_path)
        return outer.create_subproject(root, reason) if reason else self.open_project(root)


def resolve_path(name: str | Path) -> Path:
    try:
        return Path(os.path.realpath(name, strict=True))
    except OSError as error:
        raise SmellgaugeError(f"{error.filename or name}: {error.strerror}") from error
