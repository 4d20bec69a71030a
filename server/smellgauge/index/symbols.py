"""Resolves class names through scopes, imports and re-exports."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from smellgauge.core.facts import Entity, FileFacts, Import, Trait
from smellgauge.languages import load_syntax
from smellgauge.languages.namespaces import Namespaces, find_nearest, join_namespace

_Seen = set[tuple[str, str]]


class ClassId(NamedTuple):
    path: str
    qualified_name: str


def get_last_name(dotted_name: str) -> str:
    return dotted_name.rpartition(".")[2]


class _FileSymbols:
    def __init__(self, path: str, facts: FileFacts) -> None:
        self.path = path
        self.syntax = load_syntax(facts.language)
        self.namespace = self.syntax.get_namespace(path)
        self.classes: dict[str, list[Entity]] = {}  # parts and alternatives share a name
        for entity in facts.entities:
            if entity.members:
                self.classes.setdefault(entity.qualified_name, []).append(entity)
        self._imports = facts.imports

    @cached_property
    def imports(self) -> dict[str, list[Import]]:
        by_alias: dict[str, list[Import]] = defaultdict(list)
        for imported in self._imports:
            by_alias[imported.alias].append(imported)
        return by_alias


class SymbolTable:
    """The classes and imports of files in one language. Paths are relative and joined by `/`."""

    def __init__(self) -> None:
        self._files: dict[str, _FileSymbols] = {}
        self._definers: dict[tuple[str, str], set[str]] = defaultdict(set)  # of a class: paths
        self._modules: dict[str, dict[str, _FileSymbols]] = defaultdict(
            dict
        )  # files that re-export
        self._global_imports: dict[str, list[Import]] = {}
        self._located: dict[tuple[str, str], str | None] = {}

    def update_file(self, path: str, facts: FileFacts | None) -> None:
        """Replace the facts of `path`, or remove the file if `facts` is None."""
        if old := self._files.pop(path, None):
            self._modules[old.namespace].pop(path, None)
            self._global_imports.pop(path, None)
            for name in old.classes:
                self._definers[old.namespace, name].discard(path)
        if facts:
            new = self._files[path] = _FileSymbols(path, facts)
            if new.syntax.files_are_modules:
                self._modules[new.namespace][path] = new
            if global_imports := [imported for imported in facts.imports if imported.alias == "**"]:
                self._global_imports[path] = global_imports
            for name in new.classes:
                self._definers[new.namespace, name].add(path)
        if not (old and facts):
            self.__dict__.pop("_namespaces", None)
            self._located.clear()

    def get_entities(self, class_id: ClassId) -> list[Entity]:
        file = self._files.get(class_id.path)
        return file.classes.get(class_id.qualified_name, []) if file else []

    def has_partial_classes(self, path: str) -> bool:
        return self._files[path].syntax.has_partial_classes

    def find_part_paths(self, class_id: ClassId) -> list[str]:
        """The files that hold a partial class, the main one first. Otherwise its own file."""
        file, name = self._files[class_id.path], class_id.qualified_name
        if not file.syntax.has_partial_classes or Trait.OPEN not in file.classes[name][0].traits:
            return [file.path]
        paths = self._definers[file.namespace, name]
        partial = (
            part_path
            for part_path in paths
            if Trait.OPEN in self._files[part_path].classes[name][0].traits
        )
        return sorted(partial, key=lambda path: (len(path), path))

    def find_main_part(self, class_id: ClassId) -> ClassId:
        return ClassId(self.find_part_paths(class_id)[0], class_id.qualified_name)

    def resolve_class(
        self, user: ClassId, name: str, *, exclude_self: bool = False
    ) -> ClassId | None:
        """Return the project class that `name` refers to in `user`, or None. With `exclude_self`,
        skip `user`: `class A(A)` extends an imported `A`.
        """
        found = map(
            self.find_main_part, self._iter_candidates(self._files[user.path], user[1], name)
        )
        return next(
            (found_class for found_class in found if not exclude_self or found_class != user), None
        )

    def resolve_use(self, user: ClassId, name: str) -> ClassId | None:
        """Like `resolve_class`, but `Class::member` also resolves to the class."""
        owner = name.rpartition(".")[0]
        return self.resolve_class(user, name) or (
            self.resolve_class(user, owner) if owner else None
        )

    @cached_property
    def _namespaces(self) -> Namespaces:
        return Namespaces(file.namespace for file in self._files.values())

    def _iter_candidates(self, file: _FileSymbols, scope: str, name: str) -> Iterator[ClassId]:
        candidates = [name]
        while scope:
            candidates.insert(-1, f"{scope}.{name}")
            scope = scope.rpartition(".")[0]
        yield from (
            ClassId(file.path, candidate) for candidate in candidates if candidate in file.classes
        )
        if name.partition(".")[0] in file.imports:
            yield from self._find_imported(file, name, set())
            return
        if file.syntax.sees_outer_namespaces:
            for candidate in candidates[:-1]:
                yield from self._find_defined(file.namespace, candidate, file)
        yield from self._find_imported(file, name, set())
        yield from self._find_defined(file.namespace, name, file)

    def _find_defined(self, namespace: str, name: str, user: _FileSymbols) -> Iterator[ClassId]:
        if paths := self._definers.get((namespace, name)):
            yield ClassId(find_nearest(paths, user.path) or "", name)

    def _find_imported(self, file: _FileSymbols, name: str, seen: _Seen) -> Iterator[ClassId]:
        head, dot, rest = name.partition(".")
        for imported in file.imports.get(head, ()):
            target = f"{imported.name}{dot}{rest}" if imported.name else rest
            yield from self._find_in_namespace(
                self._resolve_module(file, imported.module), target, file, seen
            )
        global_imports = (
            imported for imports in self._global_imports.values() for imported in imports
        )
        for imported in (*file.imports.get("*", ()), *global_imports):
            target = f"{imported.name}.{name}" if imported.name else name
            yield from self._find_in_namespace(
                self._resolve_module(file, imported.module), target, file, seen
            )

    def _find_in_namespace(
        self, namespace: str | None, name: str, user: _FileSymbols, seen: _Seen
    ) -> Iterator[ClassId]:
        # `seen` ends import cycles; the bound on dots ends those that lengthen the name.
        if namespace is None or not name or (namespace, name) in seen or name.count(".") > 16:
            return
        seen.add((namespace, name))
        yield from self._find_defined(namespace, name, user)
        if user.syntax.files_are_modules:
            for _, file in sorted(self._modules.get(namespace, {}).items()):
                yield from self._find_imported(file, name, seen)
            head, _, rest = name.partition(".")
            yield from self._find_in_namespace(join_namespace(namespace, head), rest, user, seen)

    def _resolve_module(self, file: _FileSymbols, module: str) -> str | None:
        key = file.path, module
        if key not in self._located:
            self._located[key] = file.syntax.resolve_module(module, file.path, self._namespaces)
        return self._located[key]
