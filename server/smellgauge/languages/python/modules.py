"""Parses Python imports and resolves module names."""

from collections.abc import Iterator

from tree_sitter import Node

from smellgauge.core.facts import Import
from smellgauge.languages.namespaces import Namespaces, find_nearest, join_namespace
from smellgauge.languages.nodes import get_text


def parse_imports(node: Node) -> Iterator[Import]:
    source = node.child_by_field_name("module_name")
    if source and any(child.type == "wildcard_import" for child in node.children):
        yield Import("*", get_text(source))
    for imported in node.children_by_field_name("name"):
        name = get_text(imported.child_by_field_name("name") or imported)
        alias = imported.child_by_field_name("alias")
        if source:
            yield Import(get_text(alias) if alias else name, get_text(source), name)
        elif alias:
            yield Import(get_text(alias), name)
        else:  # `import a.b` binds only `a`
            package = name.partition(".")[0]
            yield Import(package, package)


def get_namespace(path: str) -> str:
    return path.rpartition(".")[0].removesuffix("/__init__")


def resolve_module(module: str, importer: str, namespaces: Namespaces) -> str | None:
    """Any directory that is not a package may be on the import path; choose the nearest."""
    parts = module.lstrip(".").split(".")
    if levels := len(module) - len(module.lstrip(".")):
        return join_namespace("/".join(importer.split("/")[:-levels]), *parts)
    candidates = (
        join_namespace(top, *parts[1:])
        for top in namespaces.find_by_last_part(parts[0])
        if top.rpartition("/")[0] not in namespaces.declared
    )
    return find_nearest(
        (candidate for candidate in candidates if candidate in namespaces), importer
    )
