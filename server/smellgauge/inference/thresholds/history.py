"""The per-entity history that a refresh stores in a model, and the network inputs made from it."""

from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct

from smellgauge.core.facts import Entity

HORIZON_MONTHS = 24  # older commits play no part
RECENT_MONTHS = 4
HISTORY_INPUTS = ("past_fixes", "past_changes", "recent_changes", "recency", "file_fix_percent")
# Names and comments affect none of these, so a renamed or moved entity keeps their values.
_SIGNATURE_METRICS = (
    *("effective_statements", "statements", "cyclomatic", "cognitive", "nesting", "comparisons"),
    *("parameters", "locals", "calls", "inputs", "methods", "fields", "wmc", "rfc", "functions"),
)


class HistoryEntry(NamedTuple):
    fixes: int  # within HORIZON_MONTHS
    changes: int  # within HORIZON_MONTHS
    recent_changes: int  # within RECENT_MONTHS
    age_months: int  # at most HORIZON_MONTHS
    file_fix_percent: int  # of the functions in its file, those with a fix
    signature: str = ""

    def get_features(self) -> dict[str, int]:
        """Return a value for each of HISTORY_INPUTS. A higher value means a higher risk."""
        recency = HORIZON_MONTHS - self.age_months
        values = self.fixes, self.changes, self.recent_changes, recency, self.file_fix_percent
        return dict(zip(HISTORY_INPUTS, values, strict=True))


class HistoryMatch(NamedTuple):
    entry: HistoryEntry
    is_renamed: bool  # found by its signature, so that any edit loses the entry


class EntityHistory(Struct, dict=True):
    """The history of the entities of one kind."""

    typical: dict[str, float]  # by input; an entity without an entry is given these values
    entries: dict[str, HistoryEntry]  # by the key from `create_entity_key`

    def compute_inputs(self, entry: HistoryEntry) -> dict[str, float]:
        """Return each feature's relative excess over its typical value, so that 0 is neutral."""
        return {
            name: round((1 + max(value, 0)) / (1 + max(self.typical.get(name, value), 0)) - 1, 3)
            for name, value in entry.get_features().items()
        }

    def find_entry(self, path: str, entity: Entity) -> HistoryMatch | None:
        """Match by path and name; else, as after a move or a rename, by an unambiguous signature.

        `path` is relative to the project root.
        """
        if entry := self.entries.get(create_entity_key(path, entity)):
            return HistoryMatch(entry, is_renamed=False)
        entry = self._entries_by_signature.get(compute_signature(entity))
        return HistoryMatch(entry, is_renamed=True) if entry else None

    @cached_property
    def _entries_by_signature(self) -> dict[str, HistoryEntry | None]:
        entries: dict[str, HistoryEntry | None] = {}
        for entry in self.entries.values():
            entries[entry.signature] = None if entry.signature in entries else entry
        return entries


def create_entity_key(path: str, entity: Entity) -> str:
    return path if entity.kind == "file" else f"{path}::{entity.qualified_name}"


def compute_signature(entity: Entity) -> str:
    values = [entity.metrics.get(name) for name in _SIGNATURE_METRICS]
    return f"{crc32(repr(values).encode()):08x}"


def describe_history_input(name: str, entry: HistoryEntry) -> str:
    age = "two years or more" if entry.age_months >= HORIZON_MONTHS else None
    phrases = (
        f"{_format_count('fixed', entry.fixes)} in the last two years",
        f"{_format_count('changed', entry.changes)} in the last two years",
        f"{_format_count('changed', entry.recent_changes)} in the last {RECENT_MONTHS} months",
        f"{age or _format_months(entry.age_months)} old",
        f"{entry.file_fix_percent}% of its file's functions fixed in the last two years",
    )
    return phrases[HISTORY_INPUTS.index(name)]


def _format_count(participle: str, count: int) -> str:
    return {0: f"not {participle}", 1: f"{participle} once"}.get(
        count, f"{participle} {count} times"
    )


def _format_months(months: int) -> str:
    return {0: "under a month", 1: "a month"}.get(months, f"{months} months")
