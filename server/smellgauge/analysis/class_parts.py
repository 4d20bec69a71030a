"""Finds the code of a class that is outside its declaration, as in Go, C++ and C#."""

from collections.abc import Iterator

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.core.facts import Entity, FileFacts, Trait
from smellgauge.index.symbols import get_last_name


def find_class_parts(checked: CheckedFile, class_: Entity) -> list[tuple[str, Entity]]:
    """Return the methods and partial declarations, each with its path from the project's root."""
    view = checked.store.get_index_view(checked.file)
    if class_.kind != "class" or Trait.OPEN not in class_.traits or view is None:
        return []
    index, key_prefix = view.get_parts_index(), checked.project.tree.key_prefix
    owner = index.find_owner(view.key, class_)
    return [
        (path, entity)
        for path, facts in checked.store.get_all_facts().items()
        for entity in _iter_candidates(facts, class_)
        if owner and index.find_owner(key_prefix + path, entity) == owner
        if path != checked.file.relative_path or not class_.line <= entity.line <= class_.end_line
    ]


def _iter_candidates(facts: FileFacts, class_: Entity) -> Iterator[Entity]:
    method_lines = {e.line for e in facts.extensions if get_last_name(e.owner) == class_.name}
    for entity in () if facts.is_generated else facts.entities:
        is_method = entity.kind == "function" and entity.line in method_lines
        if is_method or (entity.kind == "class" and entity.qualified_name == class_.qualified_name):
            yield entity
