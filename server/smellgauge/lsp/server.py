"""Registers the handler of each LSP message."""

from collections.abc import Callable
from functools import partial

from lsprotocol import types

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.core.errors import SmellgaugeError
from smellgauge.lsp import code_actions, code_lens, commands, hover
from smellgauge.lsp.client import Client
from smellgauge.lsp.session import Session
from smellgauge.lsp.transport import Server
from smellgauge.lsp.watching import may_affect_findings
from smellgauge.system.workers import WorkerPool

CHECK_WORKSPACE, CLEAR_WORKSPACE = "smellgauge.checkWorkspace", "smellgauge.clearWorkspace"
LIST_HOTSPOTS = "smellgauge.listHotspots"


def create_server(parser_pool: WorkerPool) -> tuple[Server, Session]:
    server = Server()
    session = Session(Client(server), parser_pool)
    _register_lifecycle(server, session)
    _register_document_sync(server, session)
    _register_requests(server, session)
    _register_commands(server, session)
    _register_workspace_commands(server, session)
    return server, session


def _register_lifecycle(server: Server, session: Session) -> None:
    client = session.client

    async def reload_preferences(values: object) -> None:
        had_code_lens = client.preferences.code_lens
        client.update_preferences(values)
        await client.request_preferences()
        if client.preferences.code_lens != had_code_lens:
            await client.refresh_code_lenses()

    @server.feature(types.INITIALIZE)
    def on_initialize(params: types.InitializeParams) -> None:
        client.update_preferences(params.initialization_options)

    @server.feature(types.INITIALIZED)
    def on_initialized(_: types.InitializedParams) -> None:
        server.exit_with_editor()
        client.send_status()
        session.scheduler.start_task(client.watch_files())
        session.scheduler.start_task(reload_preferences(None))
        session.validate_workspace()

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def on_configuration_change(params: types.DidChangeConfigurationParams) -> None:
        session.scheduler.start_task(reload_preferences(params.settings))
        session.handle_disk_change()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def on_watched_files_change(params: types.DidChangeWatchedFilesParams) -> None:
        if any(map(may_affect_findings, params.changes)):
            session.handle_disk_change()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def on_workspace_folders_change(_: types.DidChangeWorkspaceFoldersParams) -> None:
        session.handle_disk_change()


def _register_document_sync(server: Server, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def on_open(params: types.DidOpenTextDocumentParams) -> None:
        session.open_document(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def on_change(params: types.DidChangeTextDocumentParams) -> None:
        uri, version = params.text_document.uri, params.text_document.version
        session.change_document(uri, version, server.workspace.get_text_document(uri).source)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def on_save(params: types.DidSaveTextDocumentParams) -> None:
        session.save_document(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def on_close(params: types.DidCloseTextDocumentParams) -> None:
        session.close_document(params.text_document.uri)


def _register_requests(server: Server, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        query = partial(hover.create_hover, session.analyzer, position=params.position)
        return await session.query_document(params.text_document.uri, query)

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def on_code_lens(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        if not session.client.preferences.code_lens:
            return []
        return await session.query_document(params.text_document.uri, code_lens.create_code_lenses)

    kinds = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorExtract]

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(kinds))
    async def on_code_action(params: types.CodeActionParams) -> list[types.CodeAction] | None:
        client = session.client
        request = code_actions.ActionRequest(
            params.range,
            params.context.only,
            client.supports_disabled_actions,
            client.preferences.editor_commands,
        )
        query = partial(code_actions.create_code_actions, request=request)
        return await session.query_document(params.text_document.uri, query)


def _register_commands(server: Server, session: Session) -> None:
    async def run_action[Result](
        uri: str, action: Callable[[CheckedFile], Result]
    ) -> Result | None:
        try:
            return await session.query_document(
                uri, lambda a: action(a.checked) if a.checked else None
            )
        except (SmellgaugeError, OSError, UnicodeError) as error:
            session.client.show_message(str(error))
            return None

    @server.command(code_actions.SWITCH_OFF)
    async def disable_rule(uri: str, rule: str) -> None:
        documents = session.get_open_documents()
        if edit := await run_action(uri, lambda file: commands.disable_rule(file, rule, documents)):
            await session.client.apply_edit(edit)
        session.handle_disk_change()

    @server.command(code_actions.EXPLAIN)
    async def explain_rule(uri: str, rule: str) -> str | None:
        """Return the Markdown to an editor that renders it itself."""
        if session.client.preferences.editor_commands:
            return await run_action(uri, partial(commands.render_rule_page, rule_id=rule))
        if page := await run_action(uri, partial(commands.write_rule_page, rule_id=rule)):
            await session.client.show_document(page)
        return None

    def register_verdict_command(
        command: str, action: Callable[[CheckedFile, commands.FindingKey], None]
    ) -> None:
        @server.command(command)
        async def update_verdicts(uri: str, rule: str, name: str, line: int) -> None:
            await run_action(uri, lambda file: action(file, commands.FindingKey(rule, name, line)))
            session.handle_disk_change()

    register_verdict_command(code_actions.AGREE, partial(commands.record_verdict, is_smell=True))
    register_verdict_command(
        code_actions.DISAGREE, partial(commands.record_verdict, is_smell=False)
    )
    register_verdict_command(code_actions.UNDO_DISMISSAL, commands.undo_dismissal)

    @server.command(code_actions.SELECT_RANGE)
    async def select_range(uri: str, selection: types.Range) -> None:
        await session.client.select_range(uri, selection)


def _register_workspace_commands(server: Server, session: Session) -> None:
    @server.command(LIST_HOTSPOTS)
    async def list_hotspots() -> dict[str, object]:
        return await session.list_hotspots()

    @server.command(CHECK_WORKSPACE)
    async def check_workspace() -> int:
        return await session.workspace_diagnostics.set_enabled(is_enabled=True)

    @server.command(CLEAR_WORKSPACE)
    async def clear_workspace() -> None:
        await session.workspace_diagnostics.set_enabled(is_enabled=False)
