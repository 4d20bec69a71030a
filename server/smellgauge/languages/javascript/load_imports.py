"""Finds the imports and `require` calls that run when a JavaScript module is loaded."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from smellgauge.core.facts import LoadImport, ModuleFacts
from smellgauge.languages.nodes import (
    get_children_of_kind,
    get_code_children,
    get_text,
    iter_descendants_of_kind,
)

type _Binding = tuple[str, str]  # the imported name and its alias

_DEFERRED = {
    *("function_declaration", "generator_function_declaration", "function_expression"),
    *("generator_function", "arrow_function", "class_body", "method_definition"),
    "ambient_declaration",
}
_TYPE_DECLARATIONS = {"interface_declaration", "type_alias_declaration", "ambient_declaration"}
_SPECIFIERS = "import_specifier", "export_specifier", "namespace_import", "namespace_export"
_NOT_LOADED = re.compile(rb"(?:import|export)\s+(?:type|typeof|defer)\b(?!\s*(?:,|from\s*[\"']))")
_TYPE_SPECIFIER = re.compile(r"type(?:of)?\s+(?!as\s+\w+$)")
_REQUIRE = re.compile(rb"""require\s*\(\s*["']([^"']+)["']\s*,?\s*\)""")


def parse_module_facts(root: Node, source: bytes) -> ModuleFacts:
    module = ModuleFacts([])
    for statement in root.named_children:
        kind = statement.type
        if kind in ("import_statement", "export_statement"):
            if _NOT_LOADED.match(source, statement.start_byte):
                continue
            if kind == "import_statement" or statement.child_by_field_name("source"):
                module.imports += _parse_statement(statement)
                continue
            module.exports += _iter_exported_values(statement)
        module.imports += _iter_require_calls(statement, source)
    return module


def _parse_statement(statement: Node) -> Iterator[LoadImport]:
    """`import a = require("a")` has its source in a clause."""
    holder = next(iter(get_children_of_kind(statement, "import_require_clause")), statement)
    specifier = get_text(holder.child_by_field_name("source"))[1:-1]
    lines = statement.start_point[0] + 1, statement.end_point[0] + 1
    for name, alias in _list_bindings(statement) if specifier else ():
        yield LoadImport(
            specifier, name, alias, *lines, is_reexport=statement.type == "export_statement"
        )


def _list_bindings(statement: Node) -> list[_Binding]:
    if get_children_of_kind(statement, "*"):
        return [("*", "*")]
    clauses = get_children_of_kind(statement, "import_clause", "import_require_clause")
    defaults = [name for clause in clauses for name in get_children_of_kind(clause, "identifier")]
    specifiers = list(iter_descendants_of_kind(statement, *_SPECIFIERS))
    if not (defaults or specifiers):  # imported for its side effects
        return [("", "")]
    return [("default", get_text(name)) for name in defaults] + [
        (get_text(specifier.child_by_field_name("name")), get_text(specifier.children[-1]))
        for specifier in specifiers
        if not _TYPE_SPECIFIER.match(get_text(specifier))
    ]


def _iter_exported_values(statement: Node) -> Iterator[str]:
    declaration = statement.child_by_field_name("declaration")
    if declaration is None:
        for clause in get_children_of_kind(statement, "export_clause"):
            yield from (get_text(part.children[-1]) for part in get_code_children(clause))
    elif declaration.type not in _TYPE_DECLARATIONS:
        declarators = get_children_of_kind(declaration, "variable_declarator") or [declaration]
        yield from (get_text(declarator.child_by_field_name("name")) for declarator in declarators)


def _iter_require_calls(statement: Node, source: bytes) -> Iterator[LoadImport]:
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type in _DEFERRED or source.find(b"require", *node.byte_range) < 0:
            continue
        if node.type == "call_expression" and (
            call := _REQUIRE.fullmatch(source, *node.byte_range)
        ):
            lines = node.start_point[0] + 1, node.end_point[0] + 1
            yield LoadImport(call[1].decode(), "", "", *lines)
        else:
            pending += node.named_children[::-1]
