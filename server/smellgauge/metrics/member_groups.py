"""Partitions a class's methods and fields into the groups that would split it.

The fields and helpers that many methods use connect almost every class into one component. So
methods are clustered by modularity, in which a link weighs less the more methods share it.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from smellgauge.core.facts import Members
from smellgauge.metrics.classes import collect_fields, collect_used_state

type _Graph = dict[int, dict[int, float]]  # the weight of each edge, in both directions

_MIN_METHODS, _MAX_SHARE = 2, 0.8  # of a group
_MAX_PASSES = 8
_CALL_WEIGHT = 0.3  # relative to the use of a field
_RESOLUTION = 0.6  # below 1, it favours fewer and larger groups


class MemberGroup(NamedTuple):
    methods: list[str]
    fields: list[str]  # that no other method uses
    shared_fields: list[str]


class _Usage(NamedTuple):
    method: str
    fields: frozenset[bytes]
    callees: frozenset[bytes]


def find_member_groups(members: Members, callees: Mapping[str, set[bytes]]) -> list[MemberGroup]:
    """Return the groups with fields of their own first, then the largest.

    `callees` has the names that each method calls on its receiver.
    """
    state: dict[str, set[bytes]] = defaultdict(set)
    for name, used in collect_used_state(members.methods, collect_fields(members)):
        state[name] |= used
    methods = frozenset(name.encode() for name in state)
    usages = (
        _Usage(m, frozenset(state[m]), methods.intersection(callees.get(m, ()))) for m in state
    )
    return _compute_groups(tuple(usages))


@lru_cache(maxsize=16)  # most edits change no usage
def _compute_groups(usages: tuple[_Usage, ...]) -> list[MemberGroup]:
    state = {usage.method: usage.fields for usage in usages}
    names = [*state]
    clusters: dict[int, list[str]] = defaultdict(list)
    for node, cluster in _find_clusters(_build_graph(usages)).items():
        clusters[cluster] += names[node : node + 1]  # later nodes are fields
    user_counts = Counter(field for used in state.values() for field in used)
    groups = []
    for methods in clusters.values():
        if _MIN_METHODS <= len(methods) <= _MAX_SHARE * len(names):
            counts = Counter(field for method in methods for field in state[method])
            own = {field for field, count in counts.items() if count == user_counts[field]}
            groups.append(
                MemberGroup(sorted(methods), *map(_decode_names, (own, counts.keys() - own)))
            )
    return sorted(groups, key=lambda group: (not group.fields, -len(group.methods), group.methods))


def _build_graph(usages: tuple[_Usage, ...]) -> _Graph:
    """Link each method to the fields that it uses and the methods that it calls."""
    nodes = {usage.method.encode(): index for index, usage in enumerate(usages)}
    users: dict[bytes, set[int]] = defaultdict(set)
    for index, usage in enumerate(usages):
        for member in usage.fields | usage.callees:
            users[member].add(index)
    graph: _Graph = defaultdict(lambda: defaultdict(float))
    for member, methods in sorted(users.items()):
        node = nodes.setdefault(member, len(nodes))
        weight = (_CALL_WEIGHT if node < len(usages) else 1) / len(methods) ** 0.5
        for user in methods - {node}:
            graph[user][node] += weight
            graph[node][user] += weight
    return graph


def _find_clusters(graph: _Graph) -> dict[int, int]:
    """Return each node's cluster, by the Louvain method."""
    clusters = _move_nodes(graph)
    if len({*clusters.values()}) == len(graph):
        return clusters
    coarse: _Graph = defaultdict(lambda: defaultdict(float))
    for node, edges in graph.items():
        for neighbour, weight in edges.items():
            coarse[clusters[node]][clusters[neighbour]] += weight
    merged = _find_clusters(coarse)
    return {node: merged[cluster] for node, cluster in clusters.items()}


def _move_nodes(graph: _Graph) -> dict[int, int]:
    """Move each node to the neighbouring cluster that raises the modularity most."""
    degrees = {node: sum(edges.values()) for node, edges in sorted(graph.items())}
    clusters, volumes, total = {node: node for node in degrees}, {**degrees}, sum(degrees.values())
    for _ in range(_MAX_PASSES):
        previous = {**clusters}
        for node, degree in degrees.items():
            volumes[clusters[node]] -= degree
            links: dict[int, float] = defaultdict(float, {clusters[node]: 0})
            for neighbour, weight in graph[node].items():
                links[clusters[neighbour]] += weight * (neighbour != node)
            share = _RESOLUTION * degree / total
            gains = {c: weight - volumes[c] * share for c, weight in links.items()}
            clusters[node] = max(gains, key=gains.__getitem__)
            volumes[clusters[node]] += degree
        if clusters == previous:
            break
    return clusters


def _decode_names(names: set[bytes]) -> list[str]:
    return sorted(name.decode() for name in names)
