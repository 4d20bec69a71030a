"""The analyzer of a long-running process that gets no file events, and waits for its index."""

import os
from pathlib import Path
from typing import NamedTuple, override

from smellgauge.analysis.live_analyzer import LiveAnalyzer
from smellgauge.analysis.live_store import LiveFactsStore
from smellgauge.analysis.measurer import FileReader, Measurer
from smellgauge.config.settings import Settings
from smellgauge.workspace.project import Project
from smellgauge.workspace.tree import SourceTree

_GIT_FILES = (".git/index", ".git/info/exclude")


class _ListedTree(NamedTuple):
    tree: SourceTree
    settings: Settings
    stamps: dict[str, int | None]  # modification times of what decides the listing


class WarmAnalyzer(LiveAnalyzer):
    """Before each analysis it measures what has changed, going by modification times."""

    def __init__(self, measurer: Measurer) -> None:
        super().__init__(measurer, on_config_error=None)
        self._trees: dict[Path, _ListedTree] = {}

    @override
    def open_project(self, root: Path) -> Project:
        listed = self._trees.get(root)
        if listed and any(_read_stamp(path) != stamp for path, stamp in listed.stamps.items()):
            self.invalidate_ignore_rules()
            listed = None
        project = super().open_project(root)
        if listed and listed.settings == project.settings:
            project.tree = listed.tree
        else:
            paths = [*project.tree.list_files(root).inputs, *(f"{root}/{n}" for n in _GIT_FILES)]
            stamps = {path: _read_stamp(path) for path in paths}
            self._trees[root] = _ListedTree(project.tree, project.settings, stamps)
        return project

    @override
    def _get_store(self, project: Project, prune: bool, read_file: FileReader) -> LiveFactsStore:
        store = self.get_live_store(project)
        scan = store.scan_files(project.tree)
        store.update_facts(self._measurer.measure_files(scan.changed))
        store.commit_scan(scan)
        store.blocking = True
        return store


def _read_stamp(path: str) -> int | None:
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116 (as in files.py)
    except OSError:
        return None
