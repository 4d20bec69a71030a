"""Finds the locations in a function or class that contribute most to a metric."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial
from operator import attrgetter

from tree_sitter import Node

from smellgauge.core.facts import Entity, Members, Trait
from smellgauge.core.locations import RelatedLocation
from smellgauge.languages import LIZARD_LANGUAGES
from smellgauge.languages.syntax import ClassHeader
from smellgauge.metrics.counters import ScopeCounters
from smellgauge.metrics.measure import visit_edited_source
from smellgauge.metrics.member_groups import MemberGroup, find_member_groups
from smellgauge.metrics.membership import collect_class_members
from smellgauge.metrics.visitor import MetricsVisitor

_MAX_LOCATIONS = 3
_MAX_NAMES = 6
_COHESION_METRICS = {"tcc", "lcom", "code_lines", "effective_statements"}


def find_related_locations(
    text: str, dialect: str, entity: Entity, metrics: Collection[str]
) -> list[RelatedLocation]:
    """The text and dialect are those of the entity's file."""
    if entity.kind == "file" or dialect in LIZARD_LANGUAGES:
        return []
    find = _find_in_class if entity.members else _find_in_function
    return find(visit_edited_source(text, dialect).visitor, entity, metrics)


def _find_scope(visitor: MetricsVisitor, entity: Entity) -> ScopeCounters | None:
    key = entity.qualified_name, entity.line - 1
    matching_scopes = (
        scope for scope in visitor.finished_scopes if (scope.qualified_name, scope.rows[0]) == key
    )
    return next(matching_scopes, None)


def _find_members(visitor: MetricsVisitor, entity: Entity) -> Members | None:
    """Pruned facts keep only method names, except for a class that can have other parts."""
    counters = None if Trait.OPEN in entity.traits else _find_scope(visitor, entity)
    if counters and isinstance(counters.header, ClassHeader):
        return collect_class_members(visitor, counters, counters.header)
    return entity.members


def _find_in_function(
    visitor: MetricsVisitor, entity: Entity, metrics: Collection[str]
) -> list[RelatedLocation]:
    counters = _find_scope(visitor, entity)
    finders = dict.fromkeys(_FINDERS[metric] for metric in metrics if metric in _FINDERS)
    if not (finders and counters and counters.header and counters.header.body):
        return []
    if not counters.structures:  # cached counters have no nodes
        body = visitor.count_nodes([counters.header.body])
        counters.structures, counters.longest_condition_in = (
            body.structures,
            body.longest_condition_in,
        )
    return [cause for find in finders for cause in find(visitor, counters)]


def _find_in_class(
    visitor: MetricsVisitor, entity: Entity, metrics: Collection[str]
) -> list[RelatedLocation]:
    """Return the groups of methods and fields that would split the class."""
    if _COHESION_METRICS.isdisjoint(metrics) or not (members := _find_members(visitor, entity)):
        return []
    prefix, lines, callees = f"{entity.qualified_name}.", {}, defaultdict[str, set[bytes]](set)
    for scope in reversed(visitor.finished_scopes):
        if scope.qualified_name.startswith(prefix):
            lines[name := scope.qualified_name.removeprefix(prefix)] = scope.rows[0] + 1
            own_calls = (call for call in scope.calls if call.startswith(visitor.call_prefix))
            callees[name].update(call.removeprefix(visitor.call_prefix) for call in own_calls)
    locations = []
    for group in find_member_groups(members, callees)[: _MAX_LOCATIONS + 1]:
        line = min((lines[name] for name in group.methods if name in lines), default=entity.line)
        locations.append(RelatedLocation(line, line, _describe_group(group)))
    return locations


def _describe_group(group: MemberGroup) -> str:
    methods = _format_names(group.methods)
    if group.fields:
        message = f"Could be a class: only {methods} use {_format_names(group.fields)}"
    else:
        message = f"Could be a class: {methods} work together"
    shared = _format_names(group.shared_fields)
    return f"{message}; it would share {shared} with the rest" if shared else message


def _find_deepest_block(_: MetricsVisitor, counters: ScopeCounters) -> Iterator[RelatedLocation]:
    if structures := counters.structures:
        node = max(structures, key=lambda pair: pair[1])[0]
        yield _create_location(node, f"The deepest nest: {counters.flow.max_nesting} levels")


def _find_complex_branches(
    visitor: MetricsVisitor, counters: ScopeCounters, metric: str = "cyclomatic"
) -> Iterator[RelatedLocation]:
    """Yield the statements with most decisions, descending into one that has 80% of them."""
    count_paths = attrgetter(f"flow.{metric}")
    total, costs = count_paths(counters) - 1, list[tuple[int, Node]]()
    for depth in range(min(counters.flow.max_nesting, _MAX_LOCATIONS) + 1):
        nodes = [node for node, node_depth in counters.structures if node_depth == depth]
        costs = [(count_paths(visitor.count_nodes([node])) - 1, node) for node in nodes] or costs
        if max((cost for cost, _ in costs), default=0) < 0.8 * total:
            break
    for cost, node in sorted(costs, key=lambda pair: -pair[0])[:_MAX_LOCATIONS]:
        yield _create_location(node, f"Holds {cost} of the {total} decisions")


def _find_longest_condition(
    _: MetricsVisitor, counters: ScopeCounters
) -> Iterator[RelatedLocation]:
    if node := counters.longest_condition_in:
        line = node.start_point[0] + 1
        yield RelatedLocation(line, line, "The longest condition")


def _create_location(node: Node, message: str) -> RelatedLocation:
    return RelatedLocation(node.start_point[0] + 1, node.end_point[0] + 1, message)


def _format_names(names: list[str]) -> str:
    more = f" and {len(names) - _MAX_NAMES} more" if len(names) > _MAX_NAMES else ""
    return ", ".join(f"`{name}`" for name in names[:_MAX_NAMES]) + more


_find_effective_branches = partial(_find_complex_branches, metric="effective_cyclomatic")
_FINDERS: dict[str, Callable[[MetricsVisitor, ScopeCounters], Iterator[RelatedLocation]]] = {
    "nesting": _find_deepest_block,
    "cyclomatic": _find_complex_branches,
    "cognitive": _find_complex_branches,
    "condition_operators": _find_longest_condition,
    "effective_cyclomatic": _find_effective_branches,
    "effective_cognitive": _find_effective_branches,
    "effective_operators": _find_longest_condition,
}
