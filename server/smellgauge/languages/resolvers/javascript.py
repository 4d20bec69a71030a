"""Resolves the specifiers of JavaScript and TypeScript imports to files."""

import re
from collections.abc import Collection, Iterator
from posixpath import dirname, join, normpath

from smellgauge.core.facts import LoadImport
from smellgauge.languages.resolvers.tsconfig import TsconfigRegistry

_EXTENSIONS = ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"
_SOURCE_EXTENSIONS = {"js": ("ts", "tsx"), "jsx": ("tsx",), "mjs": ("mts",), "cjs": ("cts",)}
_INDEX = re.compile(r"(?:^|/)index\.\w+$")
_DECLARATION_FILES = ".d.ts", ".d.mts", ".d.cts"


class JavaScriptResolver:
    def __init__(self, paths: Collection[str], configs: TsconfigRegistry) -> None:
        self._paths = {path for path in paths if not path.endswith(_DECLARATION_FILES)}
        self._configs = configs
        self._resolved: dict[tuple[str, str], str | None] = {}

    def is_package_index(self, path: str) -> bool:
        return _INDEX.search(path) is not None

    def is_reexport(self, imported: LoadImport) -> bool:
        return imported.is_reexport

    def resolve_import(self, importer: str, imported: LoadImport) -> tuple[str, str] | None:
        key = dirname(importer), imported.module
        if key not in self._resolved:
            existing = filter(self._paths.__contains__, self._iter_candidates(*key))
            self._resolved[key] = next(existing, None)
        return (path, imported.name) if (path := self._resolved[key]) else None

    def _iter_candidates(self, directory: str, specifier: str) -> Iterator[str]:
        if specifier.partition("/")[0] in (".", ".."):
            targets = [join(directory, specifier)]
        else:
            targets = self._configs.load_aliases(directory).expand_specifier(specifier)
        for target in targets:
            if target.rpartition("/")[2] not in ("", ".", ".."):
                yield (path := normpath(target))
                stem, _, extension = path.rpartition(".")
                yield from (f"{stem}.{source}" for source in _SOURCE_EXTENSIONS.get(extension, ()))
                yield from (path + extension for extension in _EXTENSIONS)
            index = normpath(join(target, "index"))
            yield from (index + extension for extension in _EXTENSIONS)
