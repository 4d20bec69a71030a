"""What a language returns for a region: enough to measure the extraction, and maybe its edit."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Protocol

from smellgauge.core.errors import RefusalError
from smellgauge.core.locations import TextEdit
from smellgauge.refactoring.flow import summarize_sequence
from smellgauge.refactoring.regions import Region
from smellgauge.refactoring.statements import Function

_LINE_END = re.compile(r"\r\n?|\n")


class Naming(NamedTuple):
    requested: str | None = None
    # The members of the classes that may share an instance with the function's class.
    get_members: Callable[[], frozenset[str]] = frozenset
    has_known_members: Callable[[], bool] = lambda: True  # False if that set may be incomplete


class Rewrite(NamedTuple):
    """A verified edit."""

    name: str
    edits: tuple[TextEdit, ...]
    text: str


class Draft(NamedTuple):
    inputs: list[str]
    outputs: list[str]
    remainder_source: str  # a file with only the old function, as it would become
    helper_source: str  # a file with only the new function
    create_rewrite: Callable[[], Rewrite] | None = None  # may raise RefusalError


class Extractor[Node](Protocol):
    """Extracts from one function."""

    @property
    def function(self) -> Function[Node]: ...

    @property
    def lines(self) -> Sequence[str]:
        """Of the whole file."""

    @property
    def comment_prefixes(self) -> tuple[str, ...]:
        """Of a line that has only a comment."""

    @property
    def source(self) -> str:
        """A file with only this function."""

    def iter_drafts(self, region: Region[Node]) -> Iterator[Draft]:
        """Yield the alternatives, best first. Raise RefusalError if behaviour could change."""


def select_lines[Node](extractor: Extractor[Node], line: int, end_line: int) -> Region[Node]:
    """Return the statements from `line` to `end_line`. Refuse if those lines have other code."""
    function, lines = extractor.function, extractor.lines
    for block in sorted(function.blocks, key=lambda block: block[0].indexes.start):
        if inside := [s for s in block if line <= s.span.line and s.span.end_line <= end_line]:
            first, last = inside[0].span, inside[-1].span
            margins = (*lines[line - 1 : first.line - 1], *lines[last.end_line : end_line])
            texts = filter(None, map(str.strip, margins))
            is_bare = all(text.startswith(extractor.comment_prefixes) for text in texts)
            if is_bare and first.starts_line and last.ends_line:
                return Region(function, inside, summarize_sequence(inside), line, end_line)
    raise RefusalError(f"lines {line}-{end_line} are not whole statements of one block")


def apply_line_edits(text: str, edits: Sequence[TextEdit]) -> str:
    """Apply `edits`, which are in order. Inserted lines end like the line that they start on."""
    line_ends = [*_LINE_END.finditer(text)]
    offsets = [int(text.startswith("\ufeff")), *(match.end() for match in line_ends)]
    for edit in reversed(edits):
        start, end = (offsets[line - 1] + column - 1 for line, column in (edit.start, edit.end))
        line_end = line_ends[min(edit.start[0], len(line_ends)) - 1][0] if line_ends else "\n"
        text = text[:start] + edit.text.replace("\n", line_end) + text[end:]
    return text
