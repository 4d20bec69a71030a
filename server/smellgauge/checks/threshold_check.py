"""Evaluates rules whose condition compares metrics with limits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from smellgauge.checks.check import CheckContext, Pending, Scope
from smellgauge.checks.matching import (
    CandidateFilter,
    build_candidate_filter,
    evaluate_condition,
    supports_pruning,
)
from smellgauge.checks.messages import create_finding, format_message, get_threshold_source
from smellgauge.checks.thresholds import ThresholdResolver
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Entity, Kind, Trait
from smellgauge.core.findings import EntityFindings, Finding

_MAY_OVERRIDE = (Trait.SUBCLASS, Trait.OPEN)


class ThresholdCheck:
    def __init__(self, scope: Scope, rules: Sequence[Rule], thresholds: ThresholdResolver) -> None:
        self.scope = scope
        self.rules = rules
        self._thresholds = thresholds
        self._filters: dict[Kind, list[tuple[Rule, CandidateFilter]]] = defaultdict(list)
        self.supports_pruning = True
        for rule in rules:
            strictest = thresholds.get_strictest_thresholds(rule)
            self._filters[rule.kind].append((rule, build_candidate_filter(rule, strictest)))
            self.supports_pruning &= supports_pruning(rule, strictest)

    def compute_findings(
        self, context: CheckContext, entities: Sequence[Entity]
    ) -> Iterator[EntityFindings]:
        merged = [self._merge_class_parts(context, e) if e.members else e for e in entities]
        for entity, rules in self._find_candidates(filter(None, merged)):
            result = self._evaluate_rules(context, entity, rules)
            if result.findings:
                yield result

    def _merge_class_parts(self, context: CheckContext, class_: Entity) -> Entity | None:
        """Add the parts from other files. Return None while the index is pending."""
        if Trait.OPEN not in class_.traits or not self._filters["class"]:
            return class_
        if context.index is None:
            context.pending.add(Pending.INDEX)
            return None
        if self.supports_pruning and context.index.is_prunable(class_):
            return class_
        return context.index.merge_class_parts(class_)

    def _find_candidates(self, entities: Iterable[Entity]) -> Iterable[tuple[Entity, list[Rule]]]:
        """Return the entities that could be reported, each with the rules that could apply."""
        by_kind: dict[Kind, list[Entity]] = defaultdict(list)
        for entity in entities:
            by_kind[entity.kind].append(entity)
        candidates: dict[int, tuple[Entity, list[Rule]]] = {}
        for kind, same_kind in by_kind.items():
            for rule, filter_candidates in self._filters[kind]:
                for entity in filter_candidates(same_kind):
                    if entity.traits.isdisjoint((*rule.exempt, Trait.CONTINUATION)):
                        candidates.setdefault(id(entity), (entity, []))[1].append(rule)
        return candidates.values()

    def _evaluate_rules(
        self, context: CheckContext, entity: Entity, rules: list[Rule]
    ) -> EntityFindings:
        local_rules = [rule for rule in rules if not needs_index(rule, entity)]
        if len(local_rules) < len(rules):
            if context.index:
                entity = context.index.link_entity(entity)
            else:
                context.pending.add(Pending.INDEX)
                rules = local_rules
        findings = (evaluate_rule(context.path, entity, rule, self._thresholds) for rule in rules)
        return EntityFindings(entity, list(filter(None, findings)))


def evaluate_rule(
    path: str, entity: Entity, rule: Rule, thresholds: ThresholdResolver
) -> Finding | None:
    if not entity.traits.isdisjoint(rule.exempt):
        return None
    limits = thresholds.resolve_thresholds(rule, entity, path)
    if not (conditions := evaluate_condition(rule, entity.metrics, limits)):
        return None
    conditions = [thresholds.explain_condition(rule, entity, path, met) for met in conditions]
    evidence = thresholds.get_evidence(rule, get_threshold_source(conditions))
    message = format_message(entity.name, rule, conditions, evidence)
    return create_finding(path, entity, rule, message, conditions)


def needs_index(rule: Rule, entity: Entity) -> bool:
    may_override = entity.kind == "function" and not entity.traits.isdisjoint(_MAY_OVERRIDE)
    return rule.is_cross_file or (may_override and Trait.OVERRIDE in rule.exempt)
