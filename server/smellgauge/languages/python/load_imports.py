"""Finds the imports that run when a Python module is loaded."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from smellgauge.core.facts import LoadImport, ModuleFacts

_IMPORTS = {"import_statement", "import_from_statement"}
_CONTAINERS = {
    *("block", "class_definition", "decorated_definition", "with_statement", "try_statement"),
    *("except_clause", "finally_clause", "else_clause", "for_statement", "while_statement"),
    *("match_statement", "case_clause"),
}
_FLAG = rb"(?:\w+\.)?_?(?:TYPE_CHECKING|MYPY)"
_NEVER_ON_LOAD = re.compile(
    rb"""[(\s]*(?:.*\band\s+)?(?:%s|False|0|__name__\s*==\s*["']__main__["'])(?:\s+and\b.*)?[)\s]*"""
    % _FLAG,
    re.DOTALL,
)
_ALWAYS_ON_LOAD = re.compile(rb"not\s+" + _FLAG)
_LAZY_MODULES = re.compile(rb"\n__lazy_modules__\b[^=]*=\s*[\[({]([^\])}]*)")
_STATEMENT = re.compile(r"(?:from\b([\w.\s]+?))?\bimport\b(.*)", re.DOTALL)
_LAYOUT = re.compile(r"#.*|[()\\]")


def parse_module_facts(root: Node, source: bytes) -> ModuleFacts:
    declared = _LAZY_MODULES.search(b"\n" + source) if b"__lazy_modules__" in source else None
    lazy_modules = re.findall(r"[\w.]+", declared[1].decode()) if declared else []
    imports = []
    for node in _iter_import_statements(root, source):
        start, end = node.byte_range
        names = _parse_statement(source[start:end])
        if names and not source[max(start - 8, 0) : start].rstrip(b" ").endswith(b"lazy"):
            lines = node.start_point[0] + 1, node.end_point[0] + 1
            imports += [LoadImport(*name, *lines) for name in names if name[0] not in lazy_modules]
    return ModuleFacts(imports)


def _iter_import_statements(container: Node, source: bytes) -> Iterator[Node]:
    for node in container.children:
        if (kind := node.type) in _IMPORTS:
            yield node
        elif kind == "if_statement":
            for branch in _iter_loaded_branches(node):
                yield from _iter_import_statements(branch, source)
        elif kind in _CONTAINERS and source.find(b"import ", *node.byte_range) >= 0:
            yield from _iter_import_statements(node, source)


def _iter_loaded_branches(statement: Node) -> Iterator[Node]:
    for branch in (statement, *statement.children_by_field_name("alternative")):
        condition = branch.child_by_field_name("condition")
        text = (condition.text or b"") if condition else b""
        body = branch.child_by_field_name("consequence" if condition else "body")
        if body and not _NEVER_ON_LOAD.fullmatch(text):
            yield body
        if _ALWAYS_ON_LOAD.fullmatch(text):
            return


@lru_cache(maxsize=4096)
def _parse_statement(text: bytes) -> list[tuple[str, str, str]]:
    """Return the module, name and alias of each import that is not of the standard library."""
    statement = _STATEMENT.match(_LAYOUT.sub(" ", text.decode()))
    if statement is None:
        return []
    source = "".join((statement[1] or "").split())
    imports = [
        (source, words[0], words[-1]) if source else (words[0], "", words[-1].partition(".")[0])
        for words in map(str.split, statement[2].split(","))
        if words
    ]
    return [entry for entry in imports if entry[0].partition(".")[0] not in sys.stdlib_module_names]
