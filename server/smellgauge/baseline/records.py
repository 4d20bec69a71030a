"""The stored form of a baseline."""

from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from smellgauge.core.facts import Kind, Metrics
from smellgauge.system.json_lines import JsonLines, read_text


class Record(Struct, frozen=True, eq=False, omit_defaults=True):
    """An entity that has findings, or that is near a limit which some model could choose."""

    path: str  # from the project's root
    entity: str  # empty for a whole file
    kind: Kind
    metrics: Metrics
    sketch: str
    findings: list[str] = []  # rule ids
    suppressed: list[str] = []  # rule ids
    rule: str = ""  # set only in the records of baseline/groups.py

    @property
    def short_name(self) -> str:
        return self.entity.rpartition(".")[2]

    @property
    def size(self) -> float:
        return self.metrics.get("code_lines", 0)


class RecordedScope(Struct, frozen=True, omit_defaults=True):
    """What was looked for when the baseline was written. It is stored in the header line."""

    rules: list[str] | None = None  # that were enabled for any path; None in an unscoped baseline
    settings: dict[str, object] = {}  # those that select files, rules and limits


class Baseline(NamedTuple):
    scope: RecordedScope
    records: list[Record]


BASELINE = JsonLines("baseline", Record, version=1, remedy="run `smellgauge baseline --tighten`")


def read_baseline(path: Path) -> Baseline:
    if not path.exists():
        return Baseline(RecordedScope(), [])
    records = BASELINE.read_entries(path)
    return Baseline(BASELINE.parse_header(read_text(path), path, RecordedScope), records)
