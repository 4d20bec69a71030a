"""Copies a fragment's text into the new function: adapts jumps, stack levels and indentation."""

import ast
import io
import tokenize
from contextlib import suppress

from smellgauge.refactoring.python.bindings import JUMPS
from smellgauge.refactoring.python.exits import RESULT, ExitProtocol
from smellgauge.refactoring.python.module import Module, get_last_line
from smellgauge.refactoring.python.target import Fragment

_STRING_STARTS = tokenize.FSTRING_START, tokenize.TSTRING_START
_STRING_ENDS = tokenize.FSTRING_END, tokenize.TSTRING_END

type _Splice = tuple[int, int, int, str]  # a line, a start and an end column, and the new text


def render_body(fragment: Fragment, protocol: ExitProtocol, indentation: str) -> list[str]:
    module, region = fragment.target.module, fragment.region
    lines = module.lines[region.line - 1 : region.end_line]
    verbatim = _find_string_continuations(fragment)
    splices = [s for jump in fragment.jumps for s in _rewrite_jump(jump.node, protocol, module)]
    for node, level in fragment.stack_levels.items():
        start, end = (
            module.get_column(node.lineno, o or 0) for o in (node.col_offset, node.end_col_offset)
        )
        splices.append((node.lineno, start, end, str(level)))
    for line, start, end, text in sorted(splices, reverse=True):
        original = lines[line - region.line]
        lines[line - region.line] = original[:start] + text + original[end:]
    old = module.get_indentation(region.statements[0].span.line)
    body = [
        indentation + text.removeprefix(old)
        if index not in verbatim and text.startswith(old) and text.strip()
        else text
        for index, text in enumerate(lines)
    ]
    values = protocol.list_values(protocol.implied)
    if protocol.falls_through and values and not protocol.is_tail_call:
        body.append(f"{indentation}return {', '.join(values)}")
    return body


def _find_string_continuations(fragment: Fragment) -> set[int]:
    """Return the indexes of the fragment's lines that start inside a string literal."""
    strings = ast.Constant, ast.JoinedStr, ast.TemplateStr
    if not any(isinstance(n, strings) and n.lineno != n.end_lineno for n in fragment.nodes):
        return set()
    indexes: set[int] = set()
    starts = []
    with suppress(SyntaxError, tokenize.TokenError):  # verification rejects what this misses
        for token in tokenize.generate_tokens(io.StringIO(fragment.text + "\n").readline):
            if token.type in _STRING_STARTS:
                starts.append(token.start[0])
            elif token.type in _STRING_ENDS:
                indexes.update(range(starts.pop(), token.end[0]))
            elif token.type == tokenize.STRING:
                indexes.update(range(token.start[0], token.end[0]))
    return indexes


def _rewrite_jump(node: ast.stmt, protocol: ExitProtocol, module: Module) -> list[_Splice]:
    if protocol.is_tail_call:
        return []
    value = node.value if isinstance(node, ast.Return) and protocol.has_result else None
    values = protocol.list_values(JUMPS[type(node)], has_value=value is not None)
    line, end_line = node.lineno, get_last_line(node)
    start = module.get_column(line, node.col_offset)
    end = module.get_column(end_line, node.end_col_offset or 0)
    if value is None:
        return [(line, start, end, f"return {', '.join(values)}".rstrip())]
    prefix, suffix = ", ".join(values).split(RESULT)
    if len(values) > 1 and _is_bare_tuple(value, module):
        prefix, suffix = f"{prefix}(", f"){suffix}"
    operand_start = len(module.lines[line - 1]) - len(
        module.lines[line - 1][start + len("return") :].lstrip()
    )
    return [(line, start, operand_start, f"return {prefix}"), (end_line, end, end, suffix)]


def _is_bare_tuple(value: ast.expr, module: Module) -> bool:
    if not isinstance(value, ast.Tuple):
        return False
    text = ast.get_source_segment(module.text, value) or ""
    wrapped = ast.parse(f"[{text}]", mode="eval").body
    return text.endswith(",") or (isinstance(wrapped, ast.List) and len(wrapped.elts) > 1)
