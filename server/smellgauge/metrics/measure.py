"""Measures the text of one file."""

import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import FileFacts
from smellgauge.languages import LIZARD_LANGUAGES, load_syntax
from smellgauge.languages.grammar import Grammar
from smellgauge.languages.parsing import ParseResult, find_recovered_declarations, parse_source
from smellgauge.metrics.dispatch import build_dispatch_table
from smellgauge.metrics.entities import EntityBuilder
from smellgauge.metrics.generated import has_generated_header, is_minified
from smellgauge.metrics.incremental import IncrementalState, IncrementalVisitor
from smellgauge.metrics.lines import LineIndex
from smellgauge.metrics.module_facts import build_module_facts
from smellgauge.metrics.sequences import iter_sequences
from smellgauge.metrics.suppressions import Comment, may_contain_directive, parse_suppressions
from smellgauge.metrics.unparsed import is_mostly_unparsed
from smellgauge.metrics.visitor import MetricsVisitor
from smellgauge.system.files import normalize_text, require_size

# The visitor uses up to six Python frames, and no C stack, for each level of syntax.
_RECURSION_LIMIT = 12_000
MAX_NESTING = 2_000


class VisitResult(NamedTuple):
    original: bytes
    parsed: ParseResult
    visitor: MetricsVisitor


def measure_source(
    text: str, dialect: str, *, prune_small_entities: bool = False, is_edited: bool = False
) -> FileFacts:
    """Raises UnmeasurableError for text past the limits of size or nesting."""
    if dialect in LIZARD_LANGUAGES:
        from smellgauge.metrics.lizard_adapter import measure_functions

        return measure_functions(text, dialect)
    original, parsed, visitor = (visit_edited_source if is_edited else _visit_source)(text, dialect)
    has_directives = may_contain_directive(original)
    entities = EntityBuilder(
        visitor, original, prune_small_entities=prune_small_entities and not has_directives
    )
    lines = entities.lines
    earliest = islice(_iter_comments(visitor, lines), 50)
    opening = takewhile(lambda comment: not lines.count_code_lines((0, comment[0] - 1)), earliest)
    directives = _iter_comments(visitor, lines) if has_directives else ()
    is_bundle = is_minified(original, dialect)
    return FileFacts(
        language=visitor.syntax.name,
        file_entity=entities.build_file(),
        entities=list(entities.build_definitions()),
        extensions=list(entities.build_extensions()),
        imports=[*visitor.syntax.parse_module_imports(parsed.root), *visitor.imports],
        suppressions=list(parse_suppressions(directives)),
        unparsed_ranges=parsed.unparsed_ranges,
        is_generated=is_bundle or has_generated_header(text for _, text in opening),
        is_mostly_unparsed=_is_mostly_unparsed(original, parsed, visitor, lines),
        sequences=list(
            iter_sequences(visitor.grammar, visitor.counters, entities.build_declaration)
        ),
        module=build_module_facts(visitor, parsed.root),
    )


def _is_mostly_unparsed(
    original: bytes, parsed: ParseResult, visitor: MetricsVisitor, lines: LineIndex
) -> bool:
    if not parsed.unparsed_ranges:
        return False
    definitions = [
        (counters.rows[0] + 1, counters.rows[1] + 1) for counters in visitor.finished_scopes
    ]
    definitions += find_recovered_declarations(parsed.root, visitor.grammar)
    # Error recovery blanks broken function bodies, so count the lines from before it.
    if parsed.snapshot.source != parsed.source and len(parsed.snapshot.source) == len(
        parsed.source
    ):
        lines = LineIndex(parsed.snapshot.source, visitor.comments + visitor.docstrings)
    return is_mostly_unparsed(
        parsed.unparsed_ranges,
        definitions,
        lambda line: lines.count_code_lines((line - 1, line - 1)) > 0,
        original.count(b"\n") + 1,
    )


@lru_cache(maxsize=1)  # related locations are requested right after the metrics
def visit_edited_source(text: str, dialect: str) -> VisitResult:
    """Visit `text` incrementally, relative to the text of the previous call."""
    return _visit_source(text, dialect, is_edited=True)


def _visit_source(text: str, dialect: str, *, is_edited: bool = False) -> VisitResult:
    original = normalize_text(text).encode(errors="replace")
    require_size(len(original))
    grammar, steps = build_dispatch_table(load_syntax(dialect).detect_dialect(original) or dialect)
    if is_edited:
        state = _get_incremental_state(grammar)
        parsed = parse_source(original, grammar, state.snapshot)
        state.snapshot = parsed.snapshot
        visitor: MetricsVisitor = IncrementalVisitor(parsed.source, grammar, steps, state)
    else:
        parsed = parse_source(original, grammar)
        visitor = MetricsVisitor(parsed.source, grammar, steps)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    try:
        visitor.visit(parsed.root.children)
    except RecursionError:
        raise UnmeasurableError(f"syntax nested over {MAX_NESTING:,} levels deep") from None
    return VisitResult(original, parsed, visitor)


@lru_cache(maxsize=2)
def _get_incremental_state(_: Grammar) -> IncrementalState:
    return IncrementalState()


def _iter_comments(visitor: MetricsVisitor, lines: LineIndex) -> Iterator[Comment]:
    for span in visitor.comments:
        yield lines.comment_rows[span][0] + 1, visitor.source[slice(*span)].decode()
