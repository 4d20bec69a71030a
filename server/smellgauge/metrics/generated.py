"""Recognizes generated code by its header comments, and minified code by its layout."""

import re
from collections.abc import Iterable

from smellgauge.languages import get_language

_MAX_COMMENT_LENGTH = 2000
_GENERATED = r"(?:(?:auto(?:matically)?|machine)[- ]?)?generated"
_ARTIFACT = r"(?:(?:source |header )?(?:file|code)|module|class|header|source)"
_DETERMINER = r"(?:the|an?|our|its|their|this|that|these|each|every|any)\s"
# A tool or an input file, as opposed to a noun phrase that starts a sentence.
_TOOL = rf"""(?!{_DETERMINER})(?:
      (?:[^\s,]++[ ]){{0,4}}[^\s,]*?(?:\w[./_]\w|[`"])          # a version, a path or a command
    | [\w-]++(?-i:[ ][A-Z][\w-]*+){{0,4}}\W*$ )                 # a name
  | (?:[\w-]++[ ]){{1,5}}(?:compiler|generator|tool|script)\W*$"""
_HEADER = re.compile(
    rf"""@generated\b | <auto-?generated
    | \bthis[ ]{_ARTIFACT}[ ](?:is|was|has[ ]been)[ ]{_GENERATED}\b
    | \bthis[ ]is[ ](?:an?[ ])?{_GENERATED}[ ]{_ARTIFACT}\b
    | ^[^\w\n]*+(?:{_ARTIFACT}[ ])?{_GENERATED}(?:[ ](?:{_ARTIFACT}|automatically))?
      (?: [^\w\n]*$
        | [ ](?:by|from|with|using):?[ ](?:{_TOOL})
        | \b.*\bdo[ ]not[ ](?:edit|modify)(?:[^\w\n]*$|[ ](?:by[ ]hand|manually|directly)) )
    | (?-i:DO[ ]NOT[ ](?:EDIT|MODIFY))
    | \bdo[ ]not[ ](?:edit|modify)[ ]this[ ]file\b""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)

_MINIFIED_LINE_BYTES = 250
_MIN_LINE_COUNT = 20  # a shorter file is measured against this many lines
_MIN_MINIFIED_PARENTHESES = 50
# Delimiters are required on both sides, since a quote may also be part of a regular expression.
# The argument of `eval` is code: webpack's development bundles consist of it.
_STRING = re.compile(
    rb"""(eval\(".*)
    | (?<![^\s=(\[,:+]) (?:"(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|`[^`]*+`) (?![^\s;,)\]}+.])""",
    re.VERBOSE,
)


def has_generated_header(header_comments: Iterable[str]) -> bool:
    """Return True if the comments before the first code say that a tool wrote the file."""
    header = "\n".join(comment[:_MAX_COMMENT_LENGTH] for comment in header_comments)
    return "generated" in header.lower() and _HEADER.search(header) is not None


def is_minified(source: bytes, dialect: str) -> bool:
    """Return True if most code is on very long lines. Long strings and data tables are not code."""
    if not get_language(dialect).may_be_minified:
        return False
    if len(source) <= _MINIFIED_LINE_BYTES * max(source.count(b"\n"), _MIN_LINE_COUNT):
        return False
    long_line_parentheses = short_line_parentheses = 0
    for line in source.splitlines():
        code = _STRING.sub(rb"\1", line)
        if len(code) > _MINIFIED_LINE_BYTES:
            long_line_parentheses += code.count(b"(")
        else:
            short_line_parentheses += code.count(b"(")
    return long_line_parentheses > max(short_line_parentheses, _MIN_MINIFIED_PARENTHESES)
