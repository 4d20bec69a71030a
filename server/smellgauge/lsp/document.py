"""An immutable copy of a document, and the only conversion of columns to LSP positions."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from smellgauge.core.locations import TextEdit
from smellgauge.languages import detect_language, find_language_by_editor_id
from smellgauge.system.files import normalize_text
from smellgauge.workspace.root import PYPROJECT, SETTINGS_FILE

SOURCE = "smellgauge"  # of every diagnostic
# For each position encoding: its codec, and the bytes in a code unit.
_CODE_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True, eq=False)
class Document:
    """Lines and columns that its methods take start at 1, and count code points."""

    uri: str  # exactly as the client sent it
    language_id: str
    version: int
    text: str
    encoding: str  # of positions

    @cached_property
    def path(self) -> Path | None:
        return convert_uri_to_path(self.uri)

    @property
    def language(self) -> str | None:
        """The file's extension decides, as in `check`. Without one, the editor's language does."""
        if self.path and self.path.suffix:
            return detect_language(self.path.name)
        return find_language_by_editor_id(self.language_id)

    @property
    def is_settings_file(self) -> bool:
        return self.uri.endswith((f"/{SETTINGS_FILE}", f"/{PYPROJECT}"))

    @cached_property
    def encodable_text(self) -> str:
        """The text without the lone surrogates that an editor may hold."""
        return self.text.encode(errors="replace").decode()

    @cached_property
    def lines(self) -> list[str]:
        """Split at LF, CRLF and CR only, as the protocol does and `str.splitlines` does not."""
        return normalize_text(self.text).split("\n")

    def get_range(self, line: int, column: int, end_column: int) -> types.Range:
        return types.Range(self.get_position(line, column), self.get_position(line, end_column))

    def get_line_range(self, line: int, end_line: int) -> types.Range:
        """Span from the first non-blank character of `line` to the end of `end_line`."""
        first, last = (self.lines[min(number, len(self.lines)) - 1] for number in (line, end_line))
        start = self.get_position(line, len(first) - len(first.lstrip()) + 1)
        return types.Range(start, self.get_position(end_line, len(last) + 1))

    def get_position(self, line: int, column: int) -> types.Position:
        line = min(line, len(self.lines))
        byte_order_mark = "\ufeff" if line == 1 and self.text.startswith("\ufeff") else ""
        codec, unit_size = _CODE_UNITS[self.encoding]
        prefix = byte_order_mark + self.lines[line - 1][: column - 1]
        return types.Position(line - 1, len(prefix.encode(codec, "surrogatepass")) // unit_size)

    def split_line(self, position: types.Position) -> tuple[str, str]:
        """Return the text of the line at `position`, before and after it."""
        line = self.lines[min(position.line, len(self.lines) - 1)]
        codec, unit_size = _CODE_UNITS[self.encoding]
        prefix = line.encode(codec, "replace")[: position.character * unit_size]
        length = len(prefix.decode(codec, "ignore"))
        return line[:length], line[length:]

    def convert_edit(self, edit: TextEdit) -> types.TextEdit:
        text = edit.text.replace("\n", "\r\n") if "\r\n" in self.text else edit.text
        start, end = self.get_position(*edit.start), self.get_position(*edit.end)
        return types.TextEdit(types.Range(start, end), text)


def convert_uri_to_path(uri: str) -> Path | None:
    """Return None for an untitled document, and for a path that this system cannot have."""
    name = to_fs_path(uri)
    is_valid = name and "\0" not in name and Path(name).is_absolute()
    return Path(os.path.realpath(name)) if name and is_valid else None
