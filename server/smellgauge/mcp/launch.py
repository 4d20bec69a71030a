"""Starts the MCP server on standard input and output."""

import os
from importlib.util import find_spec

from smellgauge.core.errors import SmellgaugeError
from smellgauge.system.cpus import count_available_cpus
from smellgauge.system.terminal import EXIT_CLEAN
from smellgauge.system.workers import WorkerPool, raise_gc_threshold
from smellgauge.workspace.selection import resolve_path

_MAX_WORKERS = 4


def serve_workspace(directory: str) -> int:
    if find_spec("mcp") is None:
        raise SmellgaugeError(
            "the MCP server needs the `mcp` extra; install smellgauge[mcp], as docs/agents.md shows"
        )
    from smellgauge.mcp.server import create_server

    os.chdir(workspace := resolve_path(directory))  # replies give paths from here
    raise_gc_threshold()
    with WorkerPool(min(count_available_cpus(), _MAX_WORKERS), start_method="spawn") as pool:
        create_server(workspace, pool).run("stdio")
    return EXIT_CLEAN
