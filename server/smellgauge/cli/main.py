"""Parses the arguments, runs a command and returns its exit code."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from smellgauge.cli.arguments import build_parser, read_options
from smellgauge.system.terminal import run_with_error_handling


def run_console_script() -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads would use CPU at import
    if sys.argv[1:2] not in (["serve"], ["mcp"]):
        gc.disable()  # a run creates too few reference cycles to justify collecting them
    code = run_program(sys.argv[1:])
    sys.stderr.flush()
    os._exit(code)  # output is flushed; freeing every object would only take time


def run_program(argv: Sequence[str]) -> int:
    arguments = build_parser().parse_args(argv)
    return run_with_error_handling("smellgauge", lambda: _run_command(arguments))


def _run_command(arguments: Namespace) -> int:
    if arguments.command == "serve":
        from smellgauge.lsp.launch import serve_stdio

        return serve_stdio()
    if arguments.command == "mcp":
        from smellgauge.mcp.launch import serve_workspace

        return serve_workspace(arguments.directory)
    from smellgauge.analysis.analyzer import Analyzer
    from smellgauge.analysis.measurer import Measurer
    from smellgauge.cli.commands import COMMANDS
    from smellgauge.system.cpus import count_available_cpus
    from smellgauge.system.disk_cache import DiskCache

    with nullcontext() if arguments.no_cache else DiskCache() as cache:
        measurer = Measurer(arguments.jobs or count_available_cpus(), cache)
        return COMMANDS[arguments.command](Analyzer(read_options(arguments), measurer), arguments)
