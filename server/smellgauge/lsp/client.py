"""Every notification and request that the server sends to the editor."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from uuid import uuid4

from lsprotocol import types
from msgspec import ValidationError
from pygls.exceptions import JsonRpcException

from smellgauge.lsp.document import convert_uri_to_path
from smellgauge.lsp.preferences import SECTION, Preferences
from smellgauge.lsp.transport import Server
from smellgauge.lsp.watching import WORKSPACE_WATCHER, create_root_watcher

RESPONSE_TIMEOUT_SECONDS = 5
_WATCH_METHOD = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
type ProgressCallback = Callable[[int, int], None]  # the completed count and the total


async def _await_response[Response](request: Awaitable[Response]) -> tuple[Response] | tuple[()]:
    """Return an empty tuple after an error or a timeout, since a response may be None."""
    with suppress(JsonRpcException, TimeoutError):
        return (await asyncio.wait_for(request, RESPONSE_TIMEOUT_SECONDS),)
    return ()


class Client:
    def __init__(self, server: Server) -> None:
        self._server = server
        self.preferences = Preferences()
        self.is_watching_files = False
        self._watched_roots: set[Path] = set()
        self._shown_warnings: set[str] = set()

    @property
    def encoding(self) -> str:
        negotiated = self._server.workspace.position_encoding
        return types.PositionEncodingKind(negotiated or "utf-16").value

    @property
    def workspace_folders(self) -> list[Path]:
        workspace = self._server.workspace
        uris = [entry.uri for entry in workspace.folders.values()] or [workspace.root_uri]
        return [path for uri in uris if uri and (path := convert_uri_to_path(uri))]

    @property
    def supports_disabled_actions(self) -> bool:
        document = self._server.client_capabilities.text_document
        return bool(document and document.code_action and document.code_action.disabled_support)

    def publish_diagnostics(
        self, uri: str, version: int | None, diagnostics: list[types.Diagnostic]
    ) -> None:
        params = types.PublishDiagnosticsParams(uri, diagnostics, version)
        self._server.text_document_publish_diagnostics(params)

    def warn_once(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            if warning not in self._shown_warnings:
                self._shown_warnings.add(warning)
                self.show_message(warning)

    def show_message(self, text: str, kind: types.MessageType = types.MessageType.Warning) -> None:
        """VS Code turns `[text](command:...)` in a message into a link that runs the command."""
        message = f"smellgauge: {text}".replace("](", "] (")
        self._server.window_show_message(types.ShowMessageParams(kind, message))

    def update_preferences(self, values: object) -> None:
        try:
            self.preferences = self.preferences.merge_values(values)
        except (ValidationError, TypeError) as error:
            self.warn_once([f"the editor's settings: {error}"])

    async def request_preferences(self) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.configuration:
            params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            for response in await _await_response(
                self._server.workspace_configuration_async(params)
            ):
                for values in response or ():
                    self.update_preferences(values)

    async def refresh_code_lenses(self) -> None:
        workspace = self._server.client_capabilities.workspace
        if workspace and workspace.code_lens and workspace.code_lens.refresh_support:
            await _await_response(self._server.workspace_code_lens_refresh_async(None))

    async def watch_files(self) -> None:
        self.is_watching_files = await self._register_watcher("files", WORKSPACE_WATCHER)

    async def watch_outer_roots(self, roots: Iterable[Path]) -> None:
        """Watch those of `roots` that are in no workspace folder, and no longer any others."""
        directories, capability = self.workspace_folders, self._watch_capability
        outer_roots = {root for root in roots if not any(map(root.is_relative_to, directories))}
        previous_roots, self._watched_roots = self._watched_roots, outer_roots
        if not (capability and capability.dynamic_registration):
            return
        is_relative = bool(capability.relative_pattern_support)
        for root in outer_roots - previous_roots:
            watcher = create_root_watcher(root, supports_relative_patterns=is_relative)
            await self._register_watcher(root.as_uri(), watcher)
        for root in previous_roots - outer_roots:
            params = types.UnregistrationParams(
                [types.Unregistration(root.as_uri(), _WATCH_METHOD)]
            )
            await _await_response(self._server.client_unregister_capability_async(params))

    @property
    def _watch_capability(self) -> types.DidChangeWatchedFilesClientCapabilities | None:
        workspace = self._server.client_capabilities.workspace
        return workspace.did_change_watched_files if workspace else None

    async def _register_watcher(self, watcher_id: str, watcher: types.FileSystemWatcher) -> bool:
        if not (self._watch_capability and self._watch_capability.dynamic_registration):
            return False
        options = types.DidChangeWatchedFilesRegistrationOptions([watcher])
        params = types.RegistrationParams([types.Registration(watcher_id, _WATCH_METHOD, options)])
        return bool(await _await_response(self._server.client_register_capability_async(params)))

    async def apply_edit(self, edit: types.WorkspaceEdit) -> None:
        request = self._server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))
        if not any(response.applied for response in await _await_response(request)):
            self.show_message("the editor rejected the edit; save the file, and try again")

    async def show_document(self, path: Path) -> None:
        if not await self._request_show(types.ShowDocumentParams(path.as_uri(), take_focus=True)):
            self.show_message(path.read_text(encoding="utf-8"), types.MessageType.Info)

    async def select_range(self, uri: str, selection: types.Range) -> None:
        params = types.ShowDocumentParams(uri, take_focus=True, selection=selection)
        if not await self._request_show(params):
            lines = f"{selection.start.line + 1}-{selection.end.line + 1}"
            self.show_message(f"select lines {lines}, and extract them", types.MessageType.Info)

    async def _request_show(self, params: types.ShowDocumentParams) -> bool:
        """Return False if the editor does not support the request."""
        window = self._server.client_capabilities.window
        is_supported = bool(window and window.show_document and window.show_document.support)
        if is_supported:
            await _await_response(self._server.window_show_document_async(params))
        return is_supported

    def send_status(self, **fields: object) -> None:
        if self.preferences.status_notifications:
            self._server.protocol.notify("smellgauge/status", {"python": sys.executable, **fields})

    def notify_project_change(self) -> None:
        if self.preferences.status_notifications:
            self._server.protocol.notify("smellgauge/projectChanged", {})

    def log_message(self, message: str) -> None:
        self._server.window_log_message(types.LogMessageParams(types.MessageType.Info, message))

    @asynccontextmanager
    async def show_progress(self, title: str) -> AsyncIterator[ProgressCallback]:
        progress, token = self._server.work_done_progress, str(uuid4())
        window = self._server.client_capabilities.window
        is_supported = window and window.work_done_progress
        if not (is_supported and await _await_response(progress.create_async(token))):
            yield lambda _completed, _total: None
            return

        def report_progress(completed: int, total: int) -> None:
            message, percentage = f"{completed}/{total}", 100 * completed // total
            progress.report(
                token, types.WorkDoneProgressReport(message=message, percentage=percentage)
            )

        progress.begin(token, types.WorkDoneProgressBegin(title, percentage=0))
        try:
            yield report_progress
        finally:
            progress.end(token, types.WorkDoneProgressEnd())
            progress.tokens.pop(token, None)
