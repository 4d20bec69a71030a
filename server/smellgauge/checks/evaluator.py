"""Runs the enabled checks on a measured file, then merges and suppresses findings."""

import os
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from smellgauge.checks.alternatives import select_rule_metrics
from smellgauge.checks.check import Check, CheckContext, Pending
from smellgauge.checks.containment import drop_restatements, find_always_reported_size
from smellgauge.checks.merging import FindingMerger
from smellgauge.checks.suppressions import find_suppressions
from smellgauge.checks.threshold_check import ThresholdCheck
from smellgauge.checks.thresholds import ThresholdResolver
from smellgauge.config.registry import RuleRegistry
from smellgauge.config.settings import Settings, get_severity, select_rules
from smellgauge.core.facts import Entity, FileFacts
from smellgauge.core.findings import EntityFindings, Finding


class FileResult(Struct):
    entity_findings: list[EntityFindings] = []
    suppressed: list[Finding] = []
    used_suppressions: set[tuple[int, str]] = set()  # line and rule id
    pending: set[Pending] = set()

    @property
    def findings(self) -> list[Finding]:
        return [finding for _, findings in self.entity_findings for finding in findings]


class RuleEvaluator:
    """Evaluates the files of one language under one set of settings."""

    def __init__(
        self,
        settings: Settings,
        rules: RuleRegistry,
        thresholds: ThresholdResolver,
        detector_check: Check | None = None,
        language: str = "python",
    ) -> None:
        self.settings = settings
        self.thresholds = thresholds
        self.detector_rules = detector_check.rules if detector_check else ()
        model = thresholds.model
        rules = {
            rule.id: rule
            if rule in self.detector_rules
            else select_rule_metrics(rule, settings, model)
            for rule in rules.values()
        }
        selected = select_rules(settings, rules, _list_disabled_rules(rules, language, thresholds))
        self.group_rules = [rule for rule in selected if rule.reports]
        self.rules = [rule for rule in rules.values() if rule in (*selected, *self.detector_rules)]
        by_threshold = [r for r in selected if not r.reports and r not in self.detector_rules]
        checks: list[Check | None] = [
            ThresholdCheck("file", [r for r in by_threshold if not r.is_cross_file], thresholds),
            ThresholdCheck("project", [r for r in by_threshold if r.is_cross_file], thresholds),
            detector_check,
        ]
        self._checks = [check for check in checks if check and check.rules]
        self._merger = FindingMerger(rules)
        self._always_reported_size = find_always_reported_size(by_threshold, settings)
        self._severities = {rule.id: get_severity(settings, rule) for rule in self.rules}

    @property
    def supports_pruning(self) -> bool:
        return all(check.supports_pruning for check in self._checks)

    def check_file(self, context: CheckContext) -> FileResult:
        entities = list_entities(context.path, context.facts)
        results: list[EntityFindings] = []
        for check in self._checks:
            if check.scope == "project" and context.index is None:
                context.pending.add(Pending.INDEX)
            else:
                results += check.compute_findings(context, entities)
        file_result = FileResult(pending=context.pending)
        results = _merge_by_entity(results)
        for entity_findings in drop_restatements(
            results, context.facts, self._always_reported_size
        ):
            self._add_findings(file_result, entity_findings, context.facts)
        return file_result

    def _add_findings(self, result: FileResult, found: EntityFindings, facts: FileFacts) -> None:
        entity = found.entity
        findings = [replace(f, severity=self._severities[f.rule]) for f in found.findings]
        suppressed_ids: set[str] = set()
        for finding in findings if facts.suppressions else ():
            for rule_id in self._merger.list_suppressing_rules(finding.rule):
                for line in find_suppressions(rule_id, entity, facts):
                    result.used_suppressions.add((line, rule_id))
                    suppressed_ids.add(finding.rule)
        reported: list[Finding] = []
        for finding in self._merger.merge_findings(findings, suppressed_ids):
            (result.suppressed if finding.rule in suppressed_ids else reported).append(finding)
        if reported:
            result.entity_findings.append(EntityFindings(entity, reported))


def list_entities(path: str, facts: FileFacts) -> list[Entity]:
    """Return the file entity, named after the file, and then the functions and classes."""
    name = os.fsencode(path.rpartition("/")[2]).decode(errors="backslashreplace")
    return [replace(facts.file_entity, name=name, qualified_name=name), *facts.entities]


def _list_disabled_rules(
    rules: RuleRegistry, language: str, thresholds: ThresholdResolver
) -> list[str]:
    """Return the default rules that are off for `language` unless they are selected."""
    by_model = thresholds.model.manifest.disabled_rules if thresholds.model else ()
    return [*by_model, *(rule.id for rule in rules.values() if not rule.is_default_for(language))]


def _merge_by_entity(results: Iterable[EntityFindings]) -> list[EntityFindings]:
    """Return one result per entity, in source order, with the most complete metrics."""
    merged: dict[tuple[int, int, bool, str], EntityFindings] = {}
    for result in results:
        entity = result.entity
        key = entity.line, entity.column, entity.kind != "file", entity.qualified_name
        if earlier := merged.get(key):
            entity = max(earlier.entity, entity, key=lambda version: len(version.metrics))
        merged[key] = EntityFindings(
            entity, (earlier.findings if earlier else []) + result.findings
        )
    return [merged[key] for key in sorted(merged)]
