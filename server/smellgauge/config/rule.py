"""A rule: the validated content of one rule file."""

import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from smellgauge.config.conditions import Comparison, Condition, iter_comparisons, parse_condition
from smellgauge.config.toml_files import convert_table, locate_errors, parse_toml
from smellgauge.core.catalog import GROUP_METRICS, METRICS, Metric
from smellgauge.core.errors import SmellgaugeError, require_known
from smellgauge.core.facts import Kind, Trait
from smellgauge.languages import FAMILIES, get_family
from smellgauge.system.files import read_config_text

SEVERITIES = ("info", "warning", "error")


class Limit(Struct, frozen=True):
    fixed: float  # the literature's value
    band: tuple[float, float]  # a model may move the limit this far and no further

    def clamp(self, value: float) -> float:
        return min(max(value, self.band[0]), self.band[1])


class Alternative(Limit, frozen=True):
    """The limit on another metric, for settings or a project's model that name that metric."""

    metric: str


class _LimitTable(Limit, frozen=True):
    alternative: Alternative | None = None


class Example(Struct, frozen=True, rename="kebab"):
    """Code that the rule reports, and the same code fixed. Tests run both with `limits`."""

    bad: str
    good: str
    language: str = "python"
    limits: dict[str, float] = {}  # lower than the real ones, to keep the example short
    other_files: dict[str, str] = {}  # by name; the example itself is the module `a`


class _RuleFile(Struct, rename="kebab"):
    title: str
    applies_to: str
    when: str
    explanation: str
    advice: str
    origin: str = ""
    default: bool = True
    severity: str = "warning"
    exempt: dict[str, str] = {}
    replaces: list[str] = []
    group: str = ""
    suppressed_by: list[str] = []
    reports: str = ""
    default_languages: list[str] = []
    limits: dict[str, object] = {}
    example: Example | None = None


class Rule(Struct, frozen=True, dict=True, eq=False):
    id: str
    path: Path
    title: str
    kind: Kind
    when: str
    condition: Condition
    limits: dict[str, Limit]  # by metric
    explanation: str
    advice: str
    origin: str  # of the fixed values
    default: bool
    severity: str
    exempt: dict[Trait, str]  # with the reason
    replaces: list[str]
    example: Example | None
    group: str = ""  # an entity gets one finding from the rules of a group
    suppressed_by: list[str] = []  # other rule ids that suppress it when a comment names them
    alternative_limits: dict[str, Alternative] = {}  # by the metric that they may stand in for
    reports: str = ""  # a key of GROUP_METRICS, if a finding is about a group of locations
    default_languages: list[str] = []  # families to which `default` is restricted

    @cached_property
    def alternatives(self) -> dict[str, str]:
        """Maps each alternative metric to the metric that the rule file's `when` names."""
        return {limit.metric: metric for metric, limit in self.alternative_limits.items()}

    @cached_property
    def limit_comparisons(self) -> dict[str, Comparison]:
        """The comparisons with a limit, by metric."""
        return {
            comparison.metric: comparison
            for comparison in iter_comparisons(self.condition)
            if comparison.constant is None
        }

    @cached_property
    def is_cross_file(self) -> bool:
        return any(
            self.get_metric(comparison.metric).cross_file
            for comparison in iter_comparisons(self.condition)
        )

    def apply_alternatives(self, metrics: Collection[str]) -> Rule:
        """Return this rule with each of the alternative `metrics` in place of its counterpart."""
        chosen = {
            m: limit for m, limit in self.alternative_limits.items() if limit.metric in metrics
        }
        if not chosen:
            return self
        names = {metric: limit.metric for metric, limit in chosen.items()}
        when = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), self.when)
        return replace(
            self,
            when=when,
            condition=parse_condition(when, METRICS[self.kind], f"{self.path}: `when`"),
            limits={names.get(m, m): chosen.get(m, limit) for m, limit in self.limits.items()},
        )

    def get_metric(self, name: str) -> Metric:
        return (GROUP_METRICS.get(self.reports) or METRICS[self.kind])[name]

    def is_default_for(self, language: str) -> bool:
        return not self.default_languages or get_family(language) in self.default_languages

    def get_strictest_limit(self, metric: str) -> float:
        """Return the end of the band at which the rule reports the most."""
        return self.limits[metric].band[not self.limit_comparisons[metric].is_upper_limit]


def read_rule(path: Path, encoding: str | None) -> Rule:
    table = parse_toml(read_config_text(path, encoding), path)
    with locate_errors(path):
        return _build_rule(convert_table(table, _RuleFile, str(path)), path)


def _build_rule(data: _RuleFile, path: Path) -> Rule:
    require_known(f"{path}: `applies-to`", "kind", data.applies_to, METRICS)
    require_known(f"{path}: `severity`", "severity", data.severity, SEVERITIES)
    for trait in data.exempt:
        require_known(f"{path}: `exempt`", "trait", trait, [member.value for member in Trait])
    kind = next(kind for kind in METRICS if kind == data.applies_to)
    if data.reports:
        require_known(f"{path}: `reports`", "group", data.reports, GROUP_METRICS)
    for family in data.default_languages:
        require_known(f"{path}: `default-languages`", "language", family, FAMILIES)
    metrics = GROUP_METRICS.get(data.reports) or METRICS[kind]
    condition = parse_condition(data.when, metrics, f"{path}: `when`")
    limits = _parse_limits(data.limits, condition, path)
    return Rule(
        id=path.stem,
        path=path,
        title=data.title,
        kind=kind,
        when=data.when,
        condition=condition,
        limits={metric: Limit(limit.fixed, limit.band) for metric, limit in limits.items()},
        explanation=data.explanation.strip(),
        advice=data.advice.strip(),
        origin=data.origin.strip(),
        default=data.default,
        severity=data.severity,
        exempt={Trait(trait): reason for trait, reason in data.exempt.items()},
        replaces=data.replaces,
        example=data.example,
        group=data.group,
        reports=data.reports,
        default_languages=data.default_languages,
        suppressed_by=data.suppressed_by,
        alternative_limits=_collect_alternatives(limits, kind, path),
    )


def _parse_limits(
    tables: dict[str, object], condition: Condition, path: Path
) -> dict[str, _LimitTable]:
    needed = [
        comparison.metric
        for comparison in iter_comparisons(condition)
        if comparison.constant is None
    ]
    for metric in tables:
        require_known(f"{path}: `limits`", "LIMIT metric", metric, needed)
    limits = {}
    for metric in needed:
        error_context = f"{path}: `limits.{metric}`"
        if metric in limits:
            raise SmellgaugeError(f"{path}: `when` compares `{metric}` with LIMIT twice")
        if metric not in tables:
            raise SmellgaugeError(
                f"{error_context}: missing; add this table, with `fixed` and `band`"
            )
        limits[metric] = convert_table(tables[metric], _LimitTable, error_context)
        _require_valid_band(limits[metric], error_context)
    return limits


def _collect_alternatives(
    limits: dict[str, _LimitTable], kind: Kind, path: Path
) -> dict[str, Alternative]:
    alternatives = {m: limit.alternative for m, limit in limits.items() if limit.alternative}
    unused_metrics = set(METRICS[kind]).difference(limits)
    for metric, alternative in alternatives.items():
        error_context = f"{path}: `limits.{metric}.alternative`"
        require_known(error_context, "unused metric", alternative.metric, sorted(unused_metrics))
        _require_valid_band(alternative, error_context)
        unused_metrics.remove(alternative.metric)
    return alternatives


def _require_valid_band(limit: Limit, error_context: str) -> None:
    if not 0 <= limit.band[0] <= limit.fixed <= limit.band[1] < float("inf"):
        raise SmellgaugeError(
            f"{error_context}: `band` must be [low, high], with `fixed` inside it"
        )
