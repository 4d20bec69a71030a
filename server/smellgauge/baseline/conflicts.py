"""Reads a baseline in which git has left merge conflicts."""

import re
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from smellgauge.baseline.records import BASELINE, Baseline, Record, RecordedScope, read_baseline
from smellgauge.core.catalog import METRICS
from smellgauge.system.json_lines import read_text

_CONFLICT = re.compile(
    r"^<{7}[^\n]*\n(?P<ours>.*?)(?:^\|{7}.*?)?^={7}\n(?P<theirs>.*?)^>{7}[^\n]*$",
    re.MULTILINE | re.DOTALL,
)


def read_conflicted_baseline(path: Path) -> Baseline:
    """Accept what either side accepted. Tightening then reduces that to today's code."""
    text = read_text(path) if path.exists() else ""
    if not _CONFLICT.search(text):
        return read_baseline(path)
    ours, theirs = (_CONFLICT.sub(rf"\g<{side}>", text) for side in ("ours", "theirs"))
    groups: dict[tuple[str, ...], tuple[list[Record], list[Record]]] = defaultdict(lambda: ([], []))
    for side, version in enumerate((ours, theirs)):
        for record in BASELINE.parse_entries(version, path):
            content = record.rule and record.rule + record.sketch  # both versions of these stay
            groups[record.path, record.entity, record.kind, content][side].append(record)
    records = [record for group in groups.values() for record in _merge_sides(*group)]
    return Baseline(BASELINE.parse_header(ours, path, RecordedScope), records)


def _merge_sides(ours: list[Record], theirs: list[Record]) -> list[Record]:
    """Records of the same name are paired in the order of their size."""
    ours, theirs = (sorted(side, key=lambda record: -record.size) for side in (ours, theirs))
    common_count = min(len(ours), len(theirs))
    return [
        *map(_merge_records, ours, theirs, strict=False),
        *(ours[common_count:] or theirs[common_count:]),
    ]


def _merge_records(ours: Record, theirs: Record) -> Record:
    metrics, catalog = theirs.metrics | ours.metrics, METRICS[ours.kind]
    for name in ours.metrics.keys() & theirs.metrics.keys() & catalog.keys():
        choose_worse = max if catalog[name].higher_is_worse else min
        metrics[name] = choose_worse(ours.metrics[name], theirs.metrics[name])
    findings = list(dict.fromkeys(ours.findings + theirs.findings))
    return replace(ours, metrics=metrics, findings=findings)
