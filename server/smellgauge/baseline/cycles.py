"""Decides whether a component of the import graph is new, and which import closed it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from posixpath import basename

from smellgauge.baseline.groups import Inventories, create_inventory, hash_name
from smellgauge.baseline.records import Record
from smellgauge.checks.cycle_check import Component, CycleCheck, Dependency
from smellgauge.checks.groups import GroupContext
from smellgauge.core.facts import FileFacts
from smellgauge.index.import_graph import get_module_name


class CycleBaseline:
    """A member record has a module as its `entity`, and the id of its component as `sketch`."""

    def __init__(self, context: GroupContext, records: Sequence[Record], tolerance: float) -> None:
        self.used_records: set[Record] = set()
        self._context = context
        self._tolerance = tolerance
        self._inventories = Inventories(records)
        self._components: dict[str, list[Record]] = defaultdict(list)
        for record in (record for record in records if record.metrics):
            self._components[record.sketch].append(record)
        self._check = CycleCheck(context)
        self._regressions: dict[Component, list[Dependency]] = {}
        self._members: dict[Component, dict[str, list[Record]]] = {}

    def find_regressions(self, group: Component) -> list[Dependency]:
        if group not in self._regressions:
            self._regressions[group] = self._find_closing_imports(group) if group.sites else []
        return self._regressions[group]

    def create_records(self, path: str, facts: FileFacts, *, tighten: bool) -> Iterator[Record]:
        if not (facts.module and facts.module.imports):
            return
        graph = self._context.import_graph
        hashes = {
            _hash_target(target)
            for node in graph.list_nodes(path)
            for target, sites in graph.get_edges(node).items()
            if any(site.path == path for site in sites)
        }
        kept = hashes & self._inventories.get_hashes(path) if tighten else hashes
        yield from create_inventory(self._context.rule.id, path, kept)
        for group in (group for group in self._check.find_groups(path, facts) if group.sites):
            if group not in self._members:
                self._members[group] = self._record_members(group, tighten)
            yield from self._members[group].get(path, ())

    def _record_members(self, group: Component, tighten: bool) -> dict[str, list[Record]]:
        """Return the records by path. Tightening never records more modules than before."""
        rule_id, modules = self._context.rule.id, group.modules
        if tighten:
            old, covered_count = self._match_component(group)
            if covered_count < len(modules):
                modules = sorted({record.entity for record in old}.intersection(modules))
        paths = {get_module_name(d.source): d.path for d in reversed(group.list_dependencies())}
        by_path: dict[str, list[Record]] = defaultdict(list)
        for module in modules if len(modules) > 1 else ():
            findings, path = [rule_id] * (module == modules[0]), paths[module]
            metrics: dict[str, float] = {"cycle_modules": len(modules)}
            by_path[path].append(
                Record(path, module, "file", metrics, _compute_id(modules), findings, rule=rule_id)
            )
        return by_path

    def _find_closing_imports(self, group: Component) -> list[Dependency]:
        old, covered_count = self._match_component(group)
        self.used_records.update(old)
        if len(group.modules) <= covered_count * (1 + self._tolerance):
            return []
        old_modules = {record.entity for record in old}
        added = [
            dependency
            for dependency in group.list_dependencies()
            if not old_modules.issuperset(map(get_module_name, dependency[:2]))
            and _hash_target(dependency.target) not in self._inventories.get_hashes(dependency.path)
            and self._context.is_enabled(dependency.path)
        ]
        return sorted(added, key=lambda dependency: dependency.cost)[:1]

    def _match_component(self, group: Component) -> tuple[list[Record], int]:
        """Return the recorded component that covers the most modules, and their number.

        A recorded module that no longer exists may have been renamed, so it covers another.
        """
        modules, graph = set(group.modules), self._context.import_graph
        filenames = set(map(basename, modules))
        best: tuple[list[Record], int] = [], 0
        for records in self._components.values():
            kept_count = sum(record.entity in modules for record in records)
            gone = [record.entity for record in records if not graph.has_module(record.entity)]
            is_moved = len(gone) == len(modules) or not filenames.isdisjoint(map(basename, gone))
            if (kept_count or is_moved) and kept_count + len(gone) > best[1]:
                best = records, kept_count + len(gone)
        return best


def _compute_id(modules: list[str]) -> str:
    return hash_name(modules[0]) + hash_name(modules[1])


def _hash_target(node: str) -> str:
    return hash_name(get_module_name(node))
