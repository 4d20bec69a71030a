"""Parses source text and reports the line ranges with syntax errors."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from time import monotonic, process_time
from typing import Any, NamedTuple

from tree_sitter import Node, Parser, Tree

from smellgauge.core.errors import UnmeasurableError
from smellgauge.languages.grammar import Grammar
from smellgauge.languages.syntax import Span
from smellgauge.languages.tree_edits import apply_text_edits

LineRange = tuple[int, int]

MAX_PARSE_SECONDS = 5
_UNTIMED_PARSE_BYTES = 50_000
_MAX_REPAIRS = 100
_BRACE = re.compile(rb"[{}]")


class ParseSnapshot(NamedTuple):
    tree: Tree
    source: bytes


class ParseResult(NamedTuple):
    source: bytes
    root: Node
    unparsed_ranges: list[LineRange]
    snapshot: ParseSnapshot  # before error recovery; pass it to the next parse as `previous`


def parse_source(
    original: bytes, grammar: Grammar, previous: ParseSnapshot | None = None
) -> ParseResult:
    syntax, parser = grammar.syntax, Parser(grammar.parser_language)
    source, discarded_ranges = syntax.prepare_source(original), []
    tree = (
        _reparse_source(parser, source, previous)
        if previous
        else _parse_with_timeout(parser, source)
    )
    root, snapshot = tree.root_node, ParseSnapshot(tree, source)
    if root.has_error and (repaired := syntax.repair_source(source)) != source:
        source, root = repaired, _parse_with_timeout(parser, repaired).root_node
    errors = list(_iter_errors(root))
    if brace_errors := [
        _get_error_span(error) for error in errors if _contains_brace(error, source)
    ]:
        source, spans = syntax.isolate_errors(source, brace_errors[:_MAX_REPAIRS], parser)
        if spans:
            root = _parse_with_timeout(parser, source).root_node
            errors = list(_iter_errors(root))
            discarded_ranges = [
                _get_line_range(root.descendant_for_byte_range(*span) or root) for span in spans
            ]
    error_ranges = [
        _get_line_range(_get_affected_node(error))
        for error in errors
        if not syntax.is_ignorable_error(error)
    ]
    if errors:
        error_ranges += _convert_to_line_ranges(source, list(syntax.find_lost_spans(source, root)))
    return ParseResult(source, root, _merge_ranges(discarded_ranges + error_ranges), snapshot)


def _reparse_source(parser: Parser, source: bytes, previous: ParseSnapshot) -> Tree:
    """Parse incrementally. If the errors changed, parse from scratch: recovery depends on reuse."""
    old_tree = apply_text_edits(*previous, source)
    tree = _parse_with_timeout(parser, source, old_tree)
    if tree.root_node.has_error:
        old, new = (
            [(error.byte_range, error.has_changes) for error in _iter_errors(version.root_node)]
            for version in (old_tree, tree)
        )
        tree = tree if old == new else _parse_with_timeout(parser, source)
    return tree


def _parse_with_timeout(parser: Parser, source: bytes, old_tree: Tree | None = None) -> Tree:
    """Raise UnmeasurableError after MAX_PARSE_SECONDS. Only a parse with a read callback can be
    cancelled, but its tree has slow text access, so a large file is then reparsed from bytes.
    """
    reused: dict[str, Any] = {"old_tree": old_tree} if old_tree else {}  # None is rejected
    if len(source) < _UNTIMED_PARSE_BYTES:
        return parser.parse(source, **reused)
    # The wall clock expires first, and is cheaper to read than CPU time.
    wall_deadline, deadline = (clock() + MAX_PARSE_SECONDS for clock in (monotonic, process_time))
    try:
        tree = parser.parse(
            lambda offset, _: source[offset : offset + _UNTIMED_PARSE_BYTES],
            progress_callback=lambda *_: monotonic() > wall_deadline and process_time() > deadline,
            **reused,
        )
    except ValueError:
        raise UnmeasurableError(f"takes over {MAX_PARSE_SECONDS} seconds to parse") from None
    return parser.parse(source, tree)


def _iter_errors(root: Node) -> Iterator[Node]:
    """The outermost error nodes, and the missing tokens."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        broken = [] if node.is_error else [child for child in node.children if child.has_error]
        pending += broken
        if not broken:
            yield node


def _contains_brace(error: Node, source: bytes) -> bool:
    return error.type == "}" or _BRACE.search(source, *error.byte_range) is not None


def _get_error_span(error: Node) -> Span:
    """Return the span of `error`, or of its parent if it is a missing token."""
    return ((error.is_missing and error.parent) or error).byte_range


def _get_affected_node(error: Node) -> Node:
    """A missing `}` may belong anywhere in its block, so the whole block is affected."""
    return (error.type == "}" and error.parent) or error


def _convert_to_line_ranges(source: bytes, spans: list[Span]) -> list[LineRange]:
    newlines = [match.start() for match in re.finditer(rb"\n", source)] if spans else []
    return [
        (bisect_left(newlines, start) + 1, bisect_left(newlines, end - 1) + 1)
        for start, end in spans
    ]


def find_recovered_declarations(root: Node, grammar: Grammar) -> Iterator[LineRange]:
    """Yield the declarations that were parsed without error inside an error node."""
    kinds = grammar.get_kind_ids(grammar.syntax.declarations)
    for error in _iter_errors(root):
        for child in error.children:
            if child.kind_id in kinds and not child.has_error:
                yield _get_line_range(child)


def _get_line_range(node: Node) -> LineRange:
    first = node.start_point[0] + 1
    return first, max(first, node.end_point[0] + (node.end_point[1] > 0))


def _merge_ranges(ranges: Iterable[LineRange]) -> list[LineRange]:
    merged: list[LineRange] = []
    for first, last in sorted(ranges):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged
