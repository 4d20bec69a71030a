"""Ranks the extractions from one function by what they cure and how naturally they read."""

from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from math import inf
from typing import NamedTuple

from msgspec.structs import replace

from smellgauge.core.errors import RefusalError
from smellgauge.core.facts import Entity, Metrics
from smellgauge.core.findings import Change, Finding, MetCondition
from smellgauge.metrics.measure import measure_source
from smellgauge.refactoring.candidates import Candidate, iter_candidates
from smellgauge.refactoring.drafts import Draft, Extractor, select_lines
from smellgauge.refactoring.estimates import MetricModel, SizeEstimator, Sizes
from smellgauge.refactoring.flow import RETURN
from smellgauge.refactoring.regions import Region

type RuleCheck = Callable[[Entity], list[Finding]]  # also those that a stronger finding replaces

_MAX_MEASURED, _MAX_TRIED, _FINALIST_COUNT = 12, 60, 3
_PROGRESS_WEIGHT, _CURE_WEIGHT = 5.0, 1.0  # relative to `Candidate.quality`
_HEADROOM = 0.15  # below a limit, as a share of it; a cure should survive the next small edit
_FULL_STEP = 1.0  # the excess that one helper can take without becoming a finding


class Proposal(NamedTuple):
    line: int
    end_line: int
    draft: Draft
    changes: tuple[Change, ...]  # of the metrics that fired
    is_cure: bool  # no finding on those metrics remains
    has_return: bool  # the range has a `return` statement
    score: float = 0


class _Option[Node](NamedTuple):
    candidate: Candidate[Node]
    remainder: Sizes
    helper: Sizes


class _Result[Node](NamedTuple):
    candidate: Candidate[Node]
    draft: Draft
    remainder: Entity


class Planner[Node]:
    def __init__(
        self, extractor: Extractor[Node], entity: Entity, dialect: str, check_rules: RuleCheck
    ) -> None:
        self._extractor = extractor
        self._entity = entity
        self._dialect = dialect
        self._check_rules = check_rules
        self._findings = check_rules(entity)
        conditions = [c for f in self._findings for c in _list_upper_limits(f)]
        self._original = self._measure_function(extractor.source).metrics
        self._estimator = SizeEstimator(extractor.function)
        total = self._estimator.total
        self._models = {c.metric: MetricModel(c.value, total) for c in conditions}
        self._reducible = self._list_reducible(self._findings)

    def iter_proposals(self) -> Iterator[Proposal]:
        """Yield the proposals, best first. Later ones are measured only if they are requested."""
        if not self._models:
            raise RefusalError(f"`{self._entity.name}` has no finding that an extraction cures")
        for batch in batched(self._iter_measured(), _FINALIST_COUNT, strict=False):
            ranked = [proposal for result in batch for proposal in self._rate_result(result)]
            yield from sorted(ranked, key=lambda proposal: -proposal.score)

    def describe_lines(self, line: int, end_line: int) -> Iterator[Proposal]:
        region = select_lines(self._extractor, line, end_line)
        for draft in self._extractor.iter_drafts(region):
            yield self._create_proposal(region, draft, self._measure_remainder(draft))

    def _iter_measured(self) -> Iterator[_Result[Node]]:
        """Yield the options whose new function is no finding, by their predicted score."""
        extractor, fit, measured_count = self._extractor, None, 0
        candidates = iter_candidates(
            extractor.function, extractor.lines, extractor.comment_prefixes
        )
        options = [_Option(c, *self._estimator.split_sizes(c.region)) for c in candidates]
        for _ in range(min(_MAX_TRIED, len(options))):
            if measured_count == _MAX_MEASURED or not self._reducible:
                return
            if fit != (fit := [(m.size_index, m.is_constant) for m in self._models.values()]):
                options.sort(key=self._predict_score)
            if result := self._measure_option(options.pop()):
                measured_count += 1
                yield result

    def _measure_option(self, option: _Option[Node]) -> _Result[Node] | None:
        try:
            draft = next(self._extractor.iter_drafts(option.candidate.region))
        except RefusalError:
            return None
        helper = self._measure_function(draft.helper_source)
        if self._check_rules(helper):
            return None
        remainder = self._measure_remainder(draft)
        for metric, model in self._models.items():
            values = remainder.metrics.get(metric, 0), helper.metrics.get(metric, 0)
            model.add_measurements((option.remainder, option.helper), values)
        self._reducible = self._list_reducible(self._findings)
        return _Result(option.candidate, draft, remainder)

    def _rate_result(self, result: _Result[Node]) -> list[Proposal]:
        """Return nothing if it is no step towards a cure."""
        candidate, draft, remainder = result
        proposal = self._create_proposal(candidate.region, draft, remainder)
        progress = self._compute_progress(remainder.metrics, candidate.region)
        score = _compute_score(candidate, progress, proposal.is_cure)
        return [proposal._replace(score=score)] if progress > 0 else []

    def _predict_score(self, option: _Option[Node]) -> float:
        remainder, helper = (
            {metric: model.predict_value(sizes) for metric, model in self._models.items()}
            for sizes in (option.remainder, option.helper)
        )
        progress = self._compute_progress(remainder, option.candidate.region)
        is_cure = all(_compute_excess(finding, remainder) <= 0 for finding in self._reducible)
        is_helper_flagged = any(_compute_excess(finding, helper) > 0 for finding in self._reducible)
        score = _compute_score(option.candidate, progress, is_cure)
        return score - 10 * is_helper_flagged - 20 * (progress <= 0)

    def _list_reducible(self, findings: list[Finding]) -> list[Finding]:
        """Leave out those on metrics that extraction does not change, such as the parameters."""
        metrics = {metric for metric, model in self._models.items() if not model.is_constant}
        return [f for f in findings if any(c.metric in metrics for c in _list_upper_limits(f))]

    def _compute_progress(self, metrics: Metrics, region: Region[Node]) -> float:
        """Return the share of one full step, or of the whole way to the limits if that is less."""
        gain = goal = 0.0
        for finding in self._reducible:
            before = _compute_excess(finding, self._entity.metrics) + _HEADROOM
            after = max(_compute_excess(finding, metrics) + _HEADROOM, 0)
            gain, goal = gain + before - after, goal + min(before, _FULL_STEP)
        if gain > 0 or not any(model.is_depth for model in self._models.values()):
            return min(gain / goal, 1.5) if goal else 0
        # A maximum falls only with the last of the deepest blocks.
        everything = range(len(region.function.statements))
        counts = [
            self._estimator.count_deepest(indexes) for indexes in (region.indexes, everything)
        ]
        return 0.5 * counts[0] / counts[1] if 0 < counts[0] < counts[1] else 0

    def _create_proposal(self, region: Region[Node], draft: Draft, remainder: Entity) -> Proposal:
        before, after = self._entity.metrics, remainder.metrics
        changes = [Change(m, before[m], after[m]) for m in self._models if before[m] != after[m]]
        is_cure = bool(changes) and not self._list_reducible(self._check_rules(remainder))
        return Proposal(
            region.line,
            region.end_line,
            draft,
            tuple(changes),
            is_cure,
            RETURN in region.summary.exits,
        )

    def _measure_remainder(self, draft: Draft) -> Entity:
        """A function measured outside its file may differ a little, so apply only the change."""
        after = self._measure_function(draft.remainder_source).metrics
        metrics = {
            name: max(value + after.get(name, 0) - self._original.get(name, 0), 0)
            for name, value in self._entity.metrics.items()
        }
        return replace(self._entity, metrics=metrics)

    def _measure_function(self, source: str) -> Entity:
        functions = [e for e in measure_source(source, self._dialect).entities if not e.members]
        if not functions:
            raise RefusalError(f"`{self._entity.name}` has syntax that cannot be measured")
        return min(functions, key=lambda entity: (entity.line, entity.column))


def _compute_score[Node](candidate: Candidate[Node], progress: float, is_cure: bool) -> float:
    return candidate.quality + _PROGRESS_WEIGHT * progress + _CURE_WEIGHT * is_cure


def _list_upper_limits(finding: Finding) -> Sequence[MetCondition]:
    return [condition for condition in finding.conditions if condition.operator[0] == ">"]


def _compute_excess(finding: Finding, metrics: Metrics) -> float:
    """Return how far the metric that is nearest to its limit exceeds it, relative to the limit."""
    excess = inf
    for condition in finding.conditions:
        if condition.operator[0] == ">":
            amount = metrics[condition.metric] - condition.threshold + (condition.operator == ">=")
            excess = min(excess, amount / max(condition.threshold, 1))
    return excess
