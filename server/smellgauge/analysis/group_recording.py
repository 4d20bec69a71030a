"""Builds the baseline records of copies and import cycles."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from smellgauge.analysis.coverage import RunCoverage
from smellgauge.analysis.group_context import iter_contexts
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.baseline.groups import GroupBaseline
from smellgauge.baseline.records import Baseline, Record
from smellgauge.workspace.paths import make_encodable


def create_group_records(files: Sequence[CheckedFile]) -> list[Record]:
    records: list[Record] = []
    for context, batch in iter_contexts(files):
        records += _record_files(context.create_baseline([]), batch, tighten=False)
    return records


def merge_group_records(
    files: Sequence[CheckedFile],
    baseline: Baseline,
    coverage: RunCoverage,
    *,
    tighten: bool,
) -> list[Record]:
    """Replace the records of the paths that the run covers, for the rules that it evaluated.

    Tightening records a rule in full if the baseline did not cover it yet.
    """
    kept = dict.fromkeys(record for record in baseline.records if record.rule)
    created: list[Record] = []
    for context, batch in iter_contexts(files):
        old = context.select_records(baseline.records)
        recorder = context.create_baseline(old)
        only_tightens = tighten and context.is_recorded(baseline.scope.rules or (), old)
        created += _record_files(recorder, batch, tighten=only_tightens)
        for record in old:
            is_obsolete_inventory = not record.metrics and coverage.is_deleted(record.path)
            if is_obsolete_inventory or coverage.is_covered(record.path):
                kept.pop(record, None)
    return [
        *kept,
        *(
            replace(record, path=make_encodable(record.path), entity=make_encodable(record.entity))
            for record in dict.fromkeys(created)
        ),
    ]


def _record_files(
    recorder: GroupBaseline[Any, Any], files: Sequence[CheckedFile], *, tighten: bool
) -> Iterator[Record]:
    for checked in files:
        yield from recorder.create_records(
            checked.file.relative_path, checked.facts, tighten=tighten
        )
