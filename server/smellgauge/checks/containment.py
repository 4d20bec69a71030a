"""Drops the finding of a file or class whose size is explained by one reported part of it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import inf

from smellgauge.checks.thresholds import STRICTEST
from smellgauge.config.conditions import Comparison
from smellgauge.config.rule import Rule
from smellgauge.config.settings import Settings
from smellgauge.core.facts import Entity, FileFacts, Trait
from smellgauge.core.findings import EntityFindings, Finding

_SIZE = "effective_statements"


def find_always_reported_size(rules: Iterable[Rule], settings: Settings) -> float:
    """Return the size over which `rules` report a class, whatever the model."""
    limits = (
        settings.limits.get(rule.id, {}).get(_SIZE, rule.limits[_SIZE].band[1])
        for rule in rules
        if rule.kind == "class" and rule.condition == Comparison(_SIZE, ">", None)
    )
    return min(limits, default=inf)


def drop_restatements(
    results: Sequence[EntityFindings], facts: FileFacts, always_reported_size: float
) -> list[EntityFindings]:
    """`always_reported_size` identifies the large classes that are reported in another file."""
    large = [entity for entity, findings in results if any(map(_get_size_limit, findings))]
    kept = []
    for entity, findings in results:
        if entity.kind == "function":
            kept.append(EntityFindings(entity, findings))
            continue
        sizes = [e.metrics[_SIZE] for e in large if _is_function_in(e, entity)]
        if entity.kind == "file":
            names = {e.qualified_name for e in large if e.kind == "class"}
            parts = _sum_class_sizes(facts).items()
            sizes += [size for name, size in parts if name in names or size > always_reported_size]
        part_size = max(sizes, default=0)
        remaining = [f for f in findings if not _is_restatement(f, entity, part_size)]
        kept.append(EntityFindings(entity, remaining))
    return kept


def _is_function_in(inner: Entity, outer: Entity) -> bool:
    is_inside = (
        outer.kind == "file" or inner.qualified_name == f"{outer.qualified_name}.{inner.name}"
    )
    return inner.kind == "function" and is_inside


def _sum_class_sizes(facts: FileFacts) -> dict[str, int]:
    """Return the size that each class has in this file alone, by qualified name."""
    sizes: Counter[str] = Counter()
    for entity in facts.entities:
        if entity.kind == "class" and entity.traits.isdisjoint((Trait.TEST, Trait.ENUM)):
            sizes[entity.qualified_name] += int(entity.metrics[_SIZE])
    for extension in facts.extensions:
        sizes[f"{extension.scope}.{extension.owner}".lstrip(".")] += int(extension.size[_SIZE])
    return sizes


def _get_size_limit(finding: Finding) -> float | None:
    limits = (c.threshold for c in finding.conditions if (c.metric, c.operator) == (_SIZE, ">"))
    return next(limits, None)


def _is_restatement(finding: Finding, entity: Entity, part_size: float) -> bool:
    """The part is most of `entity`, and the rest is within a limit that the user did not set."""
    limit, size = _get_size_limit(finding), entity.metrics[_SIZE]
    is_binding = any(c.source in ("configured", STRICTEST) for c in finding.conditions)
    return limit is not None and not is_binding and size - part_size <= min(limit, part_size)
