"""Rewrites macro uses and K&R definitions so that the C and C++ grammars can parse them. Macros are
recognized by position and capitalization, since their definitions are unavailable.
"""

import re

from smellgauge.languages.c import patterns
from smellgauge.languages.c.declarators import KEYWORDS
from smellgauge.languages.preprocessor import MaskedSource, resolve_directives

_MAX_DECLARATION_BYTES = 2000  # bounds backward searches, to avoid quadratic time


def prepare_source(text: bytes, *, is_cpp: bool) -> bytes:
    source = mask_source(text)
    resolve_directives(source)
    _unwrap_parameters(source)
    _drop_attributes(source, is_cpp=is_cpp)
    _remove_leading_macros(source)
    if not is_cpp:
        _rewrite_old_style_definitions(source)
    return source.build_text()


def mask_source(text: bytes) -> MaskedSource:
    return MaskedSource(text, patterns.COMMENTS_AND_STRINGS)


def _unwrap_parameters(source: MaskedSource) -> None:
    """`int f PARAMS((int a))`"""
    for found in list(patterns.TWO_OPENING.finditer(source.code)):
        start = found.start()
        macro = patterns.PROTOTYPE_MACRO.match(
            source.code, _find_line_start(source.code, start), start
        )
        both = patterns.DOUBLE_PARENTHESES.match(source.code, start) if macro else None
        if macro and both and len(source.code[macro.start() : macro.start(1)].split()) > 1:
            source.clear_span(macro.start(1), start + 1)
            source.clear_span(both.end() - 1, both.end())


def _drop_attributes(source: MaskedSource, *, is_cpp: bool) -> None:
    """`int WINAPI main()`, `class API Name {` and `void f() NOTHROW {`"""
    code = bytes(source.code)
    for found in patterns.INNER_ATTRIBUTE.finditer(code):
        if patterns.ONLY_A_TYPE.match(code, _find_line_start(code, found.start()), found.start()):
            source.clear_span(*found.span(1))
    for found in patterns.CLASS_ATTRIBUTES.finditer(code):
        source.clear_span(*found.span(1))
        source.clear_span(*found.span(2))
    for found in patterns.TRAILING_ATTRIBUTE.finditer(code):
        if _is_parameter_list_end(code, found.start()):
            source.clear_span(*found.span(1))
    for found in patterns.EMPTY_BODY.finditer(code) if is_cpp else ():
        if _is_parameter_list_end(code, found.start()):  # or it would read as a variable's value
            source.clear_span(found.end() - 1, found.end())


def _is_parameter_list_end(code: bytes, end: int) -> bool:
    """Whether a `)` follows the parameters of a named function, and is no cast or condition."""
    search_start = max(end - _MAX_DECLARATION_BYTES, 0)
    start = code.rfind(b"(", search_start, end)
    for _ in range(20):
        if start < 0 or code.count(b"(", start, end) > code.count(b")", start, end):
            break
        start = code.rfind(b"(", search_start, start)
    name = patterns.CALLED_NAME.search(code, max(start - 80, 0), start)
    return name is not None and name[1].decode() not in KEYWORDS and not name[1].isupper()


def _remove_leading_macros(source: MaskedSource) -> None:
    """A macro that starts a line is an attribute, a statement without its `;`, or ordinary."""
    code, statement_end = bytes(source.code), 0
    for line in patterns.LINE_WITH_MACRO.finditer(code):
        macro = patterns.USE.match(code, line.end()) if line.end() >= statement_end else None
        while macro and _is_attribute(code, macro):
            source.clear_span(*macro.span(1))
            macro = patterns.USE.match(code, macro.end())
        if macro and _is_statement(code, macro, statement_end):
            source.clear_span(*macro.span(1))
            statement_end = macro.end()


def _is_attribute(code: bytes, macro: re.Match[bytes]) -> bool:
    end = macro.end()
    return bool(patterns.DECLARATION.match(code, end)) and not patterns.NEXT_STATEMENT.match(
        code, end
    )


def _is_statement(code: bytes, macro: re.Match[bytes], statement_end: int) -> bool:
    """`statement_end` is the end offset of the previous macro statement."""
    start, end = macro.span()
    if not patterns.NEXT_STATEMENT.match(code, end):
        return False
    is_a_type = not macro[1].endswith(b")") and patterns.NAME_BEING_DECLARED.match(code, end)
    follows_one = (
        start - statement_end < _MAX_DECLARATION_BYTES and code[statement_end:start].isspace()
    )
    return not is_a_type and (follows_one or _get_previous_character(code, start) in b";{}):")


def _get_previous_character(code: bytes, end: int) -> bytes:
    """The last character before `end` that is code; `;` if none is near."""
    return code[max(end - _MAX_DECLARATION_BYTES, 0) : end].rstrip()[-1:] or b";"


def _find_line_start(code: bytes | bytearray, position: int) -> int:
    """Return the offset of the newline before `position`, or `position` if none is near."""
    found = code.rfind(b"\n", max(position - 200, 0), position)
    return position if found < 0 else found


def _rewrite_old_style_definitions(source: MaskedSource) -> None:
    """Give a type to functions without one, and drop K&R parameter declarations."""
    code = bytes(source.code)
    for found in patterns.UNTYPED_FUNCTION.finditer(code):
        if (
            found[2].decode() not in KEYWORDS
            and _get_previous_character(code, found.start()) in b";}"
        ):
            source.insert_text(found.start(1), b"_ ")
    if patterns.MAY_BE_OLD_STYLE.search(code):
        for found in patterns.OLD_STYLE_PARAMETERS.finditer(code):
            names = set(re.findall(rb"\w+", code[found.start() : found.start(1)]))
            declares = (
                names.intersection(re.findall(rb"\w+", declaration))
                for declaration in found[1].split(b";")[:-1]
            )
            line = _find_line_start(code, found.start()) + 1
            is_outermost = not code[line : line + 1].isspace()
            if all(declares) and is_outermost:
                source.clear_span(*found.span(1))
