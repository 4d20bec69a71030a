"""Algorithms on directed graphs. None recurses, since an import chain may be very long."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

type Successors = Mapping[str, Collection[str]]


def iter_components(
    root: str, get_successors: Callable[[str], Iterable[str]], finished: Collection[str]
) -> Iterator[list[str]]:
    """Yield the strongly connected components that `root` reaches, by Tarjan's algorithm.

    The caller must add the nodes of each component to `finished` before it asks for the next.
    """
    if root in finished:
        return
    positions, low_links, stack = {root: 0}, {root: 0}, [root]
    path = [(root, iter(get_successors(root)))]
    while path:
        node, successors = path[-1]
        successor = next(successors, None)
        if successor is None:
            path.pop()
            if low_links[node] < positions[node]:
                parent = path[-1][0]
                low_links[parent] = min(low_links[parent], low_links[node])
            else:
                yield stack[positions[node] :]
                del stack[positions[node] :]
        elif successor not in finished:
            if successor in positions:
                low_links[node] = min(low_links[node], positions[successor])
            else:
                positions[successor] = low_links[successor] = len(stack)
                stack.append(successor)
                path.append((successor, iter(get_successors(successor))))


def list_cyclic_components(successors: Successors) -> list[list[str]]:
    finished: set[str] = set()
    components = []
    for root in successors:
        for component in iter_components(root, lambda node: successors.get(node, ()), finished):
            finished.update(component)
            components.append(sorted(component))
    return sorted(component for component in components if len(component) > 1)


def find_shortest_path(
    successors: Successors, start: str, goal: str, max_length: int
) -> list[str] | None:
    """Return the nodes from `start` to `goal`, of a path with 1 to `max_length` edges."""
    parents, frontier = {start: start}, [start]
    for _ in range(max_length):
        reached = []
        for node in frontier:
            if goal in (targets := successors.get(node, ())):
                path = [goal, node]
                while path[-1] != start:
                    path.append(parents[path[-1]])
                return path[::-1]
            new = [target for target in targets if target not in parents]
            parents |= dict.fromkeys(new, node)
            reached += new
        if not (frontier := reached):
            break
    return None


def iter_short_cycles(successors: Successors) -> Iterator[list[str]]:
    """Yield cycles that never get longer, so that the last is a shortest one.

    Each starts and ends at the same node. A node that was searched is removed from the graph.
    """
    remaining, max_length = dict(successors), len(successors)
    in_degrees = Counter(target for targets in successors.values() for target in targets)
    for start in successors:
        if cycle := find_shortest_path(remaining, start, start, max_length):
            max_length = len(cycle) - 1
            yield cycle
        removable = [start]
        while removable:
            targets = remaining.pop(removable.pop(), ())
            in_degrees.subtract(iter(targets))
            removable += [target for target in targets if not in_degrees[target]]
