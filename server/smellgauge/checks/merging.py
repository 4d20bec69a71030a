"""Merges the findings of one entity that have one cause into a single finding."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from smellgauge.checks.messages import describe_condition, join_phrases
from smellgauge.config.registry import RuleRegistry, find_replaced_rules
from smellgauge.config.rule import SEVERITIES
from smellgauge.core.findings import Finding, MetCondition


class FindingMerger:
    def __init__(self, rules: RuleRegistry) -> None:
        self._rules = rules
        self._replaced = {rule.id: find_replaced_rules(rule, rules) for rule in rules.values()}

    def list_suppressing_rules(self, rule_id: str) -> list[str]:
        """Return the rule ids that suppress a finding of `rule_id` when a comment names them."""
        stronger = (other for other, replaced in self._replaced.items() if rule_id in replaced)
        return [rule_id, *self._rules[rule_id].suppressed_by, *stronger]

    def merge_findings(
        self, findings: Sequence[Finding], suppressed_ids: Collection[str]
    ) -> list[Finding]:
        """Return one finding for each group. A detector's findings are returned unchanged.

        A suppressed finding leads its group, so that suppressing it uncovers no other.
        """
        by_threshold = [finding for finding in findings if finding.probability is None]
        replaced = set[str]().union(*(self._replaced[finding.rule] for finding in by_threshold))
        groups: dict[tuple[str, str], list[Finding]] = defaultdict(list)
        for finding in by_threshold:
            if finding.rule not in replaced:
                group = self._rules[finding.rule].group
                groups[group, "" if group else finding.rule].append(finding)
        merged = [finding for finding in findings if finding.probability is not None]
        for group_findings in groups.values():
            worst = max(group_findings, key=lambda f: (f.rule in suppressed_ids, *_rank_finding(f)))
            covered = {f.rule for f in group_findings}
            covered.update(*(self._replaced[f.rule] for f in group_findings))
            covered.difference_update(suppressed_ids, [worst.rule])
            merged.append(
                self._attach_findings(worst, [f for f in by_threshold if f.rule in covered])
            )
        order = [finding.rule for finding in findings]
        return sorted(merged, key=lambda finding: order.index(finding.rule))

    def _attach_findings(self, worst: Finding, others: list[Finding]) -> Finding:
        """State each limit that is still exceeded once the limits of `worst` are reached."""
        others = sorted(others, key=_rank_finding, reverse=True)
        stated, phrases = list(worst.conditions), []
        for other in others:
            if conditions := [c for c in _iter_limits(other) if not _is_implied(c, stated)]:
                values = (describe_condition(self._rules[other.rule], c) for c in conditions)
                phrases.append(f"{other.rule}, with {join_phrases(list(values))}")
                stated += conditions
        suffix = f" Also {'; '.join(phrases)}." if phrases else ""
        return replace(worst, message=worst.message + suffix, merged=tuple(others))


def _rank_finding(finding: Finding) -> tuple[int, bool, float]:
    """Order by severity, then configured limits first, then by the excess over the limit."""
    excess = (c.value / (c.threshold or 1) for c in _iter_limits(finding) if c.operator[0] == ">")
    is_configured = finding.source == "configured"
    return SEVERITIES.index(finding.severity), is_configured, min(excess, default=1)


def _iter_limits(finding: Finding) -> Iterable[MetCondition]:
    return (condition for condition in finding.conditions if condition.source)


def _is_implied(condition: MetCondition, stated: list[MetCondition]) -> bool:
    """Whether reaching one of the `stated` limits also reaches that of `condition`."""
    sign = 1 if condition.operator[0] == ">" else -1
    return any(
        (other.metric, other.operator) == (condition.metric, condition.operator)
        and sign * other.threshold <= sign * condition.threshold
        for other in stated
    )
