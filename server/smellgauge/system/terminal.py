"""Writes to a terminal or a pipe, and converts errors into exit codes."""

import os
import re
import sys
from collections.abc import Callable

from smellgauge.core.errors import SmellgaugeError

EXIT_CLEAN, EXIT_FINDINGS, EXIT_FAILED, EXIT_INTERRUPTED = 0, 1, 2, 130

# Control codes, line separators, direction overrides and lone surrogates.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_control_characters(text: str) -> str:
    """Return one line that neither a terminal nor a CI runner interprets as a command."""
    text = _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text).replace("##[", "##\\[")
    return f"./{text}" if text.lstrip().startswith("::") else text


def create_colorizer() -> Callable[[str, str], str]:
    """Return a function that applies an SGR code, if stdout, NO_COLOR and FORCE_COLOR allow."""
    is_enabled = os.environ.get("FORCE_COLOR") or (
        sys.stdout.isatty() and os.getenv("TERM") != "dumb"
    )
    if is_enabled and not os.environ.get("NO_COLOR"):
        return lambda code, text: f"\x1b[{code}m{text}\x1b[0m"
    return lambda _code, text: text


def write_stdout(results: str | bytes) -> None:
    """Write bytes unchanged. In text, escape what the encoding of stdout cannot represent."""
    if isinstance(results, str):
        results = results.encode(sys.stdout.encoding, "backslashreplace")
    try:
        sys.stdout.buffer.write(results)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has exited, as in `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def print_stderr(line: str) -> None:
    print(escape_control_characters(line), file=sys.stderr, flush=True)


def run_with_error_handling(program: str, command: Callable[[], int]) -> int:
    try:
        return command()
    except (SmellgaugeError, OSError) as error:
        print_stderr(f"{program}: error: {error}")
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except Exception:  # Python's own exit code for this would read as "findings"
        import traceback

        traceback.print_exc()
        print_stderr(f"{program}: error: this is a bug in smellgauge; please report it")
    return EXIT_FAILED
