"""Corrects pygls where it leaks memory, leaves a request unanswered or deviates from LSP.

pygls has no public equivalent of `_send_response` and `_request_futures`.
"""

import logging
import os
import threading
import time
from typing import Any, override

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol

from smellgauge import __version__

_PARENT_CHECK_SECONDS = 2
log = logging.getLogger(__name__)


class _Protocol(LanguageServerProtocol):
    is_shut_down = False

    @override
    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:  # a malformed request still gets its answer
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    @override
    def notify(self, method: str, params: Any | None = None) -> None:
        if not self.is_shut_down:  # tasks that are cancelled on exit would write to a closed pipe
            super().notify(method, params)

    @override
    def handle_message(self, message: Any) -> None:
        if self.is_shut_down and hasattr(message, "id") and hasattr(message, "method"):
            error = JsonRpcInvalidRequest("the server is shutting down").to_response_error()
            self._send_response(message.id, error=error)
        super().handle_message(message)
        self.is_shut_down |= getattr(message, "method", None) == types.SHUTDOWN
        for key in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[key]  # pygls keeps one for every notification


class Server(LanguageServer):
    protocol: _Protocol

    def __init__(self) -> None:
        # Incremental sync splits lines at form feeds too, which corrupts the text.
        sync = types.TextDocumentSyncKind.Full
        super().__init__("smellgauge", __version__, sync, protocol_cls=_Protocol)

    @property
    def exit_code(self) -> int:
        return 0 if self.protocol.is_shut_down else 1

    @override
    def report_server_error(self, error: Exception, source: object) -> None:
        """Only log it: pygls would open a pop-up, and one for every keystroke."""
        log.error("%s", error)

    def exit_with_editor(self) -> None:
        """An editor that is killed may leave stdin open in one of its child processes."""
        editor = self.process_id
        if editor and os.name == "posix" and _is_running(editor):  # else it is in another container
            threading.Thread(target=_exit_after, args=(editor,), daemon=True).start()


def _exit_after(process_id: int) -> None:
    while _is_running(process_id):
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(1)


def _is_running(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)
    except PermissionError:
        return True
    except OSError, OverflowError:
        return False
    return True
