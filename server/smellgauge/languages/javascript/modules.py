"""Parses ES module and CommonJS imports, and resolves their specifiers."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from smellgauge.core.facts import Import
from smellgauge.languages.namespaces import Namespaces, find_nearest
from smellgauge.languages.nodes import (
    get_children_of_kind,
    get_code_children,
    get_text,
    iter_descendants_of_kind,
)

_CURRENT_MODULE = ""  # the module that a file's own exports come from
_MODULE_SUFFIX = re.compile(r"(?:/?\bindex)?(?:(?:\.d)?\.[cm]?[jt]sx?)?$")
_REQUIRE = re.compile(r"""require\(\s*["']([^"']+)["']\s*\)(?:\.(\w+))?""")
_EXPORTS = re.compile(rb"module\.exports\s*=\s*(?:class\s+)?(\w+)")
_PROJECT_ALIAS = re.compile(r"^[@~#]/")


def parse_imports(node: Node) -> Iterator[Import]:
    module = _get_module_specifier(node)
    for clause in get_children_of_kind(node, "import_clause"):
        for part in get_code_children(clause):
            if part.type == "identifier":
                yield Import(get_text(part), module, "default")
        yield from _parse_specifiers(clause, module)


def parse_module_imports(root: Node) -> Iterator[Import]:
    """Yield `require` calls, and renamed exports as imports under their exported name."""
    for statement in root.named_children:
        kind = statement.type
        if kind == "export_statement":
            yield from _parse_exports(statement)
        elif kind in ("lexical_declaration", "variable_declaration"):
            for declarator in get_code_children(statement):
                yield from _parse_require(declarator)
        elif kind == "expression_statement" and (
            export_match := _EXPORTS.match(statement.text or b"")
        ):
            yield Import("default", _CURRENT_MODULE, export_match[1].decode())


def get_namespace(path: str) -> str:
    return _MODULE_SUFFIX.sub("", path, count=1)


def resolve_module(module: str, importer: str, namespaces: Namespaces) -> str | None:
    """A path that is not relative is a package, unless it ends the path of one of our files."""
    if module == _CURRENT_MODULE:
        return get_namespace(importer)
    if module.startswith("."):
        joined = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module))
        return "" if joined == "." else get_namespace(joined)
    if "/" not in module:
        return None
    ending = "/" + get_namespace(_PROJECT_ALIAS.sub("", module))
    candidates = namespaces.find_by_last_part(ending.rpartition("/")[2])
    return find_nearest(
        (candidate for candidate in candidates if f"/{candidate}".endswith(ending)), importer
    )


def _get_module_specifier(statement: Node) -> str:
    return get_text(statement.child_by_field_name("source")).strip("\"'")


def _parse_specifiers(node: Node, module: str) -> Iterator[Import]:
    kinds = ("import_specifier", "export_specifier", "namespace_import", "namespace_export")
    for child in iter_descendants_of_kind(node, *kinds):
        name = get_text(child.child_by_field_name("name"))
        yield Import(get_text(child.children[-1]), module, name)


def _parse_exports(statement: Node) -> Iterator[Import]:
    module = _get_module_specifier(statement)
    if get_children_of_kind(statement, "*"):
        yield Import("*", module)
    elif get_children_of_kind(statement, "export_clause", "namespace_export"):
        yield from (
            imported
            for imported in _parse_specifiers(statement, module)
            if module or imported.alias != imported.name
        )
    elif get_children_of_kind(statement, "default"):
        value = get_code_children(statement)[-1]
        name = value if value.type == "identifier" else value.child_by_field_name("name")
        if name:
            yield Import("default", _CURRENT_MODULE, get_text(name))


def _parse_require(declarator: Node) -> Iterator[Import]:
    target, value = declarator.child_by_field_name("name"), declarator.child_by_field_name("value")
    found = _REQUIRE.fullmatch(get_text(value)) if value and value.descendant_count < 16 else None
    if not (found and target):
        return
    if target.type == "identifier":
        yield Import(get_text(target), found[1], found[2] or "default")
        yield Import(get_text(target), found[1], found[2] or "")
    for part in get_code_children(target):
        name = part.child_by_field_name("key") or part
        yield Import(get_text(part.child_by_field_name("value") or part), found[1], get_text(name))
