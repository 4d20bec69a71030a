"""Parses suppression directives in comments."""

import re
from collections.abc import Iterable, Iterator

from smellgauge.core.facts import Suppression

type Comment = tuple[int, str]  # first line number, text

# A formatter may wrap a directive onto the next comment line.
_LINE_WRAP = r"[ \t]*+\n[ \t]*+(?://+|\#+|\*(?!/)|--|%+|!)?+[ \t]*+"
_GAP = rf"(?:{_LINE_WRAP}|[ \t]*+)"
_KEYWORD = r"(?:i[gn]{1,3}o?r|disabl|suppress|(?:skip|off|noqa|nolint|allow|expect|exclude)\b)"
# Anything that was probably meant as a directive. A mention in backticks is documentation.
_CANDIDATE = re.compile(
    rf"""(?<![\w`])smellgauge
    (?: [ \t]*+:{_GAP}(?:{_KEYWORD}|[\w-]++\[)
      | [-_=]{_KEYWORD}
      | [ \t]++{_KEYWORD}[\w-]*+(?:[\[(]|[ \t]*+$) )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_DIRECTIVE = re.compile(
    rf"""smellgauge:{_GAP}ignore(?P<file>-file)?+
    (?: {_GAP}\[(?P<rules>(?:(?<=[,\[]){_LINE_WRAP}|[^\[\]\n]){{0,1000}}+)\]
      | (?!{_GAP}\[)(?=[ \t]*+(?:$|\*/|-->|\?>|\#|//|/\*)|[ \t]++(?:--(?:\s|$)|[%!])) )""",
    re.MULTILINE | re.VERBOSE,
)
_RULE_SEPARATOR = re.compile(rf"{_LINE_WRAP}|[,\s]")
_FILE_SCOPE = re.compile(r"smellgauge\W*[a-z]+?[-_ ]?file", re.IGNORECASE)
_MAX_QUOTED_LENGTH = 60


def may_contain_directive(source: bytes) -> bool:
    return b"smellgauge" in source.lower()


def parse_suppressions(comments: Iterable[Comment]) -> Iterator[Suppression]:
    """Yield each directive. A malformed one has an `error` and suppresses no rule."""
    for first_line, text in _join_adjacent_comments(comments):
        line, offset = first_line, 0
        for candidate in _CANDIDATE.finditer(text):
            line += text.count("\n", offset, candidate.start())
            offset = candidate.start()
            yield _parse_directive(text, offset, line)


def _join_adjacent_comments(comments: Iterable[Comment]) -> Iterator[Comment]:
    groups: list[tuple[int, list[str]]] = []
    next_line = None
    for line, text in comments:
        if line != next_line:
            groups.append((line, []))
        groups[-1][1].append(text.rstrip("\n"))
        next_line = line + groups[-1][1][-1].count("\n") + 1
    return ((line, "\n".join(texts)) for line, texts in groups)


def _parse_directive(text: str, offset: int, line: int) -> Suppression:
    if directive := _DIRECTIVE.match(text, offset):
        whole_file = bool(directive["file"])
        if directive["rules"] is None:
            return Suppression(line, whole_file, None)
        if rules := list(filter(None, _RULE_SEPARATOR.split(directive["rules"]))):
            return Suppression(line, whole_file, rules)
    written = text[offset : offset + _MAX_QUOTED_LENGTH].partition("\n")[0].partition("*/")[0]
    keyword = "ignore-file" if _FILE_SCOPE.match(written) else "ignore"
    error = (
        f"malformed suppression `{written.rstrip()}` has no effect; write "
        f"`smellgauge: {keyword}[rule, ...]`, or `smellgauge: {keyword} -- reason` for all rules"
    )
    return Suppression(line, whole_file=False, rules=[], error=error)
