"""Decides whether a finding is new or worse than its record, and by how much."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from smellgauge.baseline.extraction import find_origin, is_growth_from_extraction
from smellgauge.baseline.matcher import CurrentCode, RecordMatcher
from smellgauge.baseline.migration import PROXY_METRICS
from smellgauge.baseline.records import Record
from smellgauge.config.registry import RuleRegistry
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Change, EntityFindings, Finding, MetCondition


class Comparison(NamedTuple):
    """The findings that are in neither list are no worse than recorded."""

    regressions: list[Finding]
    tolerated: list[Finding]  # worse, but within the tolerance


class BaselineComparator:
    def __init__(
        self,
        records: Sequence[Record],
        code: CurrentCode,
        rules: RuleRegistry,
        tolerance: float,
        *,
        is_unscoped: bool = False,
    ) -> None:
        """`tolerance` is the share by which a metric may exceed its recorded value."""
        self.matcher = RecordMatcher(records, code)
        self._rules = rules
        self._tolerance = tolerance
        self._proxies = PROXY_METRICS if is_unscoped else {}

    def compare_findings(self, path: str, current: EntityFindings) -> Comparison:
        entity, comparison = current.entity, Comparison([], [])
        own_record = self.matcher.find_record(path, entity)
        record = own_record or find_origin(self.matcher, path, entity)
        if own_record and is_growth_from_extraction(self.matcher, path, entity, own_record):
            return comparison
        for finding in current.findings:
            conditions = self.select_deciding_conditions(finding)
            if record is None or not all(self.has_value(record, c.metric) for c in conditions):
                comparison.regressions.append(replace(finding, status="new"))
            elif worse := [
                c
                for c in self._list_comparable_conditions(finding, record)
                if _is_worse(c, self._get_change(c, record, entity))
            ]:
                is_tolerated = all(self._is_tolerated(c, record, entity) for c in worse)
                changes = tuple(dict.fromkeys(self._get_change(c, record, entity) for c in worse))
                target = comparison.tolerated if is_tolerated else comparison.regressions
                target.append(_add_changes(finding, record, changes))
        return comparison

    def has_value(self, record: Record, metric: str) -> bool:
        return metric in record.metrics or self._proxies.get(metric) in record.metrics

    def select_deciding_conditions(self, finding: Finding) -> Sequence[MetCondition]:
        """Prefer amounts of code, because a ratio can worsen as code is removed."""
        limited = [c for c in finding.conditions if c.source] or finding.conditions
        rule = self._rules[finding.rule]
        amounts = [
            c for c in limited if c.operator[0] == ">" and rule.get_metric(c.metric).additive
        ]
        return amounts or limited

    def _list_comparable_conditions(self, finding: Finding, record: Record) -> list[MetCondition]:
        """Return one condition for each recorded metric of `finding` and those merged into it."""
        by_metric: dict[str, MetCondition] = {}
        for part in (finding, *finding.merged):
            for condition in self.select_deciding_conditions(part):
                if self.has_value(record, condition.metric):
                    by_metric.setdefault(condition.metric, condition)
        return list(by_metric.values())

    def _get_change(self, condition: MetCondition, record: Record, entity: Entity) -> Change:
        if condition.metric in record.metrics:
            return Change(condition.metric, record.metrics[condition.metric], condition.value)
        proxy = self._proxies[condition.metric]
        return Change(proxy, record.metrics[proxy], entity.metrics[proxy])

    def _is_tolerated(self, condition: MetCondition, record: Record, entity: Entity) -> bool:
        """For code that was within its limit, the tolerance counts from the limit."""
        change = self._get_change(condition, record, entity)
        starts = [change.before, *[condition.threshold] * (change.metric == condition.metric)]
        match condition.operator[0]:
            case ">":
                return change.after <= round(max(starts) * (1 + self._tolerance), 6)
            case "<":
                return change.after >= round(min(starts) * (1 - self._tolerance), 6)
            case _:
                return False


def _is_worse(condition: MetCondition, change: Change) -> bool:
    match condition.operator[0]:
        case ">":
            return change.after > change.before
        case "<":
            return change.after < change.before
        case _:
            return change.after != change.before


def _add_changes(finding: Finding, record: Record, changes: tuple[Change, ...]) -> Finding:
    message = f"{finding.message} Worse than before: {', '.join(map(str, changes))}."
    status = "new" if set(finding.rule_ids).isdisjoint(record.findings) else "worse"
    return replace(finding, status=status, changes=changes, message=message)
