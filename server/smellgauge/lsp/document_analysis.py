"""Runs the analyzer on open documents. All of it runs on the analysis thread."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from smellgauge.analysis.live_analyzer import LiveAnalyzer
from smellgauge.analysis.measurer import Measurer
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.checks.check import CheckContext, Pending
from smellgauge.core.errors import ConfigError, SmellgaugeError
from smellgauge.lsp.document import Document
from smellgauge.system.workers import WorkerPool

if TYPE_CHECKING:
    from smellgauge.analysis.extraction import Extraction

log = logging.getLogger(__name__)


@dataclass
class DocumentAnalysis:
    document: Document
    checked: CheckedFile | None = None
    root: Path | None = None  # of its project, unless it is untitled
    exclusion_reason: str | None = None
    failure: str | None = None  # why it was not analysed
    config_errors: list[ConfigError] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about its project
    # By a function's line. An editor requests code actions again after every cursor move.
    proposals: dict[int, Extraction | None] = field(default_factory=dict)

    @property
    def unparsed_ranges(self) -> list[tuple[int, int]]:
        return self.checked.facts.unparsed_ranges if self.checked else []

    @property
    def unparsed_line_count(self) -> int:
        return sum(last - first + 1 for first, last in self.unparsed_ranges)

    def is_pending(self, work: Pending) -> bool:
        return self.checked is not None and work in self.checked.result.pending


class DocumentAnalyzer:
    def __init__(self, parser_pool: WorkerPool) -> None:
        """Documents are parsed in `parser_pool`, where a crash cannot end the server."""
        self._config_errors: list[ConfigError] = []
        self.analyzer = LiveAnalyzer(Measurer(workers=parser_pool), self._config_errors.append)

    def analyze_document(
        self, document: Document, workspace_folders: Sequence[Path]
    ) -> DocumentAnalysis:
        """Never raises: an error becomes the document's `failure`."""
        result = DocumentAnalysis(document)
        self._config_errors.clear()
        try:
            if language := document.language:
                self._fill_result(result, language, workspace_folders)
        except (SmellgaugeError, OSError) as error:
            result.failure = str(error)
            result.warnings.append(str(error))
        except Exception as error:
            log.exception("failed on %s", document.uri)
            result.failure = f"a bug in smellgauge ({error!r}); please report it"
        result.config_errors += self._config_errors
        return result

    def _fill_result(
        self, result: DocumentAnalysis, language: str, workspace_folders: Sequence[Path]
    ) -> None:
        document = result.document
        analysis = self.analyzer.analyze_text(
            document.uri, document.encodable_text, language, document.path, workspace_folders
        )
        self.analyzer.resolve_findings(analysis.files)
        result.checked = next(iter(analysis.files), None)
        result.root = next((c.project.root for c in analysis.projects if document.path), None)
        result.exclusion_reason = next((entry.reason for entry in analysis.report.excluded), None)
        result.failure = next((entry.reason for entry in analysis.report.failed), None)
        result.warnings += analysis.report.warnings


def run_detector(analysis: DocumentAnalysis) -> str | None:
    """Fill the cache for the next analysis, on any thread. Return an error message, if any."""
    assert analysis.checked
    checked, lines = analysis.checked, analysis.document.lines
    try:
        checked.evaluator.check_file(
            CheckContext(checked.file.path, checked.facts, None, lambda: lines)
        )
    except SmellgaugeError as error:
        return str(error)
    return None
