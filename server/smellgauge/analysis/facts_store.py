"""The measured files of one project, as the pipeline reads them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from smellgauge.analysis.measurer import Measurement, MeasurementCallback
from smellgauge.core.facts import FileFacts
from smellgauge.index.view import IndexView
from smellgauge.system.files import decode_text, normalize_text
from smellgauge.workspace.tree import SourceFile

if TYPE_CHECKING:
    from smellgauge.index.copy_index import CopyIndex
    from smellgauge.index.import_graph import ImportGraph


class FactsStore(Protocol):
    """Paths are relative to the project's root.

    A store that does not block returns no index view, and raises IndexNotReadyError for the
    facts of other files, until the project is indexed.
    """

    @property
    def blocking(self) -> bool: ...

    def measure_files(
        self, files: Sequence[SourceFile], on_file_measured: MeasurementCallback | None = None
    ) -> list[Measurement]: ...

    def get_index_view(self, file: SourceFile) -> IndexView | None: ...

    def get_scope(self, file: SourceFile) -> Hashable:
        """Files with equal scopes share their copy index and import graph."""

    def get_copy_index(self, file: SourceFile) -> CopyIndex: ...

    def get_import_graph(self, file: SourceFile) -> ImportGraph: ...

    def get_all_facts(self) -> Mapping[str, FileFacts]:
        """Return the facts of the production files."""

    def get_facts(self, path: str) -> FileFacts | None: ...

    def get_lines(self, path: str) -> Sequence[str]: ...


def decode_lines(content: bytes, facts: FileFacts | None) -> list[str]:
    return normalize_text(decode_text(content, facts.encoding if facts else None)).split("\n")


def is_generated(file: SourceFile, facts: FileFacts) -> bool:
    return facts.is_generated and not file.is_included
