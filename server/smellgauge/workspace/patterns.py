"""Path patterns with the syntax and semantics of .gitignore."""

import glob
import re
from collections.abc import Iterable
from typing import NamedTuple

_TRAILING_SPACES = re.compile(r"(?<!\\) +$")
_ESCAPED_CHARACTER = re.compile(r"\\(.)")


class _Pattern(NamedTuple):
    regex: re.Pattern[str]
    is_negated: bool
    is_directory_only: bool


class Patterns:
    """Paths are relative and joined by `/`. A directory ends in `/`."""

    def __init__(self, lines: Iterable[str]) -> None:
        """Raise ValueError for an invalid pattern."""
        patterns = (line for line in lines if line.strip() and not line.startswith("#"))
        self._patterns = [_compile_pattern(pattern) for pattern in patterns][::-1]

    def match_entry(self, path: str) -> bool | None:
        """Apply the last pattern that matches this entry itself. A `!` pattern gives False."""
        name, is_directory = path.removesuffix("/"), path.endswith("/")
        for regex, is_negated, is_directory_only in self._patterns:
            if (is_directory or not is_directory_only) and regex.match(name):
                return not is_negated
        return None

    def match_path(self, path: str) -> bool:
        """The entry decides, or else the innermost directory around it that a pattern matches."""
        entries = reversed(list_path_entries(path)) if self._patterns else ()
        results = map(self.match_entry, entries)
        return next((result for result in results if result is not None), False)


def list_path_entries(path: str) -> list[str]:
    """Return each directory from the root down, and then `path` itself."""
    directories = [path[: index + 1] for index, char in enumerate(path[:-1]) if char == "/"]
    return [*directories, path] if path else []


def _compile_pattern(line: str) -> _Pattern:
    text = _TRAILING_SPACES.sub("", line).removeprefix("!")
    body = text.removesuffix("/")
    if not text or _ESCAPED_CHARACTER.sub("", text).endswith("\\"):
        raise ValueError(f"`{line}` is not a valid pattern")
    anchored = body.removeprefix("/") if "/" in body else f"**/{body}"
    unescaped = _ESCAPED_CHARACTER.sub(
        lambda match: glob.escape(match[1]), anchored.replace("[^", "[!")
    )
    regex = glob.translate(unescaped, recursive=True, include_hidden=True, seps="/")
    return _Pattern(re.compile(regex), line.startswith("!"), text.endswith("/"))
