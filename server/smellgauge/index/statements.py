"""An indexed statement sequence, whose tokens are decoded only when it has a candidate copy."""

from array import array
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple
from zlib import crc32

from msgspec import msgpack

from smellgauge.core.facts import Entity, ScopeLayout, ScopeOperands, StatementSequence

SEED_LENGTH = 4  # statements in an N-gram

_layout_decoder = msgpack.Decoder(list[ScopeLayout])
_operand_decoder = msgpack.Decoder(list[ScopeOperands])


class Statement(NamedTuple):
    line: int
    end_line: int  # of a compound statement, its first line
    operators: bytes  # one code for each; a one-character operator is its own code
    names: list[bytes]
    literals: list[bytes]  # also member names and argument labels
    types: list[bytes]


class IndexedFunction:
    def __init__(self, path: str, language: str, sequence: StatementSequence) -> None:
        self.path = path
        self.language = language
        self.sequence = sequence
        self.entity: Entity = sequence.functions[0]
        self.shapes = array("I", sequence.shapes)

    def list_seeds(self) -> list[int]:
        """Return the hash of the N-gram that starts at each statement."""
        shifted = (self.shapes[start:] for start in range(SEED_LENGTH))
        return list(map(hash, zip(*shifted, strict=False)))

    @cached_property
    def sort_key(self) -> tuple[bytes, bytes, str, int, int]:
        """Sorts functions with equal content next to each other."""
        entity, sequence = self.entity, self.sequence
        return sequence.shapes, sequence.operands, self.path, entity.line, entity.column

    @cached_property
    def variables(self) -> frozenset[bytes]:
        layouts = _layout_decoder.decode(self.sequence.layouts)
        return frozenset(name for *_, names in layouts for name in names)

    @cached_property
    def statements(self) -> list[Statement]:
        """Has the order and the length of `shapes`."""
        layouts = _layout_decoder.decode(self.sequence.layouts)
        scopes = zip(layouts, _operand_decoder.decode(self.sequence.operands), strict=True)
        statements = [s for scope in scopes for s in _iter_statements(self.entity.line, *scope)]
        return sorted(statements, key=attrgetter("line")) if len(layouts) > 1 else statements


def compute_digest(sequence: StatementSequence) -> int:
    """Changes with the code, but not with comments or line breaks."""
    return crc32(sequence.operands, crc32(sequence.shapes))


def _iter_statements(
    first_line: int, layout: ScopeLayout, operands: ScopeOperands
) -> Iterator[Statement]:
    (offset, marks, codes, _), (names, literals, types) = layout, operands
    top = first_line + offset
    for start, end in pairwise(marks):
        operators = codes[start[2] : end[2]]
        if start[3:5] != end[3:5] or operators.strip(b"({"):
            is_compound = end is not marks[-1] and end[0] <= start[1]
            yield Statement(
                top + start[0],
                top + start[not is_compound],
                operators,
                names[start[3] : end[3]],
                literals[start[4] : end[4]],
                types[start[5] : end[5]],
            )
