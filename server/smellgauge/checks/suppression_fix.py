"""Builds the edit that inserts a suppression comment."""

import re
from collections.abc import Sequence

from smellgauge.core.facts import Entity
from smellgauge.core.findings import Fix
from smellgauge.core.locations import TextEdit
from smellgauge.languages.language import Language

# A shebang, an encoding declaration or a tag that opens the code.
_MUST_COME_FIRST = re.compile(r"#!|\s*#.*coding[:=]|\s*<(?:template|script)")
_PHP_OPENING_TAG = re.compile(r"<\?php\b|<\?=")


def create_suppression_fix(
    rule_id: str, entity: Entity, lines: Sequence[str], language: Language
) -> Fix:
    if entity.kind == "file":
        edit = _insert_at_file_start(f"smellgauge: ignore-file[{rule_id}]", lines, language)
    else:
        edit = _insert_at_declaration(f"smellgauge: ignore[{rule_id}]", entity, lines, language)
    return Fix(f"Suppress {rule_id} here", (edit,))


def _insert_at_declaration(
    directive: str, entity: Entity, lines: Sequence[str], language: Language
) -> TextEdit:
    number, line = entity.line, lines[entity.line - 1]
    if language.suppression_position == "inline":
        column = keyword.start() + 1 if (keyword := re.search(r"\bfunction\b", line)) else 0
        position = number, column or entity.column
        return TextEdit(position, position, f"/* {directive} */ ")
    comment = f"{language.line_comment} {directive}"
    is_continued = line.endswith("\\") or any(line.count(q) % 2 for q in ('"""', "'''", "`"))
    if language.suppression_position == "above" or is_continued:
        number = entity.header_lines[0]
        indentation = re.split(r"\S", lines[number - 1], maxsplit=1)[0]
        return TextEdit((number, 1), (number, 1), f"{indentation}{comment}\n")
    return TextEdit((number, len(line.rstrip()) + 1), (number, len(line) + 1), f"  {comment}")


def _insert_at_file_start(directive: str, lines: Sequence[str], language: Language) -> TextEdit:
    if language.suppression_position == "inline":
        for number, line in enumerate(lines, 1):
            if tag := _PHP_OPENING_TAG.search(line):
                position = number, tag.end() + 1
                return TextEdit(position, position, f" /* {directive} */")
    preamble = (n for n, line in enumerate(lines[:2], 1) if _MUST_COME_FIRST.match(line))
    position = min(max(preamble, default=0) + 1, len(lines)), 1
    return TextEdit(position, position, f"{language.line_comment} {directive}\n")
