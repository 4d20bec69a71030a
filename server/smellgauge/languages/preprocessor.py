"""Resolves conditional compilation in C, C++ and C# without macro values. All branches of an #if
are kept if each is self-contained; otherwise only the first is. `#if 0` is dropped unless it
contains complete definitions. Lines and columns are preserved.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from smellgauge.core.errors import UnmeasurableError
from smellgauge.languages.syntax import Span

MAX_CONDITIONAL_DEPTH = 100
_BLANKS = bytes(10 if byte == 10 else 32 for byte in range(256))
_DIRECTIVE = re.compile(rb"\n[ \t\f]*+#[ \t]*+(\w*+)((?:[^\n\\]++|\\\n?+)*+)")
_CONTINUES_A_STATEMENT = re.compile(rb"else\b|catch\b|\{")
_FALSE_CONDITIONS = (b"0", b"false", b"(0)")
_BRACKET = re.compile(rb"[{}()]")


class MaskedSource:
    """The text to be parsed, and a copy of it without comments and the contents of strings.

    Both start with a line end that is not part of the file, so every line follows one.
    """

    def __init__(self, text: bytes, comments_and_strings: re.Pattern[bytes]) -> None:
        self.text = bytearray(b"\n" + text)
        self.code = bytearray(comments_and_strings.sub(_mask_match, bytes(self.text)))
        self._insertions: list[tuple[int, bytes]] = []

    def clear_span(self, start: int, end: int) -> None:
        self.text[start:end] = self.code[start:end] = self.text[start:end].translate(_BLANKS)

    def insert_text(self, position: int, addition: bytes) -> None:
        self._insertions.append((position, addition))

    def build_text(self) -> bytes:
        cuts = [(1, b""), *sorted(self._insertions), (len(self.text), b"")]
        return b"".join(added + self.text[start:end] for (start, added), (end, _) in pairwise(cuts))


def resolve_directives(source: MaskedSource) -> None:
    groups: list[list[re.Match[bytes]]] = []
    for directive in list(_DIRECTIVE.finditer(bytes(source.code))):
        source.clear_span(*directive.span())
        if directive[1].startswith(b"if"):
            groups.append([directive])
            if len(groups) > MAX_CONDITIONAL_DEPTH:
                raise UnmeasurableError(f"#if nested over {MAX_CONDITIONAL_DEPTH} levels deep")
        elif groups and directive[1].startswith(b"el"):
            groups[-1].append(directive)
        elif groups and directive[1] == b"endif":
            for branch in list(_find_dropped_branches(source, [*groups.pop(), directive])):
                source.clear_span(*branch)


def _mask_match(match: re.Match[bytes]) -> bytes:
    """Mask newlines too: a directive continues after a multi-line comment."""
    found = match[0]
    return (b" " if found.startswith(b"/") else b'"') * len(found)


def _find_dropped_branches(
    source: MaskedSource, directives: list[re.Match[bytes]]
) -> Iterator[Span]:
    live: list[Span] = []
    for opening, closing in pairwise(directives):
        span = opening.end(), closing.start()
        if opening[2].strip() in _FALSE_CONDITIONS and not _contains_definitions(
            source.code[slice(*span)]
        ):
            yield span
        else:
            live.append(span)
    if len(live) < 2:
        return
    branches = {span: code for span in live if (code := bytes(source.code[slice(*span)]).strip())}
    if not all(map(_is_self_contained, branches.values())):
        yield from list(branches)[1:]


def _contains_definitions(code: bytearray) -> bool:
    return b"\n}" in code and _is_balanced(bytes(code))


def _is_self_contained(code: bytes) -> bool:
    ends_well = code.endswith((b";", b"}", b":", b",", b"]")) or b"}" in code or b";" in code
    return ends_well and _is_balanced(code) and not _CONTINUES_A_STATEMENT.match(code)


def _is_balanced(code: bytes) -> bool:
    depth = 0
    for bracket in _BRACKET.findall(code):
        depth += 1 if bracket in b"{(" else -1
        if depth < 0:
            return False
    return depth == 0
