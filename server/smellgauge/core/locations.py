"""Positions in source files. Lines and columns start at 1, and columns count code points."""

from typing import NamedTuple

from msgspec import Struct


class Location(Struct, frozen=True, order=True):
    """The name spans `column` to `end_column` on `line`; the entity ends on `end_line`."""

    path: str  # absolute
    line: int
    column: int
    end_column: int
    end_line: int


class RelatedLocation(NamedTuple):
    """Lines that explain a finding."""

    line: int
    end_line: int
    message: str
    path: str = ""  # absolute; empty for the file of the finding


class TextEdit(Struct, frozen=True):
    """Replaces the text from `start` up to `end`, each a line and a column. Lines end in LF."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str
