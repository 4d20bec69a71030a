"""An editor for tests: pytest-lsp's client, talking to the real server process."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from lsprotocol import types
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from support import SMELLGAUGE

Published = types.PublishDiagnosticsParams
TIMEOUT_SECONDS = 20


class Editor:
    def __init__(self) -> None:
        self.client = LanguageClient()
        self.published: dict[str, asyncio.Queue[Published]] = defaultdict(asyncio.Queue)
        self.registrations: list[types.Registration] = []
        self.versions: dict[str, int] = defaultdict(int)
        self.statuses: list[dict[str, object]] = []
        self.edits: list[types.WorkspaceEdit] = []
        self.code_lens_refreshed = asyncio.Event()
        features = {
            "smellgauge/projectChanged": lambda _: None,
            types.WORKSPACE_CODE_LENS_REFRESH: lambda _: self.code_lens_refreshed.set(),
            "smellgauge/status": lambda p: self.statuses.append(p._asdict()),
            types.WORKSPACE_APPLY_EDIT: lambda p: (
                self.edits.append(p.edit) or types.ApplyWorkspaceEditResult(applied=True)
            ),
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda p: self.published[p.uri].put_nowait(p),
            types.CLIENT_REGISTER_CAPABILITY: lambda p: self.registrations.extend(p.registrations),
        }
        register_lsp_features(self.client, DEFAULT_CLIENT_FEATURES | features)

    def open_document(
        self, target: Path | str, text: str | None = None, language: str = "python"
    ) -> str:
        uri = target if isinstance(target, str) else target.as_uri()
        content = target.read_bytes().decode() if text is None else text
        item = types.TextDocumentItem(uri, language, self.versions[uri], content)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return uri

    def change_text(self, uri: str, text: str) -> None:
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def save_document(self, path: Path, text: str | None = None) -> None:
        if text is not None:
            self.change_text(path.as_uri(), text)
            path.write_bytes(text.encode())
        document = types.TextDocumentIdentifier(path.as_uri())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(document))

    def close_document(self, uri: str) -> None:
        document = types.TextDocumentIdentifier(uri)
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(document))

    def report_change(self, path: Path) -> None:
        event = types.FileEvent(path.as_uri(), types.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))

    async def execute_command(self, command: str, *arguments: object) -> object:
        params = types.ExecuteCommandParams(command, arguments=list(arguments))
        return await self.client.workspace_execute_command_async(params)

    async def list_action_titles(self, uri: str) -> list[str]:
        """The titles of the code actions on the first line."""
        start, document = types.Position(0, 0), types.TextDocumentIdentifier(uri)
        context = types.CodeActionContext([])
        params = types.CodeActionParams(document, types.Range(start, start), context)
        return [a.title for a in await self.client.text_document_code_action_async(params) or ()]

    async def request_hover(self, uri: str, line: int, character: int) -> str | None:
        params = types.HoverParams(
            types.TextDocumentIdentifier(uri), types.Position(line, character)
        )
        hover = await self.client.text_document_hover_async(params)
        return hover and hover.contents.value

    async def wait_for_diagnostics(
        self, uri: str, predicate: Callable[[Published], bool] = bool
    ) -> Published:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            while not predicate(published := await self.published[uri].get()):
                pass
        return published

    async def wait_for_codes(self, uri: str) -> list[str]:
        """The codes in the next diagnostics for the document's current version."""
        published = await self.wait_for_diagnostics(
            uri, lambda params: params.version == self.versions[uri]
        )
        return get_codes(published)

    async def wait_until_codes(self, uri: str, rules: list[str]) -> Published:
        return await self.wait_for_diagnostics(uri, lambda published: get_codes(published) == rules)

    @property
    def messages(self) -> list[str]:
        return [message.message for message in self.client.messages]


def get_codes(published: Published) -> list[str]:
    return [diagnostic.code for diagnostic in published.diagnostics]


@asynccontextmanager
async def start_editor(
    root: Path | None, profile: str = "neovim", **options: object
) -> AsyncIterator[Editor]:
    editor = Editor()
    await editor.client.start_io(SMELLGAUGE, "serve", "--stdio", cwd=root)
    parameters = types.InitializeParams(
        client_capabilities(profile),
        root_uri=root.as_uri() if root else None,
        initialization_options=options or None,
    )
    editor.initialized = await editor.client.initialize_session(parameters)
    try:
        yield editor
    finally:
        await asyncio.wait_for(editor.client.shutdown_session(), TIMEOUT_SECONDS)
        await editor.client.stop()
