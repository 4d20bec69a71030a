"""The interface between a rule that reports groups and its baseline records.

Such a record names its `rule`. It is either a member of a group, or a file's inventory: hashes
of what the file contained, which tell the old members of a new group from the new ones.
"""

from collections.abc import Iterable
from typing import Protocol
from zlib import crc32

from smellgauge.baseline.records import Record
from smellgauge.core.facts import FileFacts

_DIGITS = 4


class GroupBaseline[S, G](Protocol):
    @property
    def used_records(self) -> set[Record]:
        """The member records that `find_regressions` has matched so far."""

    def find_regressions(self, group: G) -> list[S]:
        """Return the sites that make `group` new or worse. The first is preferred."""

    def create_records(self, path: str, facts: FileFacts, *, tighten: bool) -> Iterable[Record]:
        """With `tighten`, leave out the members that the present records do not cover."""


def hash_name(name: str) -> str:
    return f"{crc32(name.encode(errors='replace')) % 16**_DIGITS:0{_DIGITS}x}"


def create_inventory(rule_id: str, path: str, hashes: Iterable[str]) -> list[Record]:
    sketch = "".join(sorted(set(hashes)))
    return [Record(path, "", "file", {}, sketch, rule=rule_id)] if sketch else []


class Inventories:
    def __init__(self, records: Iterable[Record]) -> None:
        self._sketches: dict[str, str] = {}
        for record in (record for record in records if not record.metrics):
            self._sketches[record.path] = self._sketches.get(record.path, "") + record.sketch

    def get_hashes(self, path: str) -> set[str]:
        sketch = self._sketches.get(path, "")
        return {sketch[start : start + _DIGITS] for start in range(0, len(sketch), _DIGITS)}
