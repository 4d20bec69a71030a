"""Guards the Python grammar against input that causes a crash or quadratic parse time."""

import re

from smellgauge.core.errors import UnmeasurableError

MAX_INDENTATION_WIDTHS = 300  # the scanner overflows its buffer at about 511 levels
STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'(?:[^'\\\n]++|\\.)*+'?"
)

_INDENTATION = re.compile(rb"\n[ \t\f]+")
_LONG_COMMENT_RUN = re.compile(rb"\n[ \t]*+#[^\n]*+(?:\s++#[^\n]*+){100}")
_STRING_OR_COMMENT_RUN = re.compile(
    STRING.encode() + rb"|(?:#[^\n]*+\s*+){1,20}+(?P<rest>(?:#[^\n]*+\s*+)*+)", re.DOTALL
)
_PLAIN_COMMENT = re.compile(rb"^[ \t]*#(?![^\n]*(?i:smellgauge))[^\n]*", re.MULTILINE)


def prepare_source(source: bytes) -> bytes:
    if b" " * MAX_INDENTATION_WIDTHS in source or b"\t" in source or b"\f" in source:
        widths = {len(indent.expandtabs()) for indent in set(_INDENTATION.findall(source))}
        if len(widths) > MAX_INDENTATION_WIDTHS:
            raise UnmeasurableError(f"indented to over {MAX_INDENTATION_WIDTHS} different depths")
    if source.count(b"#") > 100 and _LONG_COMMENT_RUN.search(source):
        return _STRING_OR_COMMENT_RUN.sub(_shorten_comment_run, source)
    return source


def _shorten_comment_run(match: re.Match[bytes]) -> bytes:
    """Blank all but the first comments of a run. Suppressions stay."""
    rest = match["rest"]
    return match[0][: -len(rest)] + _PLAIN_COMMENT.sub(b"", rest) if rest else match[0]
