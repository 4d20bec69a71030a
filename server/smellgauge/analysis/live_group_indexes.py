"""The copy indexes and import graphs of a project, updated one file at a time."""

from collections import defaultdict

from smellgauge.analysis.facts_store import is_generated
from smellgauge.core.facts import FileFacts, ModuleFacts
from smellgauge.index.copy_index import CopyIndex
from smellgauge.index.import_graph import ImportGraph, create_import_graph
from smellgauge.languages import get_index_family
from smellgauge.languages.resolvers.tsconfig import TsconfigRegistry
from smellgauge.workspace.tree import SourceTree


class LiveGroupIndexes:
    """Indexes are by language family, and paths are relative to the project's root."""

    def __init__(self, tree: SourceTree) -> None:
        self.copy_indexes: dict[str, CopyIndex] = defaultdict(CopyIndex)
        self._tree = tree
        self._families: dict[str, str] = {}
        self._modules: dict[str, dict[str, ModuleFacts | None]] = defaultdict(dict)
        self._graphs: dict[str, ImportGraph] = {}

    def update_file(self, path: str, facts: FileFacts | None) -> None:
        """Replace the facts of `path`, or remove the file if `facts` is None."""
        family = get_index_family(facts.language) if facts else None
        if (old_family := self._families.pop(path, None)) and old_family != family:
            self.copy_indexes[old_family].update_file(path, None)
            del self._modules[old_family][path]
            self._graphs.pop(old_family, None)
        if not (facts and family):
            return
        is_skipped = facts.is_generated and is_generated(
            self._tree.create_source_file(path, facts.language), facts
        )
        self._families[path], module = family, None if is_skipped else facts.module
        self.copy_indexes[family].update_file(path, None if is_skipped else facts)
        if path not in self._modules[family]:  # a new file changes what imports resolve to
            self._graphs.pop(family, None)
        elif family in self._graphs and self._modules[family][path] != module:
            self._graphs[family].invalidate_file(path)
        self._modules[family][path] = module

    def invalidate_graphs(self) -> None:
        self._graphs.clear()

    def get_import_graph(self, family: str) -> ImportGraph:
        if family not in self._graphs:
            modules, tree = self._modules[family], self._tree
            self._graphs[family] = create_import_graph(
                family, modules, modules.get, tree.key_prefix[:-1], TsconfigRegistry(tree.root)
            )
        return self._graphs[family]
