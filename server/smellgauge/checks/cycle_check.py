"""Reports each strongly connected component of the import graph, at one of its imports."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from smellgauge.checks.evaluator import list_entities
from smellgauge.checks.groups import Group, GroupContext, locate_lines
from smellgauge.checks.matching import evaluate_condition
from smellgauge.checks.messages import create_finding
from smellgauge.checks.suppression_fix import create_suppression_fix
from smellgauge.checks.suppressions import find_suppressions
from smellgauge.core.facts import Entity, FileFacts, Metrics
from smellgauge.core.findings import EntityFindings
from smellgauge.core.locations import RelatedLocation
from smellgauge.index.graphs import find_shortest_path, iter_short_cycles, list_cyclic_components
from smellgauge.index.import_graph import ImportSite, get_module_name
from smellgauge.languages import get_language

_MAX_NAMED_MODULES = 8


class Dependency(NamedTuple):
    """An edge of the import graph."""

    source: str
    target: str
    imports: tuple[ImportSite, ...]

    @property
    def path(self) -> str:
        return self.imports[0].path

    @property
    def use_count(self) -> int:
        return sum(max(site.imported.use_count, 1) for site in self.imports)

    @property
    def cost(self) -> tuple[bool, int, str]:
        """Code elsewhere may rely on an import that its own file never uses."""
        is_unused = not any(site.imported.use_count for site in self.imports)
        return is_unused, self.use_count, self.path


type _Edges = dict[str, dict[str, Dependency]]  # by source and target


class Component(Group[Dependency]):
    def __init__(self, edges: _Edges, suppressed: dict[Dependency, list[int]]) -> None:
        super().__init__([], suppressed)
        self.edges = edges
        self.modules = sorted(set(map(get_module_name, edges)))
        self.cycle: list[Dependency] = []  # the one that the finding shows

    @property
    def metrics(self) -> Metrics:
        return {"cycle_modules": len(self.modules)}

    def list_dependencies(self) -> list[Dependency]:
        return [dependency for targets in self.edges.values() for dependency in targets.values()]

    def find_cycle(self, first: Dependency) -> list[Dependency]:
        """Return a shortest cycle that starts with `first`."""
        if first in self.cycle:
            index = self.cycle.index(first)
            return self.cycle[index:] + self.cycle[:index]
        nodes = find_shortest_path(self.edges, first.target, first.source, len(self.edges)) or []
        return [first, *(self.edges[source][target] for source, target in pairwise(nodes))]


class CycleCheck:
    def __init__(self, context: GroupContext) -> None:
        self._context = context
        self._components: dict[str, list[Component]] = {}  # by the first node

    def find_groups(self, path: str, facts: FileFacts) -> Iterator[Component]:
        if not (facts.module and facts.module.imports):
            return
        graph = self._context.import_graph
        components = map(graph.find_component, graph.list_nodes(path))
        for first, nodes in {nodes[0]: nodes for nodes in components if len(nodes) > 1}.items():
            if first not in self._components:
                self._components[first] = list(self._split_component(nodes))
            yield from self._components[first]

    def create_finding(
        self, group: Component, site: Dependency, *, is_primary: bool
    ) -> EntityFindings:
        context, cycle = self._context, group.find_cycle(site)
        path, facts = context.get_absolute_path(site.path), context.get_facts(site.path)
        entity, imported = list_entities(path, facts)[0], site.imports[0].imported
        conditions = evaluate_condition(context.rule, group.metrics, context.get_limits(site.path))
        message = f"{self._describe_cycle(group, cycle)} {context.rule.advice}"
        lines, language = context.get_lines(site.path), get_language(facts.language)
        statement = _create_import_entity(site.imports[0], facts)
        finding = replace(
            create_finding(path, entity, context.rule, message, conditions),
            location=locate_lines(context, site.path, imported.line, imported.end_line),
            anchor=(entity.line, entity.column),
            related=tuple(map(self._locate_dependency, cycle)),
        )
        if imported.line <= len(lines):
            fix = create_suppression_fix(finding.rule, statement, lines, language)
            title = f"Suppress {finding.rule} for this import"
            finding = replace(finding, fixes=(replace(fix, title=title),))
        return EntityFindings(entity, [finding])

    def _split_component(self, nodes: tuple[str, ...]) -> Iterator[Component]:
        """A suppressed import leaves the graph. The cycles that remain are still reported."""
        members, suppressed = set(nodes), dict[Dependency, list[int]]()
        edges: _Edges = {node: {} for node in nodes}
        active: _Edges = {node: {} for node in nodes}
        for node in nodes:
            for target, sites in self._context.import_graph.get_edges(node).items():
                if target in members:
                    dependency = edges[node][target] = Dependency(node, target, tuple(sites))
                    if lines := self._find_suppressions(dependency):
                        suppressed[dependency] = lines
                    else:
                        active[node][target] = dependency
        if suppressed:
            yield Component(edges, suppressed)
        for remaining in map(dict.fromkeys, list_cyclic_components(active)):
            inner = {n: {t: d for t, d in active[n].items() if t in remaining} for n in remaining}
            yield self._create_component(inner)

    def _create_component(self, edges: _Edges) -> Component:
        component, context = Component(edges, {}), self._context
        cycles = (
            [edges[source][target] for source, target in pairwise(nodes)]
            for nodes in iter_short_cycles(edges)
        )
        component.cycle = min(cycles, key=lambda cycle: (len(cycle), min(d.cost for d in cycle)))
        for candidates in (component.cycle, component.list_dependencies()):
            component.sites = component.sites or [
                dependency
                for dependency in sorted(candidates, key=lambda dependency: dependency.cost)
                if context.is_enabled(path := dependency.path)
                and evaluate_condition(context.rule, component.metrics, context.get_limits(path))
            ]
        return component

    def _find_suppressions(self, dependency: Dependency) -> list[int]:
        """A comment on any of its imports suppresses the dependency."""
        return [
            line
            for site in dependency.imports
            if (facts := self._context.get_facts(site.path)).suppressions
            for line in find_suppressions(
                self._context.rule.id, _create_import_entity(site, facts), facts
            )
        ]

    def _describe_cycle(self, group: Component, cycle: list[Dependency]) -> str:
        names = [get_module_name(dependency.source) for dependency in cycle]
        shown = names[:_MAX_NAMED_MODULES] + ["..."] * (len(names) > _MAX_NAMED_MODULES)
        sentences = [f"Import cycle: {' -> '.join((*shown, names[0]))}."]
        if len(group.modules) > len(cycle):
            noun = self._context.import_graph.node_noun
            sentences.append(f"In all, {len(group.modules):,} {noun}s depend on each other.")
        cheapest = min(cycle, key=lambda dependency: dependency.cost)
        line, count = cheapest.imports[0].imported.line, cheapest.use_count
        position = "this one" if cheapest is cycle[0] else f"at {cheapest.path}:{line}"
        uses = f"{count} use{'s' * (count > 1)}"
        return " ".join((*sentences, f"The cheapest import to cut is {position} ({uses})."))

    def _locate_dependency(self, dependency: Dependency) -> RelatedLocation:
        path, imported = dependency.imports[0]
        message = f"imports {get_module_name(dependency.target)}"
        absolute_path = self._context.get_absolute_path(path)
        return RelatedLocation(imported.line, imported.end_line, message, absolute_path)


def _create_import_entity(site: ImportSite, facts: FileFacts) -> Entity:
    """Its header holds the statement, and the line above unless an import ends there."""
    line, end_line = site.imported.line, site.imported.end_line
    imports = facts.module.imports if facts.module else []
    top = line if any(other.end_line == line - 1 for other in imports) else max(line - 1, 1)
    return Entity("function", "", "", line, 1, 1, end_line, (top, end_line), frozenset(), {})
