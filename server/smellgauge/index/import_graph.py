"""The graph of load-time imports. Edges and components are computed when first needed."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import NamedTuple, Protocol, override

from smellgauge.core.facts import LoadImport, ModuleFacts
from smellgauge.index.graphs import iter_components
from smellgauge.languages.resolvers.javascript import JavaScriptResolver
from smellgauge.languages.resolvers.python import PythonResolver
from smellgauge.languages.resolvers.tsconfig import TsconfigRegistry

type ModuleLoader = Callable[[str], ModuleFacts | None]

_FROM_INSIDE = "\0"  # ends the node of an index file as its own package sees it
_MAX_STAR_DEPTH = 20


class ImportSite(NamedTuple):
    path: str
    imported: LoadImport


type Edges = dict[str, list[ImportSite]]  # by target node


class ModuleResolver(Protocol):
    def is_package_index(self, path: str) -> bool: ...

    def is_reexport(self, imported: LoadImport) -> bool: ...

    def resolve_import(self, importer: str, imported: LoadImport) -> tuple[str, str] | None:
        """Return the imported file, and the name taken from it, if any."""


class ImportGraph(ABC):
    """Paths are relative to the project's root."""

    node_noun: str

    def __init__(self, paths: Collection[str], load_module: ModuleLoader) -> None:
        self.paths = paths
        self._load_module = load_module
        self._edges: dict[str, Edges] = {}
        self._components: dict[str, tuple[str, ...]] = {}

    @abstractmethod
    def list_nodes(self, path: str) -> list[str]:
        """Return the nodes to which the imports of `path` belong."""

    @abstractmethod
    def has_module(self, name: str) -> bool: ...

    @abstractmethod
    def _iter_edges(self, node: str) -> Iterator[tuple[str, ImportSite]]: ...

    def invalidate_file(self, path: str) -> None:
        """Call after the module facts of `path` have changed."""
        self._edges.clear()
        self._components.clear()

    def get_edges(self, node: str) -> Edges:
        if node not in self._edges:
            edges: Edges = {}
            for target, site in self._iter_edges(node):
                if get_module_name(target) != get_module_name(node):
                    edges.setdefault(target, []).append(site)
            self._edges[node] = edges
        return self._edges[node]

    def find_component(self, node: str) -> tuple[str, ...]:
        """Return the strongly connected component of `node`."""
        for component in iter_components(node, self.get_edges, self._components):
            self._components |= dict.fromkeys(component, tuple(sorted(component)))
        return self._components[node]


class ModuleGraph(ImportGraph):
    """A node is a file.

    Importing a package from outside loads all that its index file re-exports. From inside, the
    import leads to the file that defines the name, so that re-exports alone form no cycle.
    """

    node_noun = "module"

    def __init__(
        self, paths: Collection[str], load_module: ModuleLoader, resolver: ModuleResolver
    ) -> None:
        super().__init__(paths, load_module)
        self._resolver = resolver
        self._exports: dict[str, dict[str, tuple[str, str]]] = {}
        self._export_readers: set[str] = set()  # the nodes whose edges depend on `_exports`

    @override
    def list_nodes(self, path: str) -> list[str]:
        return [path, path + _FROM_INSIDE] if self._resolver.is_package_index(path) else [path]

    @override
    def has_module(self, name: str) -> bool:
        return name in self.paths

    @override
    def invalidate_file(self, path: str) -> None:
        stale = self.list_nodes(path)
        if path in self._exports:
            stale += self._export_readers
            self._exports, self._export_readers = {}, set()
        for node in stale:
            self._edges.pop(node, None)
        self._components.clear()

    @override
    def _iter_edges(self, node: str) -> Iterator[tuple[str, ImportSite]]:
        path = get_module_name(node)
        for imported, target, name in self._iter_resolved_imports(path):
            if node == path or not (
                self._resolver.is_reexport(imported) and _is_in_package(target, path)
            ):
                yield self._find_target_node(node, target, name), ImportSite(path, imported)

    def _iter_resolved_imports(self, path: str) -> Iterator[tuple[LoadImport, str, str]]:
        module = self._load_module(path)
        for imported in module.imports if module else ():
            if resolved := self._resolver.resolve_import(path, imported):
                yield imported, *resolved

    def _find_target_node(self, importer: str, target: str, name: str) -> str:
        while _is_in_package(importer, target) and self._resolver.is_package_index(target):
            self._export_readers.add(importer)
            origin = self._get_exports(target).get(name)
            if origin is None or origin[0] == target or not _is_in_package(origin[0], target):
                return target + _FROM_INSIDE
            if self._resolver.is_package_index(origin[0]) and _is_in_package(target, origin[0]):
                return target + _FROM_INSIDE  # two index files in one directory
            target, name = origin
        return target

    def _get_exports(self, path: str, depth: int = 0) -> dict[str, tuple[str, str]]:
        """Return the file and the name that each name of `path` comes from."""
        if path not in self._exports:
            exports = self._exports[path] = {}
            for imported, target, name in self._iter_resolved_imports(path):
                if name != "*":
                    exports[imported.alias] = target, name
                elif depth < _MAX_STAR_DEPTH:
                    exports |= {n: (target, n) for n in self._get_exports(target, depth + 1)}
            module = self._load_module(path)
            for name in module.exports if module else ():
                exports.setdefault(name, (path, name))
            exports.pop("", None)
        return self._exports[path]


class PackageGraph(ImportGraph):
    """A node is a declared package or namespace."""

    node_noun = "package"

    @override
    def list_nodes(self, path: str) -> list[str]:
        module = self._load_module(path)
        return [module.package] if module and module.package else []

    @override
    def has_module(self, name: str) -> bool:
        return name in self._packages

    @override
    def invalidate_file(self, path: str) -> None:
        self.__dict__.pop("_packages", None)
        super().invalidate_file(path)

    @override
    def _iter_edges(self, node: str) -> Iterator[tuple[str, ImportSite]]:
        for path, module in self._packages.get(node, ()):
            for imported in module.imports:
                if package := self._find_package(imported.module):
                    yield package, ImportSite(path, imported)

    def _find_package(self, name: str) -> str:
        """Strip a class and its members. A lowercase part is a package of another project."""
        stripped = ""
        while name and name not in self._packages:
            name, _, stripped = name.rpartition(".")
        return "" if stripped[:1].islower() else name

    @cached_property
    def _packages(self) -> dict[str, list[tuple[str, ModuleFacts]]]:
        packages = defaultdict(list)
        for path in sorted(self.paths):
            if (module := self._load_module(path)) and module.package:
                packages[module.package].append((path, module))
        return packages


def create_import_graph(
    family: str,
    paths: Collection[str],
    load_module: ModuleLoader,
    root_package: str,
    configs: TsconfigRegistry,
) -> ImportGraph:
    if family == "python":
        return ModuleGraph(paths, load_module, PythonResolver(paths, root_package))
    if family == "javascript":
        return ModuleGraph(paths, load_module, JavaScriptResolver(paths, configs))
    return PackageGraph(paths, load_module)


def get_module_name(node: str) -> str:
    return node.removesuffix(_FROM_INSIDE)


def _is_in_package(path: str, index_path: str) -> bool:
    return path.startswith(index_path[: index_path.rfind("/") + 1])
