"""The analyzer of a long-running process, with open documents and an index that is kept warm."""

from collections.abc import Sequence
from pathlib import Path
from typing import override

from smellgauge.analysis.analyzer import STORED_BASELINE, Analyzer
from smellgauge.analysis.live_store import LiveFactsStore
from smellgauge.analysis.measurer import FileReader, Measurer
from smellgauge.analysis.pipeline import Analysis
from smellgauge.config.registry import load_shipped_rules
from smellgauge.config.settings import Options, Settings
from smellgauge.inference.thresholds.model import ModelRegistry
from smellgauge.system.memory_cache import MemoryCache
from smellgauge.workspace.file_classifier import classify_path
from smellgauge.workspace.ignores import IgnoreRegistry
from smellgauge.workspace.project import ErrorHandler, Project
from smellgauge.workspace.selection import Selection
from smellgauge.workspace.tree import SourceFile

_UNTITLED_ROOT = Path(__file__).parent / "untitled"  # does not exist


class LiveAnalyzer(Analyzer):
    """Never waits for the index or a detector; `FileResult.pending` lists what is missing."""

    def __init__(self, measurer: Measurer, on_config_error: ErrorHandler | None) -> None:
        super().__init__(Options(), measurer, on_config_error)
        self._cache = measurer.cache or MemoryCache()
        self.stores: dict[Path, LiveFactsStore] = {}  # by project root
        self._overlays: dict[str, SourceFile] = {}  # by document id

    def analyze_text(
        self,
        document_id: str,
        text: str,
        language: str,
        path: Path | None,
        workspace_folders: Sequence[Path],
    ) -> Analysis:
        """Analyse `text` as the content of `path`, which other files then see too."""
        selection = Selection(self.open_project, workspace_folders)
        if path is None:
            self._select_untitled(selection, document_id, language)
        elif self._is_dependency(selection.find_project(path), path):
            selection.excluded.append((path, "vendored"))
        else:
            selection.add_path(path, language)
        files = [(p, file) for p, by_key in selection.files.items() for file in by_key.values()]
        if [file for _, file in files] != [self._overlays.get(document_id)]:
            self.remove_overlay(document_id)
        for project, file in files:
            if not file.exclusion_reason:
                self._overlays[document_id] = file
                self.get_live_store(project).set_overlay(file, text)
        return self.analyze_selection(selection, STORED_BASELINE, groups="everywhere")

    def remove_overlay(self, document_id: str) -> None:
        if file := self._overlays.pop(document_id, None):
            self.stores[file.root].set_overlay(file, None)
            if file.root.parent == _UNTITLED_ROOT:
                del self.stores[file.root]

    def invalidate_ignore_rules(self) -> None:
        self._ignores = IgnoreRegistry()

    def get_live_store(self, project: Project) -> LiveFactsStore:
        if project.root not in self.stores:
            self.stores[project.root] = LiveFactsStore(project.tree, self._measurer)
        return self.stores[project.root]

    def list_project_stores(self) -> list[tuple[Path, LiveFactsStore]]:
        """Return the stores that have a root on disk. Any thread may call this."""
        return [item for item in [*self.stores.items()] if item[0].parent != _UNTITLED_ROOT]

    @override
    def _get_store(self, project: Project, prune: bool, read_file: FileReader) -> LiveFactsStore:
        return self.get_live_store(project)

    def _is_dependency(self, project: Project, path: Path) -> bool:
        """An editor also opens library code, to show a definition. That is not the user's code."""
        tree, relative_path = project.tree, project.tree.get_relative_path(path)
        is_vendored = classify_path(relative_path) == "vendored"
        return tree.is_in_environment(relative_path) or (
            is_vendored and tree.is_ignored(relative_path)
        )

    def _select_untitled(self, selection: Selection, document_id: str, language: str) -> None:
        """It gets the settings of the first workspace folder, and no other file refers to it."""
        root = _UNTITLED_ROOT / str(hash(document_id))
        if selection.fallback_roots:
            project = selection.find_project(selection.fallback_roots[0]).create_subproject(root)
        else:
            models = ModelRegistry(cache=self._cache)
            project = Project(root, load_shipped_rules(), Settings(), models, self._options)
        self.get_live_store(project).is_ready = True
        selection.add_files(project, [SourceFile(root, "untitled", "untitled", language)])
