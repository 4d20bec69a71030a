"""Handles syntax errors in Python, where the grammar's own recovery ignores indentation."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from smellgauge.languages.python.preparation import STRING
from smellgauge.languages.syntax import Span

_STRING_OR_COMMENT = STRING.encode() + rb"|#[^\n]*+|\\\n"
_BRACKET_OR_NEWLINE = re.compile(
    _STRING_OR_COMMENT + rb"|(?P<open>[(\[{])|(?P<close>[)\]}])|\n(?P<indent>[ \t]*+)", re.DOTALL
)
_LINE_START = re.compile(
    _STRING_OR_COMMENT + rb"|\n(?P<indent>[ \t]*+)(?=[^\s#)\]}])"
    rb"(?P<keyword>(?=(?:async[ \t]++)?def[ \t]|class[ \t]))?",
    re.DOTALL,
)
_DEFINITIONS = ("function_definition", "class_definition")


def indent_continuation_lines(source: bytes) -> bytes:
    """Indent lines inside brackets at least as far as their statement, as the grammar requires.

    Return `source` unchanged if its brackets are unbalanced.
    """
    depth, statement_indent = 0, b""

    def replace_token(token: re.Match[bytes]) -> bytes:
        nonlocal depth, statement_indent
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "indent":
            if depth <= 0:
                statement_indent = token["indent"]
            elif not token["indent"].startswith(statement_indent):
                return b"\n" + statement_indent + token["indent"]
        return token[0]

    indented = _BRACKET_OR_NEWLINE.sub(replace_token, source)
    return source if depth else indented


def find_lost_spans(source: bytes, root: Node) -> Iterator[Span]:
    """Yield the definitions, delimited by indentation, that the tree lacks or ends too early."""
    for start, end in _find_definition_spans(source):
        keyword = root.descendant_for_byte_range(start, start + 1)
        definition = keyword.parent if keyword else None
        if definition is None or definition.type not in _DEFINITIONS:
            yield start, end
        elif definition.end_byte < end:
            is_function = definition.type == "function_definition"
            yield start if is_function else definition.end_byte, end


def _find_definition_spans(source: bytes) -> Iterator[Span]:
    """Yield spans from `def` or `class` to the first byte of the last line indented below it."""
    open_definitions: list[tuple[int, int]] = []  # indentation width, start offset
    last_line_start = 0
    for token in _LINE_START.finditer(b"\n" + source):
        if token["indent"] is None:
            continue
        width = len(token["indent"].expandtabs())
        while open_definitions and open_definitions[-1][0] >= width:
            yield open_definitions.pop()[1], last_line_start + 1
        last_line_start = token.end() - 1
        if token["keyword"] is not None:
            open_definitions.append((width, last_line_start))
    yield from ((start, last_line_start + 1) for _, start in open_definitions)
