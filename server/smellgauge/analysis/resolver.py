"""Adds related locations and fixes to findings. It parses each file again, so it runs on demand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from smellgauge.analysis.measurer import Measurer
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.checks.suppression_fix import create_suppression_fix
from smellgauge.core.facts import Entity
from smellgauge.core.findings import EntityFindings, Finding
from smellgauge.core.locations import RelatedLocation
from smellgauge.languages import get_language
from smellgauge.system.disk_cache import compute_content_key
from smellgauge.system.memory_cache import MemoryCache


class _Query(NamedTuple):
    entity: Entity
    metrics: tuple[str, ...]  # those to be explained


_decoder = msgpack.Decoder(list[RelatedLocation])


def resolve_findings(
    files: Sequence[CheckedFile], measurer: Measurer, cache: MemoryCache | None
) -> None:
    """Cached lines count from the entity's line, so that they stay valid when it moves."""
    queries = [_list_queries(checked) for checked in files]
    answers = cache.get_all(key for keyed in queries for key, _ in keyed) if cache else {}
    missing = [
        (checked, uncached)
        for checked, keyed in zip(files, queries, strict=True)
        if (uncached := {key: query for key, query in keyed if key not in answers})
    ]
    for key, packed in _answer_queries(missing, measurer) if missing else ():
        answers[key] = packed
        if cache:
            cache.put(key, packed)
    for checked, keyed in zip(files, queries, strict=True):
        _attach_answers(checked, [answers.get(key) for key, _ in keyed])


def _attach_answers(checked: CheckedFile, answers: Sequence[bytes | None]) -> None:
    """`answers` holds the packed related locations of each reported finding, in order."""
    related = ([] if packed is None else _decoder.decode(packed) for packed in answers)
    checked.reported = [
        EntityFindings(
            entity, [_complete_finding(checked, entity, f, next(related)) for f in findings]
        )
        for entity, findings in checked.reported
    ]


def _list_queries(checked: CheckedFile) -> list[tuple[bytes, _Query]]:
    """Return one query for each reported finding, with its cache key."""
    queries = []
    for entity, findings in checked.reported:
        lines = checked.lines[entity.line - 1 : entity.end_line] if entity.kind != "file" else ()
        for finding in findings:
            metrics = tuple(c.metric for f in (finding, *finding.merged) for c in f.conditions)
            inputs = msgpack.encode((lines, entity.qualified_name, entity.metrics, metrics))
            queries.append(
                (compute_content_key(inputs, checked.file.language), _Query(entity, metrics))
            )
    return queries


def _answer_queries(
    missing: Sequence[tuple[CheckedFile, dict[bytes, _Query]]], measurer: Measurer
) -> Iterator[tuple[bytes, bytes]]:
    jobs = [
        ("\n".join(checked.lines), checked.file.language, msgpack.encode([*queries.values()]))
        for checked, queries in missing
    ]
    with measurer.open_pool([len(text) for text, _, _ in jobs]) as pool:
        for (_, queries), answers in zip(missing, pool.map(_run_job, jobs), strict=True):
            yield from zip(queries, map(msgpack.encode, answers or ()), strict=False)


def _complete_finding(
    checked: CheckedFile, entity: Entity, finding: Finding, related: list[RelatedLocation]
) -> Finding:
    if entity.line > len(checked.lines):  # the file has changed since it was measured
        return finding
    language = get_language(checked.facts.language)
    fix = create_suppression_fix(finding.rule, entity, checked.lines, language)
    locations = *finding.related, *_shift_locations(related, entity.line)
    return replace(finding, related=locations, fixes=(*finding.fixes, fix))


def _shift_locations(locations: list[RelatedLocation], offset: int) -> list[RelatedLocation]:
    return [
        location._replace(line=location.line + offset, end_line=location.end_line + offset)
        for location in locations
    ]


def _run_job(job: tuple[str, str, bytes]) -> list[list[RelatedLocation]]:
    """Runs in a worker process."""
    from smellgauge.metrics.related_locations import find_related_locations

    text, dialect, queries = job
    return [
        _shift_locations(find_related_locations(text, dialect, entity, metrics), -entity.line)
        for entity, metrics in msgpack.decode(queries, type=list[_Query])
    ]
