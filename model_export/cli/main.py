"""Runs a command of `python -m model_export`."""

import os
import shlex
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib.util import find_spec

from model_export.cli.arguments import parse_arguments
from smellgauge.core.errors import SmellgaugeError
from smellgauge.system.files import get_cache_directory
from smellgauge.system.terminal import EXIT_CLEAN, run_with_error_handling

_TRAINING_LIBRARIES = "torch onnx onnxscript scipy sklearn imblearn matplotlib python_calamine"


def main(argv: Sequence[str]) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # work is spread over processes instead
    # By default torch creates this directory in the temporary directory, and never deletes it.
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(get_cache_directory() / "torch"))
    arguments = parse_arguments(argv)
    return run_with_error_handling("model_export", lambda: _run_command(arguments))


def _run_command(arguments: Namespace) -> int:
    if missing := [name for name in _TRAINING_LIBRARIES.split() if find_spec(name) is None]:
        raise SmellgaugeError(
            f"training needs {missing[0]}; install smellgauge with its [train] extra. In a "
            "checkout of smellgauge, run `uv sync --extra train` or `pip install '.[train]'`; "
            f"elsewhere, `uv pip install --python {shlex.quote(sys.executable)} 'SOURCE[train]'`, "
            "where SOURCE is its wheel or checkout"
        )
    from model_export.cli.commands import CommandRunner

    CommandRunner(arguments).run_command()
    return EXIT_CLEAN
