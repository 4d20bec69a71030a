"""A project's settings, and their validation against the rules."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from smellgauge.config.registry import RuleRegistry
from smellgauge.config.rule import SEVERITIES, Rule
from smellgauge.config.toml_files import convert_table, locate_errors
from smellgauge.core.errors import SmellgaugeError, require_known
from smellgauge.core.facts import Metrics

THRESHOLD_SOURCES = ("learned", "calibrated", "fixed")
DETECTORS = ("ensemble", "embedding")
FAILURE_LEVELS = (*SEVERITIES, "never")


class RuleSettings(Struct, frozen=True, rename="kebab"):
    select: list[str] | None = None  # None selects the default rules
    extend_select: list[str] = []
    ignore: list[str] = []
    limits: dict[str, Metrics] = {}  # by rule and metric
    severity: dict[str, str] = {}  # by rule


class PathSettings(RuleSettings, frozen=True):
    paths: list[str] = []


class Settings(RuleSettings, frozen=True):
    thresholds: str = "learned"
    detector: str | None = None
    encoder: str | None = None  # of the embedding detector; by default the one its heads name
    fail_on: str = "info"
    fail_on_stale: bool = False
    tolerance: Annotated[float, Meta(ge=0, le=1)] = 0.1
    exclude: list[str] = []
    include: list[str] = []
    overrides: list[PathSettings] = []


class Options(Struct, frozen=True):
    """Command-line options, which take precedence over the settings."""

    thresholds: str | None = None
    select: list[str] | None = None
    extend_select: list[str] = []
    ignore: list[str] = []
    detector: str | None = None
    fail_on: str | None = None
    fail_on_stale: bool = False


def parse_settings(table: object, rules: RuleRegistry, path: Path) -> Settings:
    with locate_errors(path):
        settings = _parse_table(table, Settings, rules, str(path))
        require_known(f"{path}: `thresholds`", "source", settings.thresholds, THRESHOLD_SOURCES)
        require_known(f"{path}: `fail-on`", "severity", settings.fail_on, FAILURE_LEVELS)
        if settings.detector is not None:
            require_known(f"{path}: `detector`", "detector", settings.detector, DETECTORS)
        return settings


def apply_overrides(settings: Settings, overrides: Iterable[RuleSettings]) -> Settings:
    """Later overrides take precedence. Selecting a rule cancels an earlier `ignore` of it."""
    for override in overrides:
        selected = {*(override.select or ()), *override.extend_select}
        inherited = settings.extend_select if override.select is None else []
        limits = {
            rule_id: _merge_limits(settings.limits.get(rule_id, {}), values)
            for rule_id, values in override.limits.items()
        }
        settings = replace(
            settings,
            select=settings.select if override.select is None else override.select,
            extend_select=override.extend_select + inherited,
            ignore=[rule for rule in settings.ignore if rule not in selected] + override.ignore,
            limits=settings.limits | limits,
            severity=settings.severity | override.severity,
        )
    return settings


def apply_options(settings: Settings, options: Options, rules: RuleRegistry) -> Settings:
    """`--select RULE` enables an ignored rule; `--select all` does not."""
    _require_rules("--select", [*(options.select or ()), *options.extend_select], rules)
    _require_rules("--ignore", options.ignore, rules)
    override = RuleSettings(options.select, options.extend_select, options.ignore)
    return replace(
        apply_overrides(settings, [override]),
        thresholds=options.thresholds or settings.thresholds,
        detector=options.detector or settings.detector,
        fail_on=options.fail_on or settings.fail_on,
        fail_on_stale=options.fail_on_stale or settings.fail_on_stale,
    )


def select_rules(
    settings: Settings, rules: RuleRegistry, disabled_by_model: Collection[str] = ()
) -> list[Rule]:
    """A configured limit enables its rule, unless `select` is set."""
    selected = set(settings.extend_select).union(settings.select or ())
    if settings.select is None:
        defaults = {rule.id for rule in rules.values() if rule.default}
        selected.update(settings.limits, defaults.difference(disabled_by_model))
    return [
        rule
        for rule in rules.values()
        if not selected.isdisjoint((rule.id, "all")) and not is_ignored(settings, rule)
    ]


def is_ignored(settings: Settings, rule: Rule) -> bool:
    return rule.id in settings.ignore or "all" in settings.ignore


def get_severity(settings: Settings, rule: Rule) -> str:
    return settings.severity.get(rule.id, rule.severity)


def is_failing(settings: Settings, severity: str) -> bool:
    return FAILURE_LEVELS.index(severity) >= FAILURE_LEVELS.index(settings.fail_on)


def _merge_limits(earlier: Metrics, later: Metrics) -> Metrics:
    """Keep the order in which limits were set: of a metric and its alternative, the last wins."""
    return {metric: value for metric, value in earlier.items() if metric not in later} | later


def _parse_table[Schema: RuleSettings](
    table: object, schema: type[Schema], rules: RuleRegistry, error_context: str
) -> Schema:
    """Parse `limits` and `overrides` first, since their errors need more context."""
    if isinstance(table, dict):
        table = dict(table)
        if isinstance(limits := table.get("limits"), dict):
            table["limits"] = {
                rule_id: _parse_limits(rule_id, value, rules, error_context)
                for rule_id, value in limits.items()
            }
        if isinstance(overrides := table.get("overrides"), list):
            table["overrides"] = [
                _parse_override(entry, rules, f"{error_context}: override {number}")
                for number, entry in enumerate(overrides, 1)
            ]
    settings = convert_table(table, schema, error_context)
    _require_rules(f"{error_context}: `select`", settings.select or [], rules)
    _require_rules(f"{error_context}: `extend-select`", settings.extend_select, rules)
    _require_rules(f"{error_context}: `ignore`", settings.ignore, rules)
    for rule_id, severity in settings.severity.items():
        require_known(f"{error_context}: `severity`", "rule", rule_id, rules)
        require_known(f"{error_context}: `severity.{rule_id}`", "severity", severity, SEVERITIES)
    return settings


def _parse_override(table: object, rules: RuleRegistry, error_context: str) -> PathSettings:
    override = _parse_table(table, PathSettings, rules, error_context)
    if not override.paths:
        raise SmellgaugeError(f'{error_context}: `paths` is missing, as in `paths = ["legacy/"]`')
    return override


def _require_rules(error_context: str, names: list[str], rules: RuleRegistry) -> None:
    for name in names:
        require_known(error_context, "rule", name, [*rules, "all"])


def _parse_limits(
    rule_id: str, value: object, rules: RuleRegistry, table_context: str
) -> dict[str, float]:
    require_known(f"{table_context}: `limits`", "rule", rule_id, rules)
    rule, error_context = rules[rule_id], f"{table_context}: `limits.{rule_id}`"
    if not isinstance(value, dict) and len(rule.limits) != 1:
        example = ", ".join(f"{metric} = {limit.fixed:g}" for metric, limit in rule.limits.items())
        raise SmellgaugeError(f"{error_context}: say which limit, as in `{{ {example} }}`")
    # A bare number sets the alternative, which is the metric that it has always set.
    bare_metrics = rule.alternatives or rule.limits
    values: dict[str, Any] = (
        value if isinstance(value, dict) else dict.fromkeys(bare_metrics, value)
    )
    for metric, number in values.items():
        require_known(error_context, "limit", metric, [*rule.limits, *rule.alternatives])
        if (counterpart := rule.alternatives.get(metric)) in values:
            raise SmellgaugeError(f"{error_context}: set `{counterpart}` or `{metric}`, not both")
        if type(number) not in (int, float) or not 0 <= number < float("inf"):
            raise SmellgaugeError(f"{error_context}: expected a number from 0 up, got {number!r}")
    return values
