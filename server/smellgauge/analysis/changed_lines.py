"""Adds to a finding of `--diff` what the change did: the values before, and the changed lines."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from smellgauge.analysis.facts_store import FactsStore
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.baseline.matcher import RecordMatcher
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Change, EntityFindings, Finding
from smellgauge.core.locations import RelatedLocation

_MAX_LISTED_RANGES = 5
_MAX_COMPARED_LINES = 2000  # SequenceMatcher is quadratic; more are reported as one range

type LineRange = tuple[int, int]


def add_changed_lines(checked: CheckedFile, matcher: RecordMatcher, base: FactsStore) -> None:
    path, ranges_by_path = checked.file.relative_path, dict[str, list[LineRange]]()
    for index, (entity, findings) in enumerate(checked.reported):
        record = matcher.find_record(path, entity)
        old_path = record.path if record else path
        old_entity = _find_old_entity(base, old_path, entity)
        if record or old_entity:
            if old_path not in ranges_by_path:
                ranges_by_path[old_path] = find_changed_ranges(
                    base.get_lines(old_path), checked.lines
                )
            ranges = _clip_ranges(ranges_by_path[old_path], entity)
            described = [_describe_change(f, old_entity, ranges) for f in findings]
            checked.reported[index] = EntityFindings(entity, described)


def find_changed_ranges(old_lines: Sequence[str], new_lines: Sequence[str]) -> list[LineRange]:
    """Return the ranges of `new_lines` that are added or changed, ignoring indentation."""
    old, new = ([line.strip() for line in lines] for lines in (old_lines, new_lines))
    start = _count_common_lines(old, new)
    end = _count_common_lines(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if min(len(old), len(new)) > _MAX_COMPARED_LINES:
        return [(start + 1, start + len(new))]
    return [
        (start + first + 1, start + last)
        for tag, _, _, first, last in SequenceMatcher(None, old, new).get_opcodes()
        if tag in ("insert", "replace")
    ]


def _count_common_lines(old: Sequence[str], new: Sequence[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(differing, min(len(old), len(new)))


def _find_old_entity(base: FactsStore, path: str, entity: Entity) -> Entity | None:
    if (facts := base.get_facts(path)) is None:
        return None
    if entity.kind == "file":
        return facts.file_entity
    matches = [old for old in facts.entities if old.qualified_name == entity.qualified_name]
    return matches[0] if len(matches) == 1 and not entity.name.startswith("<") else None


def _clip_ranges(ranges: list[LineRange], entity: Entity) -> list[LineRange]:
    clipped = ((max(first, entity.line), min(last, entity.end_line)) for first, last in ranges)
    return [(first, last) for first, last in clipped if first <= last]


def _describe_change(
    finding: Finding, old_entity: Entity | None, ranges: list[LineRange]
) -> Finding:
    message, changes = finding.message, finding.changes
    if old_entity and not changes:  # it was too far from any limit to have a record
        old_values = ((c, old_entity.metrics.get(c.metric, c.value)) for c in finding.conditions)
        changes = tuple(Change(c.metric, old, c.value) for c, old in old_values if old != c.value)
        message += f" Worse than before: {', '.join(map(str, changes))}." if changes else ""
    if listed := ranges[:_MAX_LISTED_RANGES]:
        names = ", ".join(
            f"{first}-{last}" if last > first else str(first) for first, last in listed
        )
        remaining = f" and {len(ranges) - len(listed)} more" if len(ranges) > len(listed) else ""
        message += f" Changed lines: {names}{remaining}."
    related = [RelatedLocation(first, last, "Changed here") for first, last in listed]
    return replace(finding, message=message, changes=changes, related=(*finding.related, *related))
