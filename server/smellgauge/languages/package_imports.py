"""Finds the package of a Java or C# file, and the packages that it imports."""

from collections.abc import Iterator

from tree_sitter import Node

from smellgauge.core.facts import LoadImport, ModuleFacts
from smellgauge.languages.nodes import get_children_of_kind, get_code_children, get_dotted_name

_JAVA_NAMES = "scoped_identifier", "identifier"
_CSHARP_NAMESPACES = "namespace_declaration", "file_scoped_namespace_declaration"


def parse_java_package(root: Node, source: bytes) -> ModuleFacts:
    packages = [name for _, name in _iter_java_names(root, "package_declaration")]
    imports = [_create_import(*entry) for entry in _iter_java_names(root, "import_declaration")]
    return ModuleFacts(imports, packages[0] if packages else "")


def parse_csharp_namespace(root: Node, source: bytes) -> ModuleFacts:
    """A file belongs to the first namespace that it declares."""
    names, directives = [], []
    scope: Node | None = root
    while scope:
        directives += get_children_of_kind(scope, "using_directive")
        declarations = get_children_of_kind(scope, *_CSHARP_NAMESPACES)[:1]
        names += [get_dotted_name(node.child_by_field_name("name")) for node in declarations]
        scope = declarations[0].child_by_field_name("body") if declarations else None
    imports = [
        _create_import(directive, get_dotted_name(parts[-1]))
        for directive in directives
        if (parts := get_code_children(directive))
    ]
    return ModuleFacts(imports, ".".join(names))


def _iter_java_names(root: Node, kind: str) -> Iterator[tuple[Node, str]]:
    for declaration in get_children_of_kind(root, kind):
        for name in get_children_of_kind(declaration, *_JAVA_NAMES):
            yield declaration, get_dotted_name(name)


def _create_import(declaration: Node, dotted_name: str) -> LoadImport:
    lines = declaration.start_point[0] + 1, declaration.end_point[0] + 1
    return LoadImport(dotted_name, "", dotted_name.rpartition(".")[2], *lines)
