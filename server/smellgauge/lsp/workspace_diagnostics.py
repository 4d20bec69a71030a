"""Diagnostics for the files that are not open. Once enabled, they are kept up to date."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from lsprotocol import types

from smellgauge.analysis.analyzer import STORED_BASELINE, Analyzer
from smellgauge.analysis.measurer import Measurer
from smellgauge.config.settings import Options
from smellgauge.core.errors import SmellgaugeError
from smellgauge.lsp.client import Client
from smellgauge.lsp.config_errors import ConfigErrorPublisher
from smellgauge.lsp.diagnostics import create_diagnostics
from smellgauge.lsp.document import Document, convert_uri_to_path
from smellgauge.lsp.document_analysis import DocumentAnalysis
from smellgauge.lsp.indexer import Indexer


@dataclass
class _WorkspaceResult:
    analyses: dict[Path, DocumentAnalysis] = field(default_factory=dict)
    roots: list[Path] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class WorkspaceDiagnostics:
    def __init__(
        self,
        client: Client,
        indexer: Indexer,
        config_errors: ConfigErrorPublisher,
        get_open_paths: Callable[[], Collection[Path]],
    ) -> None:
        self.is_enabled = False
        self._client = client
        self._indexer = indexer
        self._config_errors = config_errors
        self._get_open_paths = get_open_paths
        self._published: dict[Path, list[types.Diagnostic]] = {}
        self._documents: dict[Path, Document] = {}  # the texts that `_published` refers to
        self._lock = asyncio.Lock()

    async def set_enabled(self, *, is_enabled: bool) -> int:
        self.is_enabled = is_enabled
        self._client.send_status(wholeWorkspace=is_enabled)
        return await self.refresh_diagnostics()

    def get_document(self, uri: str) -> Document | None:
        """Return a closed document that has diagnostics, under the editor's spelling of `uri`."""
        path = convert_uri_to_path(uri)
        document = self._documents.get(path) if path else None
        return replace(document, uri=uri) if document else None

    async def refresh_diagnostics(self) -> int:
        """Return the number of findings in the workspace."""
        async with self._lock:
            result = await self._check_workspace() if self.is_enabled else _WorkspaceResult()
            self._config_errors.validate_projects(result.roots)
            self._client.warn_once(result.errors)
            closed_paths = result.analyses.keys() - self._get_open_paths()
            current = {path: create_diagnostics(result.analyses[path]) for path in closed_paths}
            for path in sorted({*self._published, *current}):
                if current.get(path) != self._published.get(path):
                    self._client.publish_diagnostics(path.as_uri(), None, current.get(path, []))
            self._published = current
            self._documents = {path: result.analyses[path].document for path in closed_paths}
            count = sum(len(a.checked.findings) for a in result.analyses.values() if a.checked)
            if self.is_enabled:
                self._client.send_status(workspaceFindingCount=count)
            return count

    def release_document(self, document: Document) -> None:
        """The editor may spell the file's URI differently, and would then show findings twice."""
        if document.path and self._published.pop(document.path, None):
            self._client.publish_diagnostics(document.path.as_uri(), None, [])

    async def _check_workspace(self) -> _WorkspaceResult:
        """An error in one workspace folder leaves the findings of the others."""
        result = _WorkspaceResult()
        async with self._client.show_progress("smellgauge: checking the workspace"):
            for path in self._client.workspace_folders:
                try:
                    await self._indexer.run_with_measurer(partial(self._check_path, path, result))
                except (SmellgaugeError, OSError) as error:
                    result.errors.append(str(error))
                    result.roots.append(path)
        return result

    def _check_path(self, path: Path, result: _WorkspaceResult, measurer: Measurer) -> None:
        analyzer = Analyzer(Options(), measurer, on_config_error=lambda _: None)
        selection = analyzer.select_paths([path])
        analysis = analyzer.analyze_selection(
            selection, STORED_BASELINE, may_prune=True, groups="everywhere"
        )
        analyzer.resolve_findings(analysis.files)
        result.roots += [project.root for project in selection.files]
        for checked in analysis.files:
            if checked.reported or checked.facts.suppressions:
                self._add_analysis(
                    result, checked.file.path, "\n".join(checked.lines)
                ).checked = checked
        for failed in analysis.report.failed:
            self._add_analysis(result, failed.path, "").failure = failed.reason

    def _add_analysis(self, result: _WorkspaceResult, name: str, text: str) -> DocumentAnalysis:
        document = Document(Path(name).as_uri(), "", 0, text, self._client.encoding)
        return result.analyses.setdefault(Path(name), DocumentAnalysis(document))
