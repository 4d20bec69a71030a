"""The metrics and traits that depend on other files: parts, inheritance and coupling."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter

from msgspec.structs import replace

from smellgauge.core.facts import Entity, Extension, FileFacts, Members, Method, Metrics, Trait
from smellgauge.index.mentions import Mention, MentionIndex
from smellgauge.index.partial_classes import merge_parts, sum_sizes
from smellgauge.index.symbols import ClassId, SymbolTable, get_last_name
from smellgauge.languages import LIZARD_LANGUAGES, get_family
from smellgauge.metrics.classes import RATIO_DIGITS

_NOT_INHERITED = {Trait.CONSTRUCTOR, Trait.FINAL}
_UNIMPLEMENTED = {Trait.ABSTRACT, Trait.STUB}


class ProjectIndex:
    """Is updated one file at a time, and computes class metrics lazily."""

    def __init__(self) -> None:
        self._families: dict[str, _FamilyIndex] = defaultdict(_FamilyIndex)
        self._family_of: dict[str, _FamilyIndex] = {}

    def update_file(self, path: str, facts: FileFacts | None) -> None:
        """Replace the facts of `path`, or remove the file if `facts` is None."""
        old = self._family_of.pop(path, None)
        is_indexed = facts is not None and facts.language not in LIZARD_LANGUAGES
        new = self._families[get_family(facts.language)] if facts and is_indexed else None
        if old and old is not new:
            old.update_file(path, None)
        if new:
            new.update_file(path, facts)
            self._family_of[path] = new

    def link_entity(self, path: str, entity: Entity) -> Entity:
        """Return `entity` with its cross-file metrics and traits."""
        family = self._family_of.get(path)
        if family is None or entity.kind == "file":
            return entity
        return (family.link_class if entity.members else family.link_method)(path, entity)

    def merge_class_parts(self, path: str, entity: Entity) -> Entity:
        """Return the class merged with its other parts. Cheaper than `link_entity`."""
        family = self._family_of.get(path)
        return family.merge_class_parts(path, entity) if family else entity

    def get_class_size(self, path: str, entity: Entity) -> Metrics:
        """Return upper bounds of the merged class's size metrics, without merging it."""
        family = self._family_of.get(path)
        return family.get_class_size(path, entity) if family else entity.metrics

    def find_owner(self, path: str, entity: Entity) -> ClassId | None:
        """The class that a method belongs to, or the main part of a class."""
        family = self._family_of.get(path)
        return family.find_owner(path, entity) if family else None


class _FamilyIndex:
    """The files whose classes can name each other."""

    def __init__(self) -> None:
        self._symbols = SymbolTable()
        self._files: dict[str, FileFacts] = {}
        # Methods defined outside their class: by its last name, and then by how they name it.
        self._extenders: dict[str, dict[Mention, list[Extension]]] = defaultdict(dict)
        self._merged_classes: dict[ClassId, Entity] = {}
        self._sizes: dict[ClassId, Metrics] = {}
        self._method_traits: dict[ClassId, dict[str, set[Trait]]] = {}
        self._uses: dict[ClassId, set[ClassId]] = {}
        self._extensions: dict[str, dict[ClassId | None, list[tuple[str, Extension]]]] = {}

    def update_file(self, path: str, facts: FileFacts | None) -> None:
        old = self._files.pop(path, None)
        for extension in old.extensions if old else ():
            self._extenders[get_last_name(extension.owner)].pop(
                (path, extension.scope, extension.owner), None
            )
        if facts:
            self._files[path] = facts
            for extension in () if facts.is_generated else facts.extensions:
                mention = path, extension.scope, extension.owner
                self._extenders[get_last_name(extension.owner)].setdefault(mention, []).append(
                    extension
                )
        self._symbols.update_file(path, facts)
        if "_mentions" in self.__dict__:
            self._mentions.update_file(path, old, facts)
        caches = (
            self._merged_classes,
            self._sizes,
            self._method_traits,
            self._uses,
            self._extensions,
        )
        for table in caches:
            table.clear()

    def merge_class_parts(self, path: str, entity: Entity) -> Entity:
        if Trait.OPEN not in entity.traits:
            return entity
        class_id = self._symbols.find_main_part(ClassId(path, entity.qualified_name))
        merged = self._get_merged_class(class_id)
        if class_id.path == path and merged.line == entity.line:
            return merged
        if not self._symbols.has_partial_classes(path):  # an alternative definition
            return entity
        traits = merged.traits | {Trait.CONTINUATION}
        return replace(entity, traits=traits, metrics=merged.metrics, members=merged.members)

    def get_class_size(self, path: str, entity: Entity) -> Metrics:
        class_id = self._symbols.find_main_part(ClassId(path, entity.qualified_name))
        if class_id not in self._sizes:
            self._sizes[class_id] = sum_sizes(*self._find_parts_and_extensions(class_id))
        return {name: max(n, entity.metrics[name]) for name, n in self._sizes[class_id].items()}

    def link_class(self, path: str, entity: Entity) -> Entity:
        entity = self.merge_class_parts(path, entity)
        class_id = self._symbols.find_main_part(ClassId(path, entity.qualified_name))
        added = self._compute_metrics(class_id, entity.members or Members())
        return replace(entity, metrics=entity.metrics | added)

    def link_method(self, path: str, entity: Entity) -> Entity:
        owner = self.find_owner(path, entity)
        if owner is None:
            return entity
        members, traits = self._get_members(owner), set(entity.traits)
        if Trait.OPEN in traits:
            traits |= self._get_declared_traits(owner).get(entity.name, set())
        if any(
            method.name == entity.name for method in self._iter_inherited_methods(owner, members)
        ):
            traits.add(Trait.OVERRIDE)
        return replace(entity, traits=frozenset(traits))

    def find_owner(self, path: str, entity: Entity) -> ClassId | None:
        name = entity.qualified_name
        if entity.kind == "function":
            name = name[: -len(entity.name) - 1]
        if self._symbols.get_entities(ClassId(path, name)):
            return self._symbols.find_main_part(ClassId(path, name))
        extensions = self._files[path].extensions if Trait.OPEN in entity.traits else ()
        index = bisect_left(extensions, entity.line, key=lambda extension: extension.line)
        found = next(
            (
                extension
                for extension in extensions[index : index + 1]
                if extension.line == entity.line
            ),
            None,
        )
        return (
            self._symbols.resolve_class(ClassId(path, found.scope), found.owner) if found else None
        )

    def _get_declared_traits(self, class_id: ClassId) -> dict[str, set[Trait]]:
        if class_id not in self._method_traits:
            by_name = self._method_traits[class_id] = defaultdict(set)
            for method in self._get_members(class_id).methods:
                by_name[method.name] |= method.traits
        return self._method_traits[class_id]

    def _compute_metrics(self, class_id: ClassId, members: Members) -> Metrics:
        inherited_names = {
            method.name
            for method in self._iter_inherited_methods(class_id, members)
            if method.traits.isdisjoint(_UNIMPLEMENTED)
        }
        overridden = inherited_names.intersection(method.name for method in members.methods)
        users = {
            self._resolve_mention(mention)
            for mention in self._mentions.find_mentions(get_last_name(class_id.qualified_name))
        }
        return {
            "override_ratio": round(len(overridden) / (len(inherited_names) or 1), RATIO_DIGITS),
            "fan_in": sum(class_id in self._find_dependencies(user) for user in users if user),
            "fan_out": len(self._find_dependencies(class_id)),
            "dit": self._compute_inheritance_depth(class_id, members.bases, {class_id: 0}),
        }

    def _resolve_mention(self, mention: Mention) -> ClassId | None:
        path, scope, owner = mention
        user = ClassId(path, scope)
        return (
            self._symbols.resolve_class(user, owner)
            if owner
            else self._symbols.find_main_part(user)
        )

    def _find_parts(self, class_id: ClassId) -> list[tuple[str, Entity]]:
        first = self._symbols.get_entities(class_id)[0]
        if not (self._symbols.has_partial_classes(class_id.path) and Trait.OPEN in first.traits):
            return [(class_id.path, first)]
        return [
            (path, entity)
            for path in self._symbols.find_part_paths(class_id)
            if path == class_id.path or not self._files[path].is_generated
            for entity in self._symbols.get_entities(class_id._replace(path=path))
            if Trait.OPEN in entity.traits
        ]

    def _find_extensions(self, class_id: ClassId) -> list[tuple[str, Extension]]:
        name = get_last_name(class_id.qualified_name)
        if name not in self._extensions:
            by_owner = self._extensions[name] = defaultdict(list)
            extenders = self._extenders.get(name, {})
            for mention in sorted(extenders, key=itemgetter(0)):
                by_owner[self._resolve_mention(mention)] += [
                    (mention[0], extension) for extension in extenders[mention]
                ]
        return self._extensions[name].get(class_id, [])

    def _find_parts_and_extensions(self, class_id: ClassId) -> tuple[list[Entity], list[Extension]]:
        parts, extensions = self._find_parts(class_id), self._find_extensions(class_id)
        return [part for _, part in parts], [extension for _, extension in extensions]

    def _get_merged_class(self, class_id: ClassId) -> Entity:
        if class_id not in self._merged_classes:
            parts, extensions = self._find_parts_and_extensions(class_id)
            is_split = len(parts) > 1 or extensions
            self._merged_classes[class_id] = (
                merge_parts(parts, extensions) if is_split else parts[0]
            )
        return self._merged_classes[class_id]

    def _get_members(self, class_id: ClassId) -> Members:
        return self._get_merged_class(class_id).members or Members()

    def _resolve_parents(self, class_id: ClassId, names: list[str]) -> list[ClassId | None]:
        return [self._symbols.resolve_class(class_id, name, exclude_self=True) for name in names]

    def _iter_inherited_methods(self, class_id: ClassId, members: Members) -> Iterator[Method]:
        seen, pending = {class_id}, [(class_id, members)]
        while pending:
            child, own = pending.pop()
            for parent in self._resolve_parents(child, own.bases + own.interfaces):
                if parent and parent not in seen:
                    seen.add(parent)
                    pending.append((parent, parent_members := self._get_members(parent)))
                    yield from (
                        m for m in parent_members.methods if m.traits.isdisjoint(_NOT_INHERITED)
                    )

    def _compute_inheritance_depth(
        self, class_id: ClassId, bases: list[str], depths: dict[ClassId, int]
    ) -> int:
        """Return the longest inheritance path. A class being visited counts as 0 in a cycle."""
        parents = self._resolve_parents(class_id, bases)
        for parent in parents:
            if parent and parent not in depths:
                depths[parent] = 0
                depths[parent] = self._compute_inheritance_depth(
                    parent, self._get_members(parent).bases, depths
                )
        return max((1 + (depths[parent] if parent else 0) for parent in parents), default=0)

    def _find_dependencies(self, user: ClassId) -> set[ClassId]:
        """Return the project classes that `user` refers to, excluding nested and enclosing ones."""
        if user not in self._uses:
            found = set(self._resolve_parents(user, self._get_members(user).bases))
            pieces = [(path, part.members) for path, part in self._find_parts(user) if part.members]
            pieces += [(path, extension.members) for path, extension in self._find_extensions(user)]
            for path, members in pieces:
                scope = ClassId(path, user.qualified_name)
                found.update(
                    self._symbols.resolve_use(scope, n.decode()) for n in members.references
                )
            self._uses[user] = {
                found_class
                for found_class in found
                if found_class and not _is_same_or_nested(found_class, user)
            }
        return self._uses[user]

    @cached_property
    def _mentions(self) -> MentionIndex:
        """Built on the first fan-in query."""
        mentions = MentionIndex()
        for path, facts in self._files.items():
            mentions.update_file(path, None, facts)
        return mentions


def _is_same_or_nested(first: ClassId, second: ClassId) -> bool:
    """Whether the two are one class, or one is declared inside the other."""
    short, long = sorted((f"{first.qualified_name}.", f"{second.qualified_name}."), key=len)
    return first.path == second.path and long.startswith(short)
