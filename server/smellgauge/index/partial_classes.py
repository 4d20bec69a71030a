"""Merges a class that is defined in several parts."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec.structs import replace

from smellgauge.core.catalog import SIZE_METRICS
from smellgauge.core.facts import Entity, Extension, Members, Method, Metrics
from smellgauge.metrics.classes import compute_class_metrics, infer_class_traits


def merge_parts(parts: list[Entity], extensions: list[Extension]) -> Entity:
    """Return the first part, with the members and metrics of the merged class."""
    declared = [part.members for part in parts if part.members]
    all_members = declared + [extension.members for extension in extensions]
    members = Members(
        bases=list(dict.fromkeys(base for part_members in declared for base in part_members.bases)),
        interfaces=[name for part_members in declared for name in part_members.interfaces],
        fields=[field for part_members in declared for field in part_members.fields],
        methods=_merge_definitions(
            [method for part_members in declared for method in part_members.methods],
            (method for extension in extensions for method in extension.members.methods),
        ),
        calls=[call for part_members in all_members for call in part_members.calls],
    )
    traits = infer_class_traits(members, frozenset().union(*(part.traits for part in parts)))
    metrics = sum_sizes(parts, extensions) | compute_class_metrics(members, traits)
    return replace(parts[0], members=members, traits=traits, metrics=metrics)


def sum_sizes(parts: list[Entity], extensions: list[Extension]) -> Metrics:
    sizes = [part.metrics for part in parts] + [extension.size for extension in extensions]
    return {metric: sum(size[metric] for size in sizes) for metric in SIZE_METRICS}


def _merge_definitions(methods: list[Method], definitions: Iterable[Method]) -> list[Method]:
    """Match `definitions` to the declared `methods` by name. Ignore duplicate definitions."""
    undefined_indexes: dict[str, list[int]] = defaultdict(list)
    known = {method.name for method in methods}
    for position, method in reversed(list(enumerate(methods))):
        if not method.cyclomatic:
            undefined_indexes[method.name].append(position)
    for definition in definitions:
        if undefined_indexes[definition.name]:
            position = undefined_indexes[definition.name].pop()
            methods[position] = replace(definition, traits=methods[position].traits)
        elif definition.name not in known:
            known.add(definition.name)
            methods.append(definition)
    return methods
