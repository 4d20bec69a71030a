"""Decides which findings a baseline says nothing about, because the settings have changed since."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from msgspec import structs, to_builtins

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.baseline.comparator import BaselineComparator
from smellgauge.baseline.migration import would_have_recorded
from smellgauge.baseline.records import RecordedScope
from smellgauge.config.settings import Options, Settings, parse_settings, select_rules
from smellgauge.core.errors import SmellgaugeError
from smellgauge.core.facts import Entity
from smellgauge.core.findings import Finding
from smellgauge.core.locations import Location
from smellgauge.workspace.project import Project

_SCOPE_KEYS = ("select", "extend-select", "ignore", "limits", "exclude", "include", "overrides")
_COMMAND_LINE_KEY = "selected-on-command-line"


def create_scope(project: Project, previous: RecordedScope) -> RecordedScope:
    """Rules that `--select` added to an earlier run stay in scope, as their records do."""
    options, table = project.options, to_builtins(project.file_settings)
    selected = sorted({*(options.select or ()), *options.extend_select, *_list_selected(previous)})
    settings = {key: table[key] for key in _SCOPE_KEYS if key in table}
    widened = replace(
        project,
        options=Options(extend_select=[r for r in selected if r in (*project.rules, "all")]),
    )
    enabled = (select_rules(s, project.rules) for s in widened.iter_effective_settings())
    rule_ids = sorted({rule.id for rules in enabled for rule in rules})
    return RecordedScope(rule_ids, settings | ({_COMMAND_LINE_KEY: selected} if selected else {}))


class ScopeFilter:
    def __init__(
        self, project: Project, scope: RecordedScope, comparator: BaselineComparator
    ) -> None:
        self._project = project
        self._scope = scope
        self._comparator = comparator
        self._recordable: dict[str, set[tuple[Location, str]]] = {}  # by path

    def is_in_scope(self, checked: CheckedFile, entity: Entity, finding: Finding) -> bool:
        """Whether the baseline would hold this finding's metrics if the code were unchanged."""
        comparator, path = self._comparator, checked.file.relative_path
        record = comparator.matcher.find_record(path, entity)
        metrics = [condition.metric for condition in comparator.select_deciding_conditions(finding)]
        if record and all(comparator.has_value(record, metric) for metric in metrics):
            return True
        if self._scope.rules is None:
            records = comparator.matcher.records
            return all(would_have_recorded(metric, entity, records) for metric in metrics)
        if finding.rule not in self._scope.rules:
            return False
        if self._recorded_project is None:
            return True
        if path not in self._recordable:
            self._recordable[path] = _find_recordable(self._recorded_project, checked)
        return (finding.location, finding.rule) in self._recordable[path]

    @cached_property
    def _recorded_project(self) -> Project | None:
        """The project under the recorded settings. None if they are unchanged, or now invalid."""
        project, table = self._project, dict(self._scope.settings)
        table.pop(_COMMAND_LINE_KEY, None)
        with suppress(SmellgaugeError):
            recorded = parse_settings(table, project.rules, project.root)
            values = {name: getattr(recorded, name) for name in _list_scope_fields()}
            if (
                settings := structs.replace(project.file_settings, **values)
            ) != project.file_settings:
                options = Options(extend_select=_list_selected(self._scope))
                return replace(project, file_settings=settings, options=options)
        return None


def _find_recordable(project: Project, checked: CheckedFile) -> set[tuple[Location, str]]:
    """Return each location, and each rule for which `project` would record the entity there."""
    path = checked.file.relative_path
    file = project.tree.create_source_file(path, checked.file.language)
    is_generated = checked.facts.is_generated and not file.is_included
    if project.tree.is_excluded(path) or file.exclusion_reason or is_generated:
        return set()
    evaluator = project.get_recording_evaluator(path)
    findings = evaluator.check_file(checked.create_context()).findings
    return {(finding.location, rule.id) for finding in findings for rule in evaluator.rules}


def _list_scope_fields() -> list[str]:
    return [field.name for field in structs.fields(Settings) if field.encode_name in _SCOPE_KEYS]


def _list_selected(scope: RecordedScope) -> list[str]:
    selected = scope.settings.get(_COMMAND_LINE_KEY)
    return list(map(str, selected)) if isinstance(selected, list) else []
