"""Finds the members that a new method's name must not collide with."""

import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.core.errors import IndexNotReadyError
from smellgauge.core.facts import Import, Members

_BASES_WITHOUT_PRIVATE_METHODS = {"ABC", "Generic", *dir(builtins)}


class ClassFamily:
    """A class, its subclasses, and the bases of all of them. Classes are matched by name."""

    def __init__(self, checked: CheckedFile, class_name: str) -> None:
        self._checked = checked
        self._name = class_name
        self._bases: dict[str, set[str]] = defaultdict(set)
        self._subclasses: dict[str, set[str]] = defaultdict(set)

    def get_members(self) -> frozenset[str]:
        classes = self._classes
        names = _compute_closure(
            _compute_closure([self._name], self._subclasses.get), self._bases.get
        )
        bodies = [members for name in names for members in classes.get(name, ())]
        methods = {method.name for body in bodies for method in body.methods}
        return frozenset(methods.union(field.name for body in bodies for field in body.fields))

    def has_known_members(self) -> bool:
        """Return False if a base is defined outside the project, or the index is not ready."""
        classes = self._classes
        ancestors = _compute_closure([self._name], self._bases.get)
        return all(name in classes or name in _BASES_WITHOUT_PRIVATE_METHODS for name in ancestors)

    @cached_property
    def _classes(self) -> dict[str, list[Members]]:
        classes: dict[str, list[Members]] = defaultdict(list)
        try:
            files = {**self._checked.store.get_all_facts()}
        except IndexNotReadyError:
            return classes
        files[self._checked.file.relative_path] = self._checked.facts
        modules = {part for path in files for part in path.removesuffix(".py").split("/")}
        modules |= {"", "abc", "typing", self._checked.project.root.name}  # "" if it is relative
        for facts in (f for f in files.values() if f.language == self._checked.facts.language):
            imports = {entry.alias: entry for entry in facts.imports}
            for entity in facts.entities:
                if entity.members:
                    classes[entity.name].append(entity.members)
                for written in entity.members.bases if entity.members else ():
                    base = _resolve_base(written, imports, modules)
                    self._bases[entity.name].add(base)
                    self._subclasses[base].add(entity.name)
        return classes


def _resolve_base(written: str, imports: dict[str, Import], project_modules: set[str]) -> str:
    """Return the class's own name. That of an external class matches no class of the project."""
    entry = imports.get(written.partition(".")[0])
    name = (entry.name if entry and "." not in written else "") or written.rpartition(".")[2]
    is_external = entry and entry.module.partition(".")[0] not in project_modules
    return f"external {name}" if is_external else name


def _compute_closure(
    roots: Iterable[str], get_neighbours: Callable[[str], set[str] | None]
) -> set[str]:
    found, pending = set(), set(roots)
    while pending:
        found.add(name := pending.pop())
        pending |= (get_neighbours(name) or set()) - found
    return found
