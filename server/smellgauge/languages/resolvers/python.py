"""Resolves Python imports to files."""

from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from posixpath import dirname, join

from smellgauge.core.facts import LoadImport

_INITIALIZER = "__init__.py"


class PythonResolver:
    def __init__(self, paths: Collection[str], root_package: str) -> None:
        """`root_package` is the name of the project's root, if that is a package itself."""
        self._files = {
            path.rpartition(".")[0]: path for path in paths if not path.endswith(".pyi")
        }  # by their path without the extension
        self._packages = {dirname(path) for path in paths if self.is_package_index(path)}
        self._files |= {package: join(package, _INITIALIZER) for package in self._packages}
        self._root_package = root_package
        self._top_packages: dict[str, list[str]] = defaultdict(list)  # their parents, by name
        for package in filter(None, self._packages):
            parent, _, name = package.rpartition("/")
            if not self._is_in_package(parent):
                self._top_packages[name].append(parent)
        self._resolved: dict[tuple[str, str], str | None] = {}

    def is_package_index(self, path: str) -> bool:
        return path.rpartition("/")[2] == _INITIALIZER

    def is_reexport(self, imported: LoadImport) -> bool:
        """Every import of `__init__.py` adds a name to its package."""
        return True

    def resolve_import(self, importer: str, imported: LoadImport) -> tuple[str, str] | None:
        key = importer.rpartition("/")[0], imported.module
        if key not in self._resolved:
            self._resolved[key] = self._find_module(*key)
        if (module := self._resolved[key]) is None:
            return None
        if imported.name and (submodule := self._files.get(join(module, imported.name))):
            return submodule, ""
        return (self._files[module], imported.name) if module in self._files else None

    def _find_module(self, directory: str, module: str) -> str | None:
        """Return its path without an extension. It may be a namespace package."""
        name = module.lstrip(".")
        if levels := len(module) - len(name):
            parts = directory.split("/") if directory else []
            if levels > len(parts) + 1:
                return None
            return "/".join(filter(None, parts[: len(parts) + 1 - levels] + name.split(".")))
        top, _, rest = name.partition(".")
        if top == self._root_package:
            return rest.replace(".", "/")
        for root in self._list_import_roots(directory, top):
            if (path := join(root, name.replace(".", "/"))) in self._directories_and_files:
                return path
        return None

    def _list_import_roots(self, directory: str, top: str) -> list[str]:
        """The enclosing directories outside any package, then the only parent of package `top`."""
        roots = [
            root
            for ancestor in _list_ancestors(directory)
            if not self._is_in_package(ancestor)
            for root in (ancestor, join(ancestor, "src"))
            if root not in self._packages
        ]
        parents = self._top_packages.get(top, [])
        return roots + parents if len(parents) == 1 else roots

    def _is_in_package(self, directory: str) -> bool:
        """A `src` directory is an import root, even with a stray `__init__.py` above it."""
        is_source_root = directory.rpartition("/")[2] == "src" and directory not in self._packages
        return not is_source_root and not self._packages.isdisjoint(_list_ancestors(directory))

    @cached_property
    def _directories_and_files(self) -> set[str]:
        directories = {stem.rpartition("/")[0] for stem in self._files}
        return set(self._files).union(*map(_list_ancestors, directories))


def _list_ancestors(directory: str) -> list[str]:
    """Return `directory` and its parents, up to the root, which is empty."""
    parts = directory.split("/") if directory else []
    return ["/".join(parts[:count]) for count in range(len(parts), -1, -1)]
