"""Recognises the results of splitting recorded code, so that following the advice never fails."""

from smellgauge.baseline.matcher import RecordMatcher
from smellgauge.baseline.records import Record
from smellgauge.baseline.sketches import split_sketch
from smellgauge.core.facts import Entity

_MAX_OVERHEAD = 0.5  # new lines, for each line that the split code loses


def is_growth_from_extraction(
    matcher: RecordMatcher, path: str, entity: Entity, record: Record
) -> bool:
    """Splitting a long function adds a few lines and methods to its class and file."""
    growth = entity.metrics["code_lines"] - record.size
    if entity.kind == "function" or growth <= 0:
        return False
    removed_lines = sum(
        max(before.size - after.metrics["code_lines"], 0)
        for before, after in matcher.match_by_name(path).values()
        if after.kind == "function" and entity.line <= after.line <= entity.end_line
    )
    return growth <= removed_lines * _MAX_OVERHEAD


def find_origin(matcher: RecordMatcher, path: str, entity: Entity) -> Record | None:
    """Return the record of the code from which the unrecorded `entity` was split off."""
    hashes = set(split_sketch(matcher.get_sketch(path, entity)))
    for record in matcher.find_reduced_records(hashes):
        if record.kind != entity.kind or record.size < entity.metrics["code_lines"]:
            continue
        remainder = matcher.find_entity(record)
        kept_hashes = split_sketch(matcher.get_sketch(*remainder)) if remainder else []
        removed_lines = record.size - (remainder[1].metrics["code_lines"] if remainder else 0)
        moved_hashes = hashes.intersection(split_sketch(record.sketch)).difference(kept_hashes)
        fits_removed_lines = entity.metrics["code_lines"] <= removed_lines * (1 + _MAX_OVERHEAD)
        if remainder and len(moved_hashes) >= 2 and fits_removed_lines:
            return record
    return None
