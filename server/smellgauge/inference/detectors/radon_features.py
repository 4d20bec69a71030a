"""The raw and Halstead metrics on which the Python ensemble was published."""

import ast
import re
import warnings
from collections.abc import Iterator

from smellgauge.languages.python.preparation import STRING

NAMES = """loc lloc sloc comments single_comments multi blank h1 h2 N1 N2 vocabulary length
    calculated_length volume difficulty effort time bugs"""
# The features that comments, docstrings and blank lines cannot change, each with its phrase.
CODE_FEATURES = {
    "sloc": "{} source lines",
    "h1": "{} distinct operators",
    "h2": "{} distinct operands",
    "N1": "{} operators",
    "N2": "{} operands",
    "vocabulary": "Halstead vocabulary {}",
    "length": "Halstead length {}",
    "calculated_length": "estimated Halstead length {}",
    "volume": "Halstead volume {}",
    "difficulty": "Halstead difficulty {}",
    "effort": "Halstead effort {}",
}
_STRING_OR_COMMENT = re.compile(f"{STRING}|#[^\\n]*+", re.DOTALL)
_LONE_STRING = re.compile(r'\w{0,2}"\0*')
_ONE_TOKEN = re.compile(r'\w*"|\d[\w.]*|\w+|\.\.\.|\S')


def compute_radon_features(code: str) -> dict[str, float] | None:
    """Of one definition, however far it is indented. None if this Python cannot parse it."""
    from radon.metrics import h_visit_ast

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(f"if 1:\n{code}" if code[:1].isspace() else code)
            values = (*_count_raw_metrics(code), *h_visit_ast(tree).total)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None
    return dict(zip(NAMES.split(), values, strict=True))


def _count_raw_metrics(code: str) -> tuple[int, ...]:
    """In the order of NAMES. `radon.raw.analyze` is quadratic in the length of a statement."""
    lines = [line.strip() for line in code.splitlines()]
    masked = _STRING_OR_COMMENT.sub(_mask_token, "\n".join(lines))
    logical = single = multi = row = 0
    for statement in _split_statements(masked):
        spanned = lines[row : (row := row + 1 + statement.count("\0"))]
        logical += _count_logical_lines(statement.replace("#", "").replace("\0", ""))
        if statement == "#" or _LONE_STRING.fullmatch(statement):
            single += len(spanned) == 1
            multi += sum(map(bool, spanned)) if len(spanned) > 1 else 0
    blank, comments = lines.count(""), masked.count("#")
    return len(lines), logical, len(lines) - blank - single - multi, comments, single, multi, blank


def _mask_token(match: re.Match[str]) -> str:
    """A comment becomes `#`, and a string `"` with a null for each line end in it."""
    return "#" if match[0][0] == "#" else '"' + "\0" * match[0].count("\n")


def _split_statements(masked: str) -> Iterator[str]:
    """Each statement, comment line or blank line, with a null for each line end in it."""
    pending, depth = [], 0
    for line in masked.split("\n"):
        pending.append(line.removesuffix("\\"))
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        if depth <= 0 and not line.endswith("\\"):
            yield " \0".join(pending)
            pending = []


def _count_logical_lines(statement: str) -> int:
    """radon counts two where something follows the last colon; before a `;`, unless one token."""
    *closed, last = (part.strip() for part in statement.split(";"))
    count = bool(last) + bool(_get_text_after_colon(last))
    for part in closed:
        after = _get_text_after_colon(part)
        count += bool(part) + (after is not None and not _ONE_TOKEN.fullmatch(after))
    return count


def _get_text_after_colon(part: str) -> str | None:
    _, colon, after = part.replace(":=", "==").rpartition(":")
    return after.strip() if colon else None
