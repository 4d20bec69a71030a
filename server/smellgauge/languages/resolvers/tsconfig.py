"""Reads `baseUrl` and `paths` from tsconfig.json and jsconfig.json."""

import re
from collections.abc import Iterable
from pathlib import Path
from posixpath import dirname, join, normpath
from typing import NamedTuple

from msgspec import DecodeError, Struct, field, json

from smellgauge.core.errors import UnmeasurableError
from smellgauge.languages import detect_language, get_index_family
from smellgauge.system.files import read_bytes

_FILENAMES = "tsconfig.json", "jsconfig.json"
_STRING = rb'("(?:[^"\\]|\\.)*+")'
_COMMENT = re.compile(_STRING + rb"|//[^\n]*|/\*.*?(?:\*/|\Z)|\A\xef\xbb\xbf", re.DOTALL)
_TRAILING_COMMA = re.compile(_STRING + rb"|,(?=\s*[\]}])")


class _CompilerOptions(Struct, rename="camel"):
    base_url: str | None = None
    paths: dict[str, list[str]] | None = None


class _Reference(Struct):
    path: str


class _ConfigFile(Struct, rename="camel"):
    compiler_options: _CompilerOptions = field(default_factory=_CompilerOptions)
    extends: str | list[str] = []
    references: list[_Reference] = []


class PathAliases(NamedTuple):
    """Directories are relative to the project's root."""

    base_directory: str | None = None  # `baseUrl`
    patterns: dict[str, list[str]] | None = None  # `paths`
    patterns_directory: str = ""  # of the file that defines `patterns`

    def expand_specifier(self, specifier: str) -> list[str]:
        """Return the paths to try. As in TypeScript, only the most specific pattern applies."""
        base = self.patterns_directory if self.base_directory is None else self.base_directory
        targets = [join(base, target) for target in self._match_patterns(specifier)]
        return targets if self.base_directory is None else [*targets, join(base, specifier)]

    def _match_patterns(self, specifier: str) -> list[str]:
        patterns = self.patterns or {}
        if specifier in patterns:
            return patterns[specifier]
        for pattern in sorted(patterns, key=lambda pattern: -pattern.find("*")):
            prefix, star, suffix = pattern.partition("*")
            if star and specifier.startswith(prefix) and specifier.endswith(suffix):
                matched = specifier.removeprefix(prefix).removesuffix(suffix)
                return [target.replace("*", matched) for target in patterns[pattern]]
        return []


class TsconfigRegistry:
    """Reads nothing outside `root`. A file that is not valid defines no aliases."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._by_directory: dict[str, PathAliases] = {}

    def load_aliases(self, directory: str) -> PathAliases:
        """Return those of the nearest configuration file."""
        if directory not in self._by_directory:
            paths = (join(directory, filename) for filename in _FILENAMES)
            if path := next((path for path in paths if (self._root / path).is_file()), None):
                aliases = self._read_aliases(path, set())
            else:
                aliases = self.load_aliases(dirname(directory)) if directory else PathAliases()
            self._by_directory[directory] = aliases
        return self._by_directory[directory]

    def collect_aliases(self, paths: Iterable[str]) -> dict[str, PathAliases]:
        """Return, by directory, the aliases that apply to the JavaScript files among `paths`."""
        directories = (
            dirname(path)
            for path in paths
            if (language := detect_language(path)) and get_index_family(language) == "javascript"
        )
        return {d: aliases for d in directories if any(aliases := self.load_aliases(d))}

    def _read_aliases(self, path: str, visited: set[str]) -> PathAliases:
        config, directory = self._read_config(path, visited), dirname(path)
        options = config.compiler_options
        base = None if options.base_url is None else normpath(join(directory, options.base_url))
        aliases = PathAliases(base, options.paths, directory if options.paths else "")
        parents = [config.extends] if isinstance(config.extends, str) else config.extends
        for parent in (name for name in reversed(parents) if name.startswith(".")):
            parent_path = normpath(join(directory, parent.removesuffix(".json") + ".json"))
            aliases = _inherit_aliases(aliases, self._read_aliases(parent_path, visited))
        # A solution file leaves the options to the files next to it, such as tsconfig.app.json.
        references = (normpath(join(directory, reference.path)) for reference in config.references)
        for sibling in (name for name in references if dirname(name) == directory):
            aliases = _inherit_aliases(aliases, self._read_aliases(sibling, visited))
        return aliases

    def _read_config(self, path: str, visited: set[str]) -> _ConfigFile:
        if path in visited or "\0" in path or path.startswith(("../", "/")):
            return _ConfigFile()
        visited.add(path)
        try:
            text = _COMMENT.sub(rb"\1", read_bytes(self._root / path))
            return json.decode(_TRAILING_COMMA.sub(rb"\1", text), type=_ConfigFile)
        except UnmeasurableError, DecodeError, UnicodeError, RecursionError:
            return _ConfigFile()


def _inherit_aliases(own: PathAliases, parent: PathAliases) -> PathAliases:
    base = parent.base_directory if own.base_directory is None else own.base_directory
    return (parent if own.patterns is None else own)._replace(base_directory=base)
