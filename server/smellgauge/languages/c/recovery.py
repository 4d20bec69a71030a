"""Classifies and isolates syntax errors in C and C++."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser

from smellgauge.languages.c.macros import mask_source
from smellgauge.languages.c.patterns import MACRO
from smellgauge.languages.syntax import Span

_MACRO_USE = re.compile(rb"(?:\s*+(?:\w++\s*+\([^{};?&|]*\)|%b))++" % MACRO.encode())
_PART_OF_A_TYPE = re.compile(rb"(?:[\s*&,:<>\[\]]*+\w*+){1,4}")
_NO_FLOW = re.compile(rb"[\w\s*,.:<>()\[\]=+-]*+")
_KEYWORD = re.compile(rb"\b(?:if|else|for|while|do|case|catch|return)\b")
# Node kinds in which an error changes no function metric.
_LISTS = {"argument_list", "parameter_list", "field_declaration_list", "enumerator_list"}
_BRACE = re.compile(rb"[{}]")
_SIGNATURE_END = re.compile(rb"\)[\w\s]*+\Z")
_LOOKBEHIND_BYTES = 200


def is_ignorable_error(error: Node) -> bool:
    """Return True for a macro with a type argument, used as an attribute, or without a `;`."""
    code, ancestor = error.text or b"", error.parent
    if error.is_missing and error.type == ";" and ancestor:
        code = ancestor.text or b""
    if _KEYWORD.search(code):
        return False
    if _MACRO_USE.fullmatch(code) or (error.is_error and _PART_OF_A_TYPE.fullmatch(code)):
        return True
    while ancestor and ancestor.type not in _LISTS and ancestor.type != "compound_statement":
        ancestor = ancestor.parent
    is_listed = ancestor is not None and ancestor.type in _LISTS
    return is_listed and error.type not in "})" and bool(_NO_FLOW.fullmatch(code))


def isolate_errors(source: bytes, errors: list[Span], parser: Parser) -> tuple[bytes, list[Span]]:
    """Blank each invalid function body whose braces `errors` cross, and return its span."""
    masks, emptied = mask_source(source), []
    for start, end in _find_function_bodies(bytes(masks.code)):
        crossed = any(first < start - 1 < last or first < end - 1 <= last for first, last in errors)
        if crossed and _is_broken(masks.text[start:end], parser):
            masks.clear_span(start + 1, end - 1)
            emptied.append((start - 1, end - 1))
    return masks.build_text(), emptied


def _is_broken(body: bytearray, parser: Parser) -> bool:
    alone = parser.parse(b"void f()" + body + b" int g;").root_node
    kinds = [child.type for child in alone.children]
    return kinds != ["function_definition", "declaration"] or "UNEXPECTED" in str(alone)


def _find_function_bodies(code: bytes) -> Iterator[Span]:
    """The outermost pairs of braces that follow a `)`."""
    depth = start = 0
    for brace in _BRACE.finditer(code):
        position = brace.start()
        if brace[0] == b"}":
            if depth == 1:
                yield start, position + 1
            depth = max(depth - 1, 0)
        elif depth:
            depth += 1
        elif _SIGNATURE_END.search(code, max(position - _LOOKBEHIND_BYTES, 0), position):
            depth, start = 1, position
