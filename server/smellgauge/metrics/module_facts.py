"""Completes a file's load-time imports with the number of uses of each name."""

from collections import Counter
from itertools import chain

from msgspec.structs import replace
from tree_sitter import Node

from smellgauge.core.facts import ModuleFacts
from smellgauge.metrics.visitor import MetricsVisitor


def build_module_facts(visitor: MetricsVisitor, root: Node) -> ModuleFacts | None:
    syntax = visitor.syntax
    module = syntax.parse_module_facts(root, visitor.source)
    if module is None or not module.imports:
        return module
    scopes = visitor.counters, *visitor.finished_scopes
    streams = [scope.names for scope in scopes]
    if not syntax.erases_unused_imports:
        streams += [scope.types for scope in scopes]
    aliases = [imported.alias.encode() for imported in module.imports]
    use_counts = Counter(filter(set(aliases).__contains__, chain.from_iterable(streams)))
    module.imports = [
        replace(imported, use_count=use_counts[alias])
        for imported, alias in zip(module.imports, aliases, strict=True)
        if alias in use_counts
        or not (syntax.erases_unused_imports and alias)
        or imported.is_reexport
    ]
    return module
