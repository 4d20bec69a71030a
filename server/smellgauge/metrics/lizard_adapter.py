"""Measures functions with lizard, in the languages that have no tree-sitter syntax."""

import re
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

import lizard

from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import Entity, FileFacts, Metrics
from smellgauge.languages import get_language
from smellgauge.languages.syntax import ANONYMOUS
from smellgauge.metrics.entities import build_file_entity
from smellgauge.metrics.generated import has_generated_header
from smellgauge.metrics.lizard_counters import DecisionCounter, StatementCounter
from smellgauge.metrics.suppressions import Comment, parse_suppressions
from smellgauge.metrics.unparsed import LineRange, is_mostly_unparsed
from smellgauge.system.files import normalize_text, require_size

MAX_BYTES = 1_000_000  # lizard is slower and has no timeout
_COMMENT_LINE = re.compile(r"\s*(?://|/\*|\*|#|--|%|!|@|<\?php\s*$)")  # or an attribute
_DEFAULT_VALUE = re.compile(r"=(?!>)")
_COMMENT = re.compile(r"(?://|/\*|^\s*\*|#|--|%|!).*")


class _UnclosedFunctionDetector:
    """A lizard token processor. lizard silently drops a function that is open at end of file."""

    def __init__(self) -> None:
        self._start_lines: list[int] = []
        self.has_finished = False  # lizard catches RecursionError and returns a partial result

    def __call__(self, tokens: Iterator[str], reader: Any) -> Iterator[str]:
        brace_depth = 0
        for token in tokens:
            brace_depth += (token == "{") - (token == "}")
            yield token
        self.has_finished = True
        if brace_depth <= 0:  # lizard also leaves functions open in valid code, such as Rust macros
            return
        context = reader.context
        self._start_lines = [
            function.start_line
            for function in (*context.stacked_functions, context.current_function)
            if function is not context.global_pseudo_function
        ]

    def get_unparsed_ranges(self, last_line: int) -> list[LineRange]:
        return [(min(*self._start_lines, last_line), last_line)] if self._start_lines else []


def measure_functions(text: str, language: str) -> FileFacts:
    text = normalize_text(text)
    require_size(len(text), MAX_BYTES)
    filename = "source" + get_language(language).extensions[0]
    detector, counter, decisions = (
        _UnclosedFunctionDetector(),
        StatementCounter(),
        DecisionCounter(),
    )
    analyzer = lizard.FileAnalyzer([*lizard.analyze_file.processors, counter, decisions, detector])
    try:
        found = analyzer.analyze_source_code(filename, text)
    except Exception as error:  # its readers raise arbitrary exceptions on unexpected input
        raise UnmeasurableError(f"lizard raised {type(error).__name__}") from error
    if not detector.has_finished:
        raise UnmeasurableError("syntax nested too deeply for lizard")
    rows = text.split("\n")
    entities = [
        _build_entity(function, rows, _compute_metrics(function, counter, decisions, language))
        for function in found.function_list
    ]
    entities.sort(key=lambda entity: (entity.line, entity.column))
    first_code = next((n for n, row in enumerate(rows) if _is_code(row)), len(rows))
    unparsed_ranges = detector.get_unparsed_ranges(text.rstrip().count("\n") + 1)
    cyclomatic = [function.cyclomatic_complexity for function in found.function_list]
    statements = sum(counter.statements[function] for function in found.function_list)
    return FileFacts(
        language=language,
        file_entity=build_file_entity(
            found.nloc, len(rows), cyclomatic, statements, _compute_fingerprint(rows)
        ),
        entities=entities,
        extensions=[],
        imports=[],
        suppressions=list(parse_suppressions(_find_directive_comments(rows))),
        unparsed_ranges=unparsed_ranges,
        is_generated=has_generated_header(rows[:first_code]),
        is_mostly_unparsed=bool(unparsed_ranges)
        and is_mostly_unparsed(
            unparsed_ranges,
            [(entity.line, entity.end_line) for entity in entities],
            lambda line: _is_code(rows[line - 1]),
            len(rows),
        ),
    )


def _compute_metrics(
    function: lizard.FunctionInfo,
    counter: StatementCounter,
    decisions: DecisionCounter,
    language: str,
) -> Metrics:
    metrics: Metrics = {
        "code_lines": function.nloc,
        "cyclomatic": function.cyclomatic_complexity,
        "effective_statements": counter.statements[function],
        "effective_cyclomatic": max(
            function.cyclomatic_complexity - decisions.get_discount(function), 1
        ),
    }
    if get_language(language).has_parameter_counts:
        parameters = [
            parameter
            for parameter in function.full_parameters
            if parameter.split(":")[0].split()[-1:] not in (["self"], ["&self"])
        ]
        metrics["parameters"] = len(parameters)
        metrics["required_parameters"] = sum(not _DEFAULT_VALUE.search(p) for p in parameters)
    return metrics


def _build_entity(function: lizard.FunctionInfo, rows: list[str], metrics: Metrics) -> Entity:
    qualified_name = function.name.replace("::", ".").replace("(anonymous)", ANONYMOUS) or ANONYMOUS
    name = qualified_name.rpartition(".")[2]
    line = top = min(max(function.start_line, 1), len(rows))
    while top > 1 and _COMMENT_LINE.match(rows[top - 2]):
        top -= 1
    name_match = re.search(rf"(?<!\w){re.escape(name)}(?!\w)", rows[line - 1])
    start, end = name_match.span() if name_match else (0, len(rows[line - 1]))
    return Entity(
        kind="function",
        name=name,
        qualified_name=qualified_name,
        line=line,
        column=start + 1,
        end_column=end + 1,
        end_line=function.end_line,
        header_lines=(top, line),
        traits=frozenset(),
        metrics=metrics,
        fingerprint=_compute_fingerprint(rows[line - 1 : function.end_line]),
    )


def _find_directive_comments(rows: list[str]) -> Iterator[Comment]:
    """Yield the comments that mention smellgauge, and the comment lines that continue them."""
    is_continued = False
    for line, row in enumerate(rows, start=1):
        is_relevant = "smellgauge" in row.lower() or (is_continued and not _is_code(row))
        comment = _COMMENT.search(row) if is_relevant else None
        is_continued = comment is not None
        if comment:
            yield line, comment[0]


def _is_code(row: str) -> bool:
    return bool(row.strip()) and not _COMMENT_LINE.match(row)


def _compute_fingerprint(rows: list[str]) -> str:
    code = "".join("".join(filter(_is_code, rows)).split())
    return blake2b(code.encode(errors="replace"), digest_size=8).hexdigest()
