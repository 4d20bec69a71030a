"""Adds the findings of copies and import cycles to a checked project."""

from collections import defaultdict
from typing import Any, NamedTuple

from msgspec.structs import replace

from smellgauge.analysis.group_context import ProjectGroupContext, iter_contexts
from smellgauge.analysis.pipeline import CheckedFile, CheckedProject
from smellgauge.analysis.report import Improvement, Report
from smellgauge.checks.check import Pending
from smellgauge.checks.copy_check import CopyCheck
from smellgauge.checks.cycle_check import CycleCheck
from smellgauge.checks.groups import Group, GroupCheck, Site
from smellgauge.config.settings import get_severity
from smellgauge.core.errors import IndexNotReadyError
from smellgauge.core.findings import EntityFindings


class _Outcome(NamedTuple):
    primary: Site | None
    sites: dict[str, list[Site]]  # those that get a finding, by path
    is_known: bool  # the baseline covers the group


def add_group_findings(
    project: CheckedProject, report: Report, *, marks_every_site: bool, is_whole_project: bool
) -> None:
    """A group gets one finding, or with `marks_every_site` one for each copy or import."""
    for context, files in iter_contexts(project.files):
        reporter = _GroupReporter(project, context, marks_every_site)
        for checked in files:
            try:
                reporter.add_findings(checked)
            except IndexNotReadyError:
                checked.result.pending.add(Pending.INDEX)
        is_complete = not (report.failed or any(f.facts.is_mostly_unparsed for f in files))
        if is_whole_project and is_complete:
            project.group_improvements += reporter.list_improvements(files)


class _GroupReporter:
    def __init__(
        self, project: CheckedProject, context: ProjectGroupContext, marks_every_site: bool
    ) -> None:
        self._context = context
        self._marks_every_site = marks_every_site
        self._check: GroupCheck[Any, Any] = (
            CopyCheck(context) if context.rule.reports == "copies" else CycleCheck(context)
        )
        self._outcomes: dict[Group[Any], _Outcome] = {}
        self._records = context.select_records(project.group_records or ())
        self._is_unrecorded = project.has_stored_baseline and not context.is_recorded(
            project.recorded_rules, self._records
        )
        is_compared = project.group_records is not None and not self._is_unrecorded
        self._baseline = context.create_baseline(self._records) if is_compared else None

    def add_findings(self, checked: CheckedFile) -> None:
        path = checked.file.relative_path
        for group in self._check.find_groups(path, checked.facts):
            if checked.facts.suppressions:
                self._add_suppressed_findings(checked, group)
            outcome = self._get_outcome(group)
            for site in outcome.sites.get(path, ()):
                found = self._create_finding(checked, group, site, site is outcome.primary)
                checked.result.entity_findings = _add_finding(checked.result.entity_findings, found)
                if self._is_unrecorded:
                    checked.unrecorded += found.findings
                elif not outcome.is_known:
                    checked.reported = _add_finding(checked.reported, self._set_status(found))

    def list_improvements(self, files: list[CheckedFile]) -> list[Improvement]:
        """Call after `add_findings` for every file of the project."""
        used = self._baseline.used_records if self._baseline else set(self._records)
        unparsed = {f.file.relative_path for f in files if f.facts.unparsed_ranges}
        return [
            Improvement(self._context.get_absolute_path(r.path), r.entity, r.rule, True, [])
            for r in self._records
            if r.findings and r not in used and r.path not in unparsed
        ]

    def _add_suppressed_findings(self, checked: CheckedFile, group: Group[Any]) -> None:
        result = checked.result
        for site, lines in group.suppressed.items():
            if site.path == checked.file.relative_path:
                result.used_suppressions.update((line, self._context.rule.id) for line in lines)
                result.suppressed += self._create_finding(checked, group, site, False).findings

    def _set_status(self, found: EntityFindings) -> EntityFindings:
        if self._baseline is None:
            return found
        return found._replace(findings=[replace(f, status="new") for f in found.findings])

    def _get_outcome(self, group: Group[Any]) -> _Outcome:
        if group not in self._outcomes:
            regressions = self._baseline.find_regressions(group) if self._baseline else group.sites
            sites = regressions if self._marks_every_site else (regressions or group.sites)[:1]
            by_path = defaultdict(list)
            for site in sites:
                by_path[site.path].append(site)
            self._outcomes[group] = _Outcome(next(iter(sites), None), by_path, not regressions)
        return self._outcomes[group]

    def _create_finding(
        self, checked: CheckedFile, group: Group[Any], site: Site, is_primary: bool
    ) -> EntityFindings:
        entity, findings = self._check.create_finding(group, site, is_primary=is_primary)
        severity = get_severity(checked.evaluator.settings, self._context.rule)
        return EntityFindings(entity, [replace(f, severity=severity) for f in findings])


def _add_finding(results: list[EntityFindings], added: EntityFindings) -> list[EntityFindings]:
    """Return a new list, in which each entity still has one entry."""
    for index, (entity, findings) in enumerate(results):
        if entity.kind == added.entity.kind and added.findings[0].is_about(entity):
            merged = EntityFindings(entity, findings + added.findings)
            return [*results[:index], merged, *results[index + 1 :]]
    return [*results, added]
