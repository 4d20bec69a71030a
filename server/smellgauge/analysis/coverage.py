"""Decides whether a run has really examined the code that a baseline record describes."""

import re
from contextlib import suppress
from functools import cached_property

from smellgauge.analysis.pipeline import Analysis, CheckedFile, CheckedProject
from smellgauge.baseline.records import Record
from smellgauge.core.facts import Entity
from smellgauge.system.git import Git, GitError


class RunCoverage:
    def __init__(self, checked: CheckedProject, analysis: Analysis) -> None:
        self.files = {file.file.relative_path: file for file in checked.files}
        self._root = checked.project.root
        self._store = checked.store
        self._selection = analysis.selection
        prefix, failed = f"{self._root}/", analysis.report.failed
        self._failed_paths = [
            f.path.removeprefix(prefix) for f in failed if f.path.startswith(prefix)
        ]

    @property
    def is_whole_project(self) -> bool:
        return self._selection.contains_path(self._root) and not (
            self._failed_paths or self._sparse_paths
        )

    def is_covered(self, path: str) -> bool:
        """Whether the file was checked, or is in the selection and was deleted."""
        if path in self.files:
            return True
        is_failed = any(f"{path}/".startswith(f"{failed}/") for failed in self._failed_paths)
        return self.is_selected(path) and not (is_failed or self._exists_exactly(path))

    def is_selected(self, path: str) -> bool:
        return self._selection.contains_path(self._root / path) and path not in self._sparse_paths

    def is_deleted(self, path: str) -> bool:
        return not (self._root / path).exists() and path not in self._sparse_paths

    def may_be_unparsed(self, record: Record) -> bool:
        """Whether the entity, which was not found, may be in code that could not be parsed."""
        name = record.short_name
        if (checked := self.files.get(record.path)) and checked.facts.unparsed_ranges:
            return not name.isidentifier() or any(name in line for line in checked.lines)
        return bool(self._failed_paths) or name in self._unparsed_words

    def _exists_exactly(self, path: str) -> bool:
        """On a file system that ignores case, the old name of a renamed file still exists."""
        return path.casefold() not in self._folded_paths and (self._root / path).exists()

    @cached_property
    def _folded_paths(self) -> set[str]:
        return {path.casefold() for path in self.files}

    @cached_property
    def _sparse_paths(self) -> set[str]:
        with suppress(GitError):
            return Git(self._root).list_sparse()
        return set()

    @cached_property
    def _unparsed_words(self) -> set[str]:
        return {
            word
            for path, facts in self._store.get_all_facts().items()
            for first, last in facts.unparsed_ranges
            for word in re.findall(r"\w+", " ".join(self._store.get_lines(path)[first - 1 : last]))
        }


def is_fully_parsed(checked: CheckedFile, entity: Entity) -> bool:
    """A syntax error on the next line may have cut the entity short."""
    return not checked.facts.is_mostly_unparsed and not any(
        first <= entity.end_line + 1 and entity.line <= last
        for first, last in checked.facts.unparsed_ranges
    )
