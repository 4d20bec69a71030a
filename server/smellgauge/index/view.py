"""Gives one file access to the project index."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from smellgauge.core.facts import Entity
from smellgauge.metrics.pruning import is_prunable_class

if TYPE_CHECKING:
    from smellgauge.index.project_index import ProjectIndex


class IndexView(NamedTuple):
    key: str
    get_index: Callable[[], ProjectIndex]  # called only when an entity needs it
    get_parts_index: Callable[[], ProjectIndex]  # covers at least the parts of its classes

    def merge_class_parts(self, entity: Entity) -> Entity:
        return self.get_parts_index().merge_class_parts(self.key, entity)

    def is_prunable(self, class_: Entity) -> bool:
        return is_prunable_class(self.get_parts_index().get_class_size(self.key, class_))

    def link_entity(self, entity: Entity) -> Entity:
        return self.get_index().link_entity(self.key, entity)
