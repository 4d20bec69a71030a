"""A facts store that follows the disk and the open documents, and never blocks on the project."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from smellgauge.analysis.facts_store import decode_lines
from smellgauge.analysis.live_group_indexes import LiveGroupIndexes
from smellgauge.analysis.measurer import (
    Measurement,
    MeasurementCallback,
    MeasurementError,
    Measurer,
)
from smellgauge.core.catalog import SIZE_METRICS
from smellgauge.core.errors import IndexNotReadyError, UnmeasurableError
from smellgauge.core.facts import FileFacts
from smellgauge.index.copy_index import CopyIndex
from smellgauge.index.import_graph import ImportGraph
from smellgauge.index.project_index import ProjectIndex
from smellgauge.index.view import IndexView
from smellgauge.languages import get_index_family
from smellgauge.languages.resolvers.tsconfig import PathAliases, TsconfigRegistry
from smellgauge.system.files import normalize_text, read_bytes
from smellgauge.workspace.tree import SourceFile, SourceTree

type FileStamp = tuple[int, int, int]  # modification time, change time and size


class ScanResult(NamedTuple):
    stamps: dict[str, FileStamp]  # by key
    changed: list[SourceFile]
    deleted: list[str]  # keys
    new_aliases: dict[str, PathAliases] | None  # by directory; None if they are unchanged


class _Overlay(NamedTuple):
    measurement: Measurement
    text: str
    lines: list[str]


class LiveFactsStore:
    """`scan_files` may run on any thread. All other methods belong to one thread."""

    blocking = False

    def __init__(self, tree: SourceTree, measurer: Measurer) -> None:
        self.is_ready = False
        self._tree = tree
        self._measurer = measurer
        self._summaries: dict[str, FileFacts] = {}  # of the files on disk, by key
        self._overlays: dict[str, _Overlay] = {}  # by key
        self._stamps: dict[str, FileStamp] = {}
        self._index = ProjectIndex()
        self._group_indexes = LiveGroupIndexes(tree)
        self._aliases: dict[str, PathAliases] = {}

    def set_overlay(self, file: SourceFile, text: str | None) -> None:
        """Use `text` instead of the file's content. None restores the content on disk."""
        overlay = self._overlays.get(file.key)
        if text == (overlay.text if overlay else None):
            return
        if text is None:
            del self._overlays[file.key]
        else:
            [measurement] = self._measurer.run_jobs([(text, file.language)])
            self._overlays[file.key] = _Overlay(measurement, text, normalize_text(text).split("\n"))
        self._update_indexes(file.key)

    def scan_files(self, tree: SourceTree) -> ScanResult:
        """Find what has changed on disk since the last committed scan."""
        stamps, changed = {}, []
        for file in tree.list_files(tree.root).files:
            if file.exclusion_reason:
                continue
            with suppress(OSError):
                status = os.stat(file.path)  # noqa: PTH116 (as in files.py)
                stamp = stamps[file.key] = status.st_mtime_ns, status.st_ctime_ns, status.st_size
                if self._stamps.get(file.key) != stamp:
                    changed.append(file)
        deleted = [key for key in self._stamps if key not in stamps]
        paths = (key.removeprefix(tree.key_prefix) for key in stamps)
        aliases = TsconfigRegistry(tree.root).collect_aliases(paths)
        return ScanResult(stamps, changed, deleted, None if aliases == self._aliases else aliases)

    def update_facts(self, measurements: Mapping[str, Measurement]) -> None:
        for key, measurement in measurements.items():
            if isinstance(measurement, FileFacts):
                self._summaries[key] = _strip_function_metrics(measurement)
            else:
                self._summaries.pop(key, None)
            self._update_indexes(key)

    def commit_scan(self, scan: ScanResult) -> None:
        self.update_facts(dict.fromkeys(scan.deleted, MeasurementError("deleted")))
        self._stamps, self.is_ready = scan.stamps, True
        if scan.new_aliases is not None:
            self._aliases = scan.new_aliases
            self._group_indexes.invalidate_graphs()

    def measure_files(
        self, files: Sequence[SourceFile], on_file_measured: MeasurementCallback | None = None
    ) -> list[Measurement]:
        measured = self._measurer.measure_files([f for f in files if f.key not in self._overlays])
        return [measured.get(file.key) or self._overlays[file.key].measurement for file in files]

    def get_index_view(self, file: SourceFile) -> IndexView | None:
        if not self.is_ready:
            return None
        return IndexView(file.key, lambda: self._index, lambda: self._index)

    def get_scope(self, file: SourceFile) -> str:
        return get_index_family(file.language)

    def get_copy_index(self, file: SourceFile) -> CopyIndex:
        if not self.is_ready:
            raise IndexNotReadyError
        return self._group_indexes.copy_indexes[self.get_scope(file)]

    def get_import_graph(self, file: SourceFile) -> ImportGraph:
        if not self.is_ready:
            raise IndexNotReadyError
        return self._group_indexes.get_import_graph(self.get_scope(file))

    def get_all_facts(self) -> Mapping[str, FileFacts]:
        if not self.is_ready:
            raise IndexNotReadyError
        keys = sorted({*self._summaries, *self._overlays})
        paths = (key.removeprefix(self._tree.key_prefix) for key in keys)
        return {path: facts for path in paths if (facts := self.get_facts(path))}

    def get_facts(self, path: str) -> FileFacts | None:
        key = self._tree.key_prefix + path
        if not (self.is_ready or key in self._overlays):
            raise IndexNotReadyError
        return self._get_facts_by_key(key)

    def get_lines(self, path: str) -> Sequence[str]:
        if overlay := self._overlays.get(self._tree.key_prefix + path):
            return overlay.lines
        with suppress(UnmeasurableError):
            return decode_lines(read_bytes(self._tree.root / path), self.get_facts(path))
        return []

    def _update_indexes(self, key: str) -> None:
        facts = self._get_facts_by_key(key)
        self._index.update_file(key, facts)
        self._group_indexes.update_file(key.removeprefix(self._tree.key_prefix), facts)

    def _get_facts_by_key(self, key: str) -> FileFacts | None:
        overlay = self._overlays.get(key)
        if overlay and isinstance(overlay.measurement, FileFacts):
            return overlay.measurement
        return self._summaries.get(key)


def _strip_function_metrics(facts: FileFacts) -> FileFacts:
    """Of a closed file's functions, other files need only the locations and sizes."""
    entities = [
        e if e.members else replace(e, metrics={name: e.metrics[name] for name in SIZE_METRICS})
        for e in facts.entities
    ]
    return replace(facts, entities=entities)
