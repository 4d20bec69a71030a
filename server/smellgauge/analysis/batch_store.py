"""A facts store for one run. It measures a file when the file is first needed."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from smellgauge.analysis.facts_store import decode_lines, is_generated
from smellgauge.analysis.measurer import (
    FileReader,
    Measurement,
    MeasurementCallback,
    Measurer,
    read_from_disk,
)
from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import FileFacts, ModuleFacts
from smellgauge.index.view import IndexView
from smellgauge.languages import detect_language, get_index_family
from smellgauge.workspace.tree import SourceFile, SourceTree

if TYPE_CHECKING:
    from smellgauge.index.copy_index import CopyIndex
    from smellgauge.index.import_graph import ImportGraph
    from smellgauge.index.project_index import ProjectIndex


class _Scope(NamedTuple):
    """The files against which one file is linked."""

    family: str
    includes_tests: bool
    unlisted_file: SourceFile | None  # one that was named although git ignores it


class BatchFactsStore:
    """Production code is linked against production code alone, so tests add no fan-in."""

    blocking = True

    def __init__(
        self, tree: SourceTree, measurer: Measurer, read_file: FileReader = read_from_disk
    ) -> None:
        self._tree = tree
        self._measurer = measurer
        self._read_file = read_file
        self._measurements: dict[str, Measurement] = {}
        self._by_content: dict[bytes, Measurement] = {}
        self._lines: dict[str, list[str]] = {}
        self._indexes: dict[_Scope, ProjectIndex] = {}
        self._part_indexes: dict[str, ProjectIndex] = {}  # by the key of a file
        self._checked_facts: dict[_Scope, dict[str, FileFacts]] = {}
        self._copy_indexes: dict[_Scope, CopyIndex] = {}
        self._import_graphs: dict[_Scope, ImportGraph] = {}

    def create_snapshot(
        self, files: Sequence[SourceFile], read_file: FileReader
    ) -> BatchFactsStore:
        """Return a store for another commit. A file that is equal in both is measured once."""
        snapshot = BatchFactsStore(self._tree, self._measurer, read_file)
        snapshot._files, snapshot._by_content = files, self._by_content
        return snapshot

    def measure_files(
        self, files: Sequence[SourceFile], on_file_measured: MeasurementCallback | None = None
    ) -> list[Measurement]:
        if new := [file for file in files if file.key not in self._measurements]:
            self._measurements |= self._measurer.measure_files(
                new, self._read_file, self._by_content, on_file_measured
            )
        return [self._measurements[file.key] for file in files]

    def get_index_view(self, file: SourceFile) -> IndexView:
        return IndexView(
            file.key, partial(self._get_index, file), partial(self._get_parts_index, file)
        )

    def get_copy_index(self, file: SourceFile) -> CopyIndex:
        from smellgauge.index.copy_index import CopyIndex

        if (scope := self.get_scope(file)) not in self._copy_indexes:
            index = self._copy_indexes[scope] = CopyIndex()
            for path, facts in self._get_checked_facts(scope).items():
                index.update_file(path, facts)
        return self._copy_indexes[scope]

    def get_import_graph(self, file: SourceFile) -> ImportGraph:
        """The other files are measured only once an import leads to one of them."""
        from smellgauge.index.import_graph import create_import_graph
        from smellgauge.languages.resolvers.tsconfig import TsconfigRegistry

        def load_module(path: str) -> ModuleFacts | None:
            is_own = path == file.relative_path
            facts = self.get_facts(path) if is_own else self._get_checked_facts(scope).get(path)
            return facts.module if facts else None

        if (scope := self.get_scope(file)) not in self._import_graphs:
            paths = {listed.relative_path for listed in self._list_scope(scope)}
            package, configs = self._tree.key_prefix[:-1], TsconfigRegistry(self._tree.root)
            graph = create_import_graph(scope.family, paths, load_module, package, configs)
            self._import_graphs[scope] = graph
        return self._import_graphs[scope]

    def get_all_facts(self) -> Mapping[str, FileFacts]:
        measured = self._collect_facts(self._production_files)
        return {file.relative_path: facts for file, facts in measured.items()}

    def get_facts(self, path: str) -> FileFacts | None:
        """A baseline record may name any path, so only listed files are ever read."""
        file = self._create_file(path)
        if file.key in self._measurements or (file.key in self._keys and not file.exclusion_reason):
            return self._collect_facts([file]).get(file)
        return None

    def get_lines(self, path: str) -> Sequence[str]:
        if path not in self._lines:
            try:
                content = self._read_file(self._create_file(path))
                self._lines[path] = decode_lines(content, self.get_facts(path))
            except UnmeasurableError:  # it has changed since it was measured
                self._lines[path] = []
        return self._lines[path]

    @cached_property
    def _files(self) -> Sequence[SourceFile]:
        return self._tree.list_files(self._tree.root).files

    @cached_property
    def _keys(self) -> set[str]:
        return {file.key for file in self._files}

    @cached_property
    def _production_files(self) -> list[SourceFile]:
        return [file for file in self._files if not file.exclusion_reason]

    def _create_file(self, path: str) -> SourceFile:
        return self._tree.create_source_file(path, detect_language(path) or "")

    def _collect_facts(self, files: Sequence[SourceFile]) -> dict[SourceFile, FileFacts]:
        pairs = zip(files, self.measure_files(files), strict=True)
        return {file: facts for file, facts in pairs if isinstance(facts, FileFacts)}

    def get_scope(self, file: SourceFile) -> _Scope:
        unlisted_file = None if file.key in self._keys else file
        return _Scope(get_index_family(file.language), bool(file.exclusion_reason), unlisted_file)

    def _list_scope(self, scope: _Scope) -> list[SourceFile]:
        files = self._files if scope.includes_tests else self._production_files
        listed = [file for file in files if get_index_family(file.language) == scope.family]
        return [*listed, scope.unlisted_file] if scope.unlisted_file else listed

    def _get_checked_facts(self, scope: _Scope) -> dict[str, FileFacts]:
        """Return the facts of its files that are not generated, by path."""
        if scope not in self._checked_facts:
            measured = self._collect_facts(self._list_scope(scope)).items()
            self._checked_facts[scope] = {
                file.relative_path: facts
                for file, facts in measured
                if not is_generated(file, facts)
            }
        return self._checked_facts[scope]

    def _get_index(self, file: SourceFile) -> ProjectIndex:
        if (scope := self.get_scope(file)) not in self._indexes:
            self._indexes[scope] = self._build_index(self._list_scope(scope))
        return self._indexes[scope]

    def _get_parts_index(self, file: SourceFile) -> ProjectIndex:
        """Index only the files that may hold parts of the measured files' classes."""
        if file.key not in self._part_indexes:
            from smellgauge.analysis.partial_class_search import find_possible_parts

            files = self._list_scope(self.get_scope(file))
            measured = self._collect_facts([f for f in files if f.key in self._measurements])
            others = [other for other in files if other.key not in self._measurements]
            parts = list(find_possible_parts(measured, others, self._read_file)) if others else []
            needs_all = len(parts) == len(others)
            index = self._get_index(file) if needs_all else self._build_index([*measured, *parts])
            self._part_indexes |= {indexed.key: index for indexed in (file, *measured)}
        return self._part_indexes[file.key]

    def _build_index(self, files: Sequence[SourceFile]) -> ProjectIndex:
        from smellgauge.index.project_index import ProjectIndex

        index = ProjectIndex()
        for file, facts in self._collect_facts(files).items():
            index.update_file(file.key, facts)
        return index
