"""Starts the server on standard input and output."""

import logging
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.runner import import_onnxruntime
from smellgauge.system.files import get_cache_directory
from smellgauge.system.workers import WorkerPool, raise_gc_threshold


def serve_stdio() -> int:
    input_stream, output_stream = _detach_standard_streams()
    logging.basicConfig(level=logging.WARNING, format="smellgauge: %(message)s")
    raise_gc_threshold()
    sys.setswitchinterval(0.001)  # so that indexing never keeps a save waiting for the GIL
    # No worker can be spawned from a deleted directory, and the workspace may be deleted.
    os.environ["SMELLGAUGE_CACHE_DIR"] = str(get_cache_directory().absolute())
    os.chdir(Path(sys.executable).anchor)
    with WorkerPool(1, start_method="spawn") as parser_pool:
        parser_pool.start(_load_parser)  # while pygls, which is slow to import, loads here
        preload_native_libraries(sys.platform)
        from smellgauge.lsp.server import create_server

        server, session = create_server(parser_pool)
        try:
            server.start_io(input_stream, output_stream)
        finally:
            session.stop_workers()
    return server.exit_code


def preload_native_libraries(platform: str) -> None:
    """On Windows, importing numpy hangs while another thread is blocked reading stdin."""
    if platform == "win32":
        with suppress(SmellgaugeError):  # the first analysis reports it
            import_onnxruntime()  # and with it numpy


def _detach_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Reserve both for the protocol: `print` goes to stderr, and child processes read nothing."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as null_device:
        os.dup2(null_device.fileno(), 0)
    os.dup2(2, 1)
    return streams


def _load_parser() -> None:
    """Runs in the parser's process."""
    from smellgauge.metrics.measure import visit_edited_source

    visit_edited_source("", "python")
