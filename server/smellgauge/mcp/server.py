"""Registers the tools with the SDK, runs them one at a time, and bounds their replies."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from threading import Lock

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from msgspec import json, to_builtins

from smellgauge import __version__
from smellgauge.core.errors import SmellgaugeError
from smellgauge.mcp.tools import Tools
from smellgauge.reporters.json import JsonObject
from smellgauge.system.workers import WorkerPool

MAX_REPLY_BYTES = 40_000
_MAX_TEXT_LENGTH = 20_000
_INSTRUCTIONS = """\
smellgauge reports code smells: functions, classes and files that are hard to change. After editing
code, call review_change, and fix what it reports by following each finding's advice. For a long or
complex Python function, propose_extraction returns a verified patch. No tool modifies a file."""


def create_server(workspace: Path, pool: WorkerPool) -> MCPServer:
    server = MCPServer("smellgauge", instructions=_INSTRUCTIONS, version=__version__)
    tools, lock = Tools(workspace, pool), Lock()
    annotations = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    register = server.tool(annotations=annotations)
    register(_wrap_tool(tools.check_files, lock))
    register(_wrap_tool(tools.check_text, lock))
    register(_wrap_tool(tools.review_change, lock))
    register(_wrap_tool(tools.explain_finding, lock))
    register(_wrap_tool(tools.rank_hotspots, lock))
    register(_wrap_tool(tools.propose_extraction, lock))
    return server


def limit_reply(reply: JsonObject) -> JsonObject:
    """Shorten the largest lists until the reply fits. `omitted` counts what each one lost."""
    reply, omitted = _limit_texts(to_builtins(reply)), dict[str, int]()
    lists = {key: value for key, value in reply.items() if isinstance(value, list)}
    sizes = {key: [len(json.encode(item)) + 1 for item in items] for key, items in lists.items()}
    totals = {key: sum(item_sizes) for key, item_sizes in sizes.items()}
    excess = len(json.encode(reply)) - MAX_REPLY_BYTES
    while excess > 0 and any(totals.values()):
        key = max(totals, key=totals.__getitem__)
        lists[key].pop()
        totals[key] -= (size := sizes[key].pop())
        omitted[key], excess = omitted.get(key, 0) + 1, excess - size
    return reply | ({"omitted": omitted} if omitted else {})


def _limit_texts(reply: JsonObject) -> JsonObject:
    """A shortened patch would be wrong, so an overlong text is dropped whole."""
    return {
        key: f"(omitted: {len(value):,} characters)"
        if isinstance(value, str) and len(value) > _MAX_TEXT_LENGTH
        else value
        for key, value in reply.items()
    }


def _wrap_tool[**P](tool: Callable[P, JsonObject], lock: Lock) -> Callable[P, JsonObject]:
    @wraps(tool)
    def run_tool(*args: P.args, **kwargs: P.kwargs) -> JsonObject:
        with lock:
            try:
                return limit_reply(tool(*args, **kwargs))
            except (SmellgaugeError, OSError) as error:
                raise ToolError(str(error)) from error

    return run_tool
