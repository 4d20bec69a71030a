"""Decides when each open document is analysed and published. Runs on the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from lsprotocol import types

from smellgauge.checks.check import Pending
from smellgauge.lsp.client import Client
from smellgauge.lsp.config_errors import ConfigErrorPublisher
from smellgauge.lsp.diagnostics import create_diagnostics, remap_stale_diagnostics
from smellgauge.lsp.document import Document
from smellgauge.lsp.document_analysis import DocumentAnalysis, DocumentAnalyzer, run_detector
from smellgauge.lsp.indexer import Indexer
from smellgauge.lsp.scheduler import Scheduler
from smellgauge.lsp.status import create_status, describe_coverage
from smellgauge.lsp.workspace_diagnostics import WorkspaceDiagnostics
from smellgauge.system.workers import WorkerPool
from smellgauge.workspace.root import find_root

_DISK_DEBOUNCE_SECONDS = 0.2  # a branch switch sends its events in bursts
_DISK_TIMER, _DEPENDENTS_TIMER = "disk", "dependents"  # other timers are keyed by URI


@dataclass
class _DocumentState:
    document: Document
    is_saved: bool = True  # unchanged since it was opened or saved
    analysis: DocumentAnalysis | None = None  # the last one whose findings were published
    detected: Document | None = None  # the last text given to the detector
    published: list[types.Diagnostic] | None = None


class Session:
    def __init__(self, client: Client, parser_pool: WorkerPool) -> None:
        self.client = client
        self.scheduler = Scheduler()
        self._document_analyzer = DocumentAnalyzer(parser_pool)
        self.analyzer = self._document_analyzer.analyzer
        self._analysis_thread = ThreadPoolExecutor(1)
        self._detector_thread = ThreadPoolExecutor(1)
        self._indexer = Indexer(client, self._analysis_thread)
        self._config_errors = ConfigErrorPublisher(client)
        self._states: dict[str, _DocumentState] = {}
        self.workspace_diagnostics = WorkspaceDiagnostics(
            client, self._indexer, self._config_errors, self.get_open_documents
        )

    def open_document(self, item: types.TextDocumentItem) -> None:
        encoding = self.client.encoding
        document = Document(item.uri, item.language_id, item.version, item.text, encoding)
        state = self._states[item.uri] = _DocumentState(document)
        self.workspace_diagnostics.release_document(document)
        self.scheduler.start_task(self._check_document(state))

    def change_document(self, uri: str, version: int, text: str) -> None:
        if state := self._states.get(uri):
            state.document = replace(state.document, version=version, text=text)
            state.is_saved, preferences = False, self.client.preferences
            if preferences.while_typing:
                delay = preferences.typing_delay / 1000
                self.scheduler.debounce_task(uri, delay, lambda: self._check_document(state))

    def save_document(self, uri: str) -> None:
        if state := self._states.get(uri):
            self.scheduler.cancel_timer(uri)
            state.is_saved = True
            state.published = state.detected = None  # so that a save is always answered
            self.scheduler.start_task(self._check_document(state))
            if state.document.is_settings_file or not self.client.is_watching_files:
                self.handle_disk_change()
            else:  # its classes may affect the other open documents
                self.scheduler.debounce_task(
                    _DEPENDENTS_TIMER, _DISK_DEBOUNCE_SECONDS, self._republish_all
                )

    def close_document(self, uri: str) -> None:
        self.scheduler.cancel_timer(uri)
        state = self._states.pop(uri, None)
        if state and not state.document.is_settings_file:
            self.client.publish_diagnostics(uri, None, [])
            self._analysis_thread.submit(self.analyzer.remove_overlay, uri)
            if not state.is_saved or self.workspace_diagnostics.is_enabled:
                self.handle_disk_change()

    def handle_disk_change(self) -> None:
        self.scheduler.cancel_timer(_DEPENDENTS_TIMER)
        self.scheduler.debounce_task(_DISK_TIMER, _DISK_DEBOUNCE_SECONDS, self._reload_workspace)

    def validate_workspace(self) -> None:
        roots = list(map(find_root, self.client.workspace_folders))
        self._config_errors.validate_projects(roots)
        self.scheduler.start_task(self.client.watch_outer_roots(roots))

    async def list_hotspots(self) -> dict[str, object]:
        from smellgauge.lsp.hotspots import list_hotspots

        directories, encoding = self.client.workspace_folders, self.client.encoding
        return await self._indexer.run_with_measurer(partial(list_hotspots, directories, encoding))

    def get_open_documents(self) -> dict[Path, Document]:
        documents = (state.document for state in self._states.values())
        return {document.path: document for document in documents if document.path}

    async def query_document[Result](
        self, uri: str, query: Callable[[DocumentAnalysis], Result]
    ) -> Result | None:
        """Run `query` on the analysis thread, with the analysis of the document's current text."""
        if (state := self._states.get(uri)) is None:
            return await self._query_closed_document(uri, query)
        analysis = state.analysis
        if analysis is None or analysis.document is not state.document:
            analysis = await self._analyze_document(state.document)
        return await asyncio.wrap_future(self._analysis_thread.submit(query, analysis))

    def stop_workers(self) -> None:
        self._analysis_thread.shutdown(cancel_futures=True)
        self._detector_thread.shutdown(wait=False, cancel_futures=True)
        self._indexer.stop_workers()

    async def _query_closed_document[Result](
        self, uri: str, query: Callable[[DocumentAnalysis], Result]
    ) -> Result | None:
        """A closed file can have diagnostics in whole-workspace mode, and so quick fixes."""
        if (document := self.workspace_diagnostics.get_document(uri)) is None:
            return None
        try:
            analysis = await self._analyze_document(document)
            if analysis.root and analysis.is_pending(Pending.INDEX):
                await self._indexer.refresh_store(
                    analysis.root, self.analyzer.stores[analysis.root]
                )
                analysis = await self._analyze_document(document)
            return await asyncio.wrap_future(self._analysis_thread.submit(query, analysis))
        finally:
            if state := self._states.get(uri):  # opened meanwhile, so its text must be the overlay
                self.scheduler.start_task(self._check_document(state))
            else:
                self._analysis_thread.submit(self.analyzer.remove_overlay, uri)

    async def _check_document(self, state: _DocumentState) -> None:
        """Publish its diagnostics, then index its project if that is still to be done."""
        analysis = await self._publish_document(state)
        if not (analysis and analysis.root and (store := self.analyzer.stores.get(analysis.root))):
            return
        is_in_workspace = any(map(analysis.root.is_relative_to, self.client.workspace_folders))
        if not store.is_ready and (analysis.is_pending(Pending.INDEX) or is_in_workspace):
            await self._indexer.refresh_store(analysis.root, store)
            self.scheduler.debounce_task(_DEPENDENTS_TIMER, 0, self._republish_all)
        elif state.is_saved and not self.client.is_watching_files:
            self.handle_disk_change()

    async def _reload_workspace(self) -> None:
        """Settings, rules, models or other files have changed."""
        self.analyzer.invalidate_ignore_rules()
        self.validate_workspace()
        await self._republish_all()
        stores = [item for item in self.analyzer.list_project_stores() if item[1].is_ready]
        if any([await self._indexer.refresh_store(root, store) for root, store in stores]):
            await self._republish_all()
        await self.workspace_diagnostics.refresh_diagnostics()
        self.client.notify_project_change()

    async def _republish_all(self) -> None:
        for state in list(self._states.values()):
            if state.is_saved or self.client.preferences.while_typing:
                await self._publish_document(state)

    async def _publish_document(self, state: _DocumentState) -> DocumentAnalysis | None:
        """Publish nothing for text that has changed during the analysis."""
        uri = state.document.uri
        while self._states.get(uri) is state and not state.document.is_settings_file:
            document = state.document
            analysis = await self._analyze_document(document)
            if state.document is document and self._states.get(uri) is state:
                self._send_diagnostics(state, analysis)
                if analysis.is_pending(Pending.DETECTOR) and state.detected is not document:
                    state.detected = document
                    self.scheduler.start_task(self._run_detector(state, analysis))
                return analysis
            if self.scheduler.has_timer(uri):  # the next pause in typing starts a new analysis
                break
        return None

    async def _analyze_document(self, document: Document) -> DocumentAnalysis:
        analyze, directories = (
            self._document_analyzer.analyze_document,
            self.client.workspace_folders,
        )
        return await asyncio.wrap_future(
            self._analysis_thread.submit(analyze, document, directories)
        )

    async def _run_detector(self, state: _DocumentState, analysis: DocumentAnalysis) -> None:
        """Runs on its own thread, so that the findings from thresholds do not wait for it."""

        def run_if_current() -> str | None:
            return run_detector(analysis) if state.document is analysis.document else None

        if error := await asyncio.wrap_future(self._detector_thread.submit(run_if_current)):
            self.client.warn_once([error])
        elif state.document is analysis.document:
            await self._publish_document(state)

    def _send_diagnostics(self, state: _DocumentState, analysis: DocumentAnalysis) -> None:
        """While typing introduces syntax errors, the previous findings stay."""
        self._config_errors.update_project(analysis.root, analysis.config_errors)
        self.client.warn_once(analysis.warnings)
        document, last = analysis.document, state.analysis
        if last and not state.is_saved and analysis.unparsed_line_count > last.unparsed_line_count:
            diagnostics = remap_stale_diagnostics(last, document)
        else:
            diagnostics, state.analysis = create_diagnostics(analysis), analysis
            self.client.send_status(**create_status(analysis))
            if state.published is None and (note := describe_coverage(analysis)):
                self.client.log_message(f"{document.uri}: {note}")
        if diagnostics != state.published or not state.is_saved:
            self.client.publish_diagnostics(document.uri, document.version, diagnostics)
        state.published = diagnostics
