"""The tree of a project's modules and packages, as paths joined by `/`."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile
from operator import eq


class Namespaces:
    """The set of namespaces and their prefixes. `declared` holds those that a file defines."""

    def __init__(self, declared: Iterable[str]) -> None:
        self.declared = frozenset(declared)
        self._by_last_part: dict[str, set[str]] = defaultdict(set)
        for namespace in self.declared:
            prefix = namespace
            while prefix:
                parent, _, last = prefix.rpartition("/")
                self._by_last_part[last].add(prefix)
                prefix = parent

    def __contains__(self, namespace: str) -> bool:
        return namespace in self.find_by_last_part(namespace.rpartition("/")[2])

    def find_by_last_part(self, part: str) -> Iterable[str]:
        return self._by_last_part.get(part, ())


def join_namespace(namespace: str, *parts: str) -> str:
    return "/".join(filter(None, (namespace, *parts)))


def find_nearest(candidates: Iterable[str], path: str) -> str | None:
    """Return the candidate with the longest directory prefix in common with `path`, then the
    shallowest.
    """
    directories = path.split("/")

    def compute_distance(candidate: str) -> tuple[int, int, str]:
        parts = candidate.split("/")
        return (
            -sum(takewhile(bool, map(eq, directories, parts, strict=False))),
            len(parts),
            candidate,
        )

    return min(candidates, key=compute_distance, default=None)
