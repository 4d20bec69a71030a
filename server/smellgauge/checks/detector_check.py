"""Evaluates, with a detector, the rules that it takes over from their thresholds."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from smellgauge.checks.check import CheckContext, Pending, Scope
from smellgauge.checks.messages import create_finding, format_metric, join_phrases
from smellgauge.checks.threshold_check import evaluate_rule
from smellgauge.checks.thresholds import ThresholdResolver
from smellgauge.config.registry import RuleRegistry
from smellgauge.config.rule import Rule
from smellgauge.config.settings import Settings, is_ignored
from smellgauge.core.catalog import METRICS
from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import Entity, Trait
from smellgauge.core.findings import EntityFindings, Finding, MetCondition
from smellgauge.inference.detectors.detector import Detection, Detector, get_entity_code
from smellgauge.system.memory_cache import CacheMissError


class DetectorCheck:
    scope: Scope = "file"
    supports_pruning = False

    def __init__(
        self,
        detector: Detector,
        settings: Settings,
        rules: RuleRegistry,
        thresholds: ThresholdResolver,
    ) -> None:
        self._detector = detector
        self._name = settings.detector or ""
        self._thresholds = thresholds
        # A configured limit takes precedence over any model.
        self.rules = [
            rule
            for rule in rules.values()
            if rule.id in detector.rules
            and not (rule.id in settings.limits or is_ignored(settings, rule))
        ]

    def compute_findings(
        self, context: CheckContext, entities: Sequence[Entity]
    ) -> Iterator[EntityFindings]:
        for entity in entities:
            rules = (rule for rule in self.rules if self._is_candidate(rule, entity))
            if findings := [
                f for rule in rules if (f := self._detect_smell(context, entity, rule))
            ]:
                yield EntityFindings(entity, findings)

    def _is_candidate(self, rule: Rule, entity: Entity) -> bool:
        return (
            rule.kind == entity.kind
            and entity.metrics["code_lines"] >= self._detector.rules[rule.id].floor
            and entity.traits.isdisjoint({*rule.exempt, Trait.CONTINUATION})
        )

    def _detect_smell(self, context: CheckContext, entity: Entity, rule: Rule) -> Finding | None:
        """If the detector cannot parse the code, the rule's thresholds apply."""
        code = get_entity_code(entity, context.get_lines())
        try:
            detection = self._detector.detect_smell(
                rule.id, entity, code, blocking=context.blocking
            )
        except CacheMissError:
            context.pending.add(Pending.DETECTOR)
            return None
        except UnmeasurableError:
            return evaluate_rule(context.path, entity, rule, self._thresholds)
        return self._create_finding(context.path, entity, rule, detection) if detection else None

    def _create_finding(
        self, path: str, entity: Entity, rule: Rule, detection: Detection
    ) -> Finding:
        spec, size = self._detector.rules[rule.id], entity.metrics["code_lines"]
        drivers = [_describe_driver(rule, *driver) for driver in detection.drivers.items()]
        cause = f", driven by {join_phrases(drivers)}" if drivers else ""
        target = f"under {spec.floor} always passes"
        if (estimate := int(size * detection.passing_scale)) >= spec.floor:
            target = f"shrunk evenly to {estimate} it should pass, and {target}"
        message = (
            f"`{entity.name}` is a {rule.title} with probability {detection.probability:.2f} "
            f"(limit {spec.cut:.2f}, {self._name}){cause}. It has {size} code lines; {target}. "
            f"{rule.advice}"
        )
        condition = MetCondition("code_lines", size, ">=", spec.floor, self._name)
        return replace(
            create_finding(path, entity, rule, message, [condition]),
            source=self._name,
            probability=detection.probability,
            drivers=detection.drivers,
        )


def _describe_driver(rule: Rule, name: str, value: float) -> str:
    if name in METRICS[rule.kind]:
        return format_metric(rule.get_metric(name), value)
    from smellgauge.inference.detectors.radon_features import CODE_FEATURES

    return f"{CODE_FEATURES.get(name, f'{name} {{}}').format(f'{value:g}')} (radon)"
