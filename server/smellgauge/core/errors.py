"""Errors that are reported to the user as a message, never as a traceback."""

from collections.abc import Collection
from pathlib import Path


class SmellgaugeError(Exception):
    """The command cannot complete. The message names the cause and the remedy."""


class UnmeasurableError(SmellgaugeError):
    """One source file cannot be measured. The run continues without it."""


class RefusalError(SmellgaugeError):
    """A refactoring could change behaviour, or would not help. The message is the reason."""


class UnknownNameError(SmellgaugeError):
    def __init__(self, message: str, name: str = "") -> None:
        super().__init__(message)
        self.name = name


class ConfigError(SmellgaugeError):
    """A settings, rule, baseline or verdicts file is invalid. `line` starts at 1."""

    def __init__(self, message: str, path: Path = Path(), line: int = 1) -> None:
        super().__init__(message)
        self.path = path
        self.line = line


class IndexNotReadyError(Exception):
    """A non-blocking analysis needs files that are not indexed yet."""


def format_unknown_name(category: str, name: str, valid: Collection[str]) -> str:
    """Return a message that `name` is not in `valid`, with the closest valid spelling."""
    from difflib import get_close_matches

    spellings = {spelling.lower(): spelling for spelling in valid}
    closest = get_close_matches(name.lower(), spellings, n=1, cutoff=0.5)
    hint = (
        f"did you mean `{spellings[closest[0]]}`?" if closest else f"use one of: {', '.join(valid)}"
    )
    return f"unknown {category} `{name}`; {hint}"


def require_known(error_context: str, category: str, name: str, valid: Collection[str]) -> None:
    if name not in valid:
        message = f"{error_context}: {format_unknown_name(category, name, valid)}"
        raise UnknownNameError(message, name)
