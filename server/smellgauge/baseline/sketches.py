"""A MinHash sketch of an entity's lines, which identifies it after a move or a rename."""

import re
from collections.abc import Sequence
from functools import lru_cache
from heapq import nsmallest
from zlib import crc32

from smellgauge.core.facts import Entity

MIN_SIMILARITY = 0.33  # the share of lines in common at which two entities count as one
_SKETCH_SIZE, _DIGITS = 12, 5
_MAX_LINE_LENGTH = 300
_COMMENT_OR_LAYOUT = re.compile(r"^\s*(?:/?\*|#).*|//.*|\s#.*|[\s\"';,]+")


def compute_sketch(entity: Entity, lines: Sequence[str]) -> str:
    """Return the smallest hashes of its lines, without its own name, comments and layout."""
    entity_lines = [line[:_MAX_LINE_LENGTH] for line in lines[entity.line - 1 : entity.end_line]]
    entity_lines[:1] = [line.replace(entity.name, "", 1) for line in entity_lines[:1]]
    code = set(map(_normalize_line, entity_lines))
    hashes = {crc32(line.encode(errors="replace")) % 16**_DIGITS for line in code if len(line) > 2}
    return "".join(f"{value:0{_DIGITS}x}" for value in nsmallest(_SKETCH_SIZE, hashes))


@lru_cache(maxsize=8192)  # a file, its classes and their methods share their lines
def _normalize_line(line: str) -> str:
    return _COMMENT_OR_LAYOUT.sub("", line)


def split_sketch(sketch: str) -> list[str]:
    return [sketch[start : start + _DIGITS] for start in range(0, len(sketch), _DIGITS)]


def estimate_similarity(first: str, second: str) -> float:
    """Estimate the share of their lines that two entities have in common."""
    first_hashes, second_hashes = set(split_sketch(first)), set(split_sketch(second))
    if first_hashes.isdisjoint(second_hashes):
        return 0.0
    sample = sorted(first_hashes | second_hashes)[:_SKETCH_SIZE]
    return len(first_hashes.intersection(second_hashes, sample)) / len(sample)
