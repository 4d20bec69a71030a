"""Collects what only the page shows of a hotspot: its code, its largest functions and evidence."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

from msgspec import Struct

from smellgauge.analysis.class_parts import find_class_parts
from smellgauge.analysis.hotspots import Hotspot
from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.core.facts import Entity
from smellgauge.workspace.paths import format_path

_MAX_LINES = 300  # of the hotspot's own code
_MAX_PART_LINES = 60  # of a method elsewhere, or of a related location
_MAX_PARTS_WITH_CODE = 40
_MAX_LINE_LENGTH = 300
_LARGEST_FUNCTION_COUNT = 5


class Excerpt(Struct):
    title: str
    path: str
    line: int
    end_line: int
    code: list[str]  # may end before `end_line`


class FunctionSize(Struct):
    name: str
    lines: float


class Details(Struct):
    risk_sentence: str | None
    readings: list[str]
    excerpt: Excerpt
    parts: list[Excerpt]  # of a class, outside its declaration
    related: list[Excerpt]  # of its findings, outside `excerpt`
    largest_functions: list[FunctionSize]


def collect_details(hotspot: Hotspot, *, with_code: bool) -> Details:
    checked, entity = hotspot.file, hotspot.entity
    parts = find_class_parts(checked, entity)
    parts.sort(key=lambda part: -part[1].metrics["code_lines"])
    path, max_lines = checked.file.relative_path, _MAX_LINES * with_code
    excerpt = _create_excerpt(checked, path, entity.name, (entity.line, entity.end_line), max_lines)
    part_excerpts = [
        _create_excerpt(
            checked,
            part_path,
            part.name,
            (part.line, part.end_line),
            _MAX_PART_LINES if with_code and index < _MAX_PARTS_WITH_CODE else 0,
        )
        for index, (part_path, part) in enumerate(parts)
    ]
    return Details(
        hotspot.explanation.risk_sentence,
        hotspot.explanation.readings,
        excerpt,
        part_excerpts,
        list(_iter_related_excerpts(hotspot, excerpt))[:_MAX_PARTS_WITH_CODE] if with_code else [],
        [] if parts else _list_largest_functions(entity, checked.facts.entities),
    )


def _iter_related_excerpts(hotspot: Hotspot, own: Excerpt) -> Iterator[Excerpt]:
    checked = hotspot.file
    for related in dict.fromkeys(r for finding in hotspot.findings for r in finding.related):
        path = (related.path or checked.file.path).removeprefix(f"{checked.project.root}/")
        is_own_file = path == checked.file.relative_path
        if not (is_own_file and own.line <= related.line < own.line + len(own.code)):
            line_range = related.line, related.end_line
            yield _create_excerpt(checked, path, related.message, line_range, _MAX_PART_LINES)


def _create_excerpt(
    checked: CheckedFile, path: str, title: str, line_range: tuple[int, int], max_lines: int
) -> Excerpt:
    """`path` is relative to the root of the project of `checked`."""
    line, end_line = line_range
    lines = checked.store.get_lines(path)[line - 1 : end_line] if max_lines else ()
    code = [text[:_MAX_LINE_LENGTH] for text in lines[:max_lines]]
    return Excerpt(title, format_path(f"{checked.project.root}/{path}"), line, end_line, code)


def _list_largest_functions(outer: Entity, entities: Sequence[Entity]) -> list[FunctionSize]:
    functions = (
        FunctionSize(entity.name, entity.metrics["code_lines"])
        for entity in entities
        if outer.kind != "function" and entity.kind == "function"
        if outer.line <= entity.line <= outer.end_line
    )
    return nlargest(_LARGEST_FUNCTION_COUNT, functions, key=lambda function: function.lines)
