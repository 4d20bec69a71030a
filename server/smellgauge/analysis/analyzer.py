"""The entry point of the command line and the language server."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from smellgauge.analysis import pipeline
from smellgauge.analysis.batch_store import BatchFactsStore
from smellgauge.analysis.facts_store import FactsStore
from smellgauge.analysis.gate import complete_check_report, require_gate_can_fail
from smellgauge.analysis.measurer import FileReader, Measurer, read_from_disk
from smellgauge.analysis.pipeline import Analysis, CheckedFile, CheckedProject
from smellgauge.analysis.report import Report
from smellgauge.analysis.report_cache import get_or_compute_report
from smellgauge.config.settings import Options
from smellgauge.core.errors import SmellgaugeError
from smellgauge.core.facts import Entity
from smellgauge.system.files import require_size
from smellgauge.workspace.ignores import IgnoreRegistry
from smellgauge.workspace.project import ErrorHandler, Project, handle_config_errors
from smellgauge.workspace.root import get_baseline_path
from smellgauge.workspace.selection import Selection
from smellgauge.workspace.tree import SourceFile

if TYPE_CHECKING:
    from smellgauge.analysis.baseline_writer import BaselineUpdate
    from smellgauge.checks.explanation import Explanation


# Whether a group of copies or imports gets one finding, one for each member, or none.
type GroupMarking = Literal["once", "everywhere", "never"]


class BaselineSource(NamedTuple):
    git_reference: str | None = None  # its merge base replaces the stored baseline


STORED_BASELINE = BaselineSource()


class Analyzer:
    """Paths are absolute and resolved. Settings are read again on every call.

    Invalid settings raise ConfigError. With `on_config_error`, the defaults apply instead.
    """

    def __init__(
        self, options: Options, measurer: Measurer, on_config_error: ErrorHandler | None = None
    ) -> None:
        self._options = options
        self._measurer = measurer
        self._on_config_error = on_config_error
        self._cache = measurer.cache
        self._ignores = IgnoreRegistry()
        self._unsaved: dict[str, bytes] = {}  # by path

    def open_project(self, root: Path) -> Project:
        return Project.open(root, self._options, self._cache, self._ignores, self._on_config_error)

    def select_paths(self, paths: Iterable[Path]) -> Selection:
        selection = Selection(self.open_project)
        for path in paths:
            selection.add_path(path)
        return selection

    def select_content(self, path: Path, content: bytes) -> Selection:
        """Select `path`, which need not exist, with `content` in place of what is on disk."""
        selection = self.select_paths([path])
        for project, files in selection.files.items():
            for file in files.values():
                self._unsaved[file.path] = content
                if not path.exists():
                    project.tree.add_unsaved_file(file)
        return selection

    def analyze_selection(
        self,
        selection: Selection,
        baseline: BaselineSource | None = None,
        *,
        may_prune: bool = False,
        read_file: FileReader | None = None,
        groups: GroupMarking = "once",
    ) -> Analysis:
        """Run the pipeline. With `may_prune`, the facts may lack entities without findings."""
        analysis = Analysis(selection, pipeline.create_report(selection), [])
        for project, files in selection.files.items():
            source = baseline if _has_baseline(project, baseline) else None
            # A baseline needs to find a fixed function, however small it has become.
            prune = may_prune and not source and project.supports_pruning(files.values())
            store = self._get_store(project, prune, read_file or self._read_file)
            checked_files = pipeline.check_files(project, store, [*files.values()], analysis.report)
            checked = CheckedProject(project, store, list(checked_files))
            if source:
                self._apply_baseline(checked, source, analysis.report)
            if groups != "never":
                _add_group_findings(checked, analysis, groups)
            analysis.projects.append(checked)
        analysis.report.warnings += self._ignores.warnings
        return analysis

    def check_selection(
        self,
        selection: Selection,
        baseline: BaselineSource | None,
        *,
        with_source_lines: bool = False,
        with_related: bool = False,
        with_proposals: bool = False,
    ) -> Report:
        """Return the report of `check`. That of unchanged projects comes from the cache."""

        def compute_report(read_file: FileReader) -> Report:
            analysis = self.analyze_selection(
                selection, baseline, may_prune=not with_proposals, read_file=read_file
            )
            if with_related:
                self.resolve_findings(analysis.files)
            for checked in analysis.files if with_proposals else ():
                for entity, _ in checked.reported:
                    self.add_extraction_proposal(checked, entity)
            return complete_check_report(analysis, with_source_lines=with_source_lines)

        require_gate_can_fail(selection.files)
        if self._cache is None or (baseline and baseline.git_reference is not None):
            return compute_report(self._read_file)
        arguments = self._options, baseline, with_source_lines, with_related, with_proposals
        # Each file is read once, so that the cache key describes what is measured.
        read_file = cache(self._read_file)
        return get_or_compute_report(self._cache, selection, arguments, read_file, compute_report)

    def measure_selection(self, selection: Selection) -> Report:
        """Return the metrics of every entity, also in tests and generated code."""
        report, measurer = pipeline.create_report(selection), self._measurer
        for project, files in selection.files.items():
            store = BatchFactsStore(project.tree, measurer._replace(skip_minified=False))
            for file, facts in pipeline.iter_measured_files(store, [*files.values()], report):
                pipeline.count_analysed_file(report, file, facts)
                link = store.get_index_view(file).link_entity
                report.entities += [
                    (file.path, link(e) if e.members else e) for e in facts.entities
                ]
        report.warnings += self._ignores.warnings
        return report

    def update_baselines(
        self, selection: Selection, *, tighten: bool
    ) -> tuple[list[BaselineUpdate], Report]:
        from smellgauge.analysis.baseline_writer import update_baseline

        analysis = self.analyze_selection(selection, groups="never")
        projects = (
            checked for checked in analysis.projects if not checked.project.exclusion_reason
        )
        updates = [update_baseline(checked, analysis, tighten=tighten) for checked in projects]
        return updates, analysis.report

    def check_file(self, path: Path) -> CheckedFile:
        """Raise SmellgaugeError, with the reason, if the file gets no findings."""
        selection = self.select_paths([] if path.is_dir() else [path])
        analysis = self.analyze_selection(selection, groups="everywhere")
        if not analysis.files:
            skipped = analysis.report.skipped + analysis.report.excluded
            reason = skipped[0].reason if skipped else "it is a directory"
            raise SmellgaugeError(f"{path.name} is not checked: {reason}")
        return analysis.files[0]

    def explain_position(
        self, path: Path, line: int, column: int = 0
    ) -> tuple[CheckedFile, Explanation]:
        from smellgauge.checks.explanation import find_entity_at

        checked = self.check_file(path)
        if not 0 < line <= len(checked.lines):
            raise SmellgaugeError(f"{path.name} has only {len(checked.lines)} lines")
        self.resolve_findings([checked])
        entity = find_entity_at(checked.file.path, checked.facts, line, column)
        self.add_extraction_proposal(checked, entity)
        return checked, self.explain_entity(checked, entity)

    def explain_entity(self, checked: CheckedFile, entity: Entity) -> Explanation:
        from smellgauge.checks.explanation import explain_entity

        linked = checked.link_entity(entity)
        return explain_entity(checked.evaluator, checked.file.path, linked, checked.findings)

    def resolve_findings(self, files: Sequence[CheckedFile]) -> None:
        """Add related locations and fixes to the reported findings of `files`."""
        from smellgauge.analysis.resolver import resolve_findings

        resolve_findings(files, self._measurer, self._cache)

    def _read_file(self, file: SourceFile) -> bytes:
        if file.path not in self._unsaved:
            return read_from_disk(file)
        require_size(len(self._unsaved[file.path]))
        return self._unsaved[file.path]

    def add_extraction_proposal(self, checked: CheckedFile, entity: Entity) -> None:
        """Add the best block to extract, if any, to the first finding of `entity`."""
        from smellgauge.analysis.extraction import add_proposal_location

        add_proposal_location(checked, entity)

    def _get_store(self, project: Project, prune: bool, read_file: FileReader) -> FactsStore:
        measurer = self._measurer._replace(prune_small_entities=prune)
        return BatchFactsStore(project.tree, measurer, read_file)

    def _apply_baseline(
        self, checked: CheckedProject, source: BaselineSource, report: Report
    ) -> None:
        from smellgauge.analysis.comparison import compare_with_merge_base, compare_with_stored

        if source.git_reference is not None:
            compare_with_merge_base(checked, source.git_reference, report)
            return
        with handle_config_errors(self._on_config_error, "showing all findings"):
            compare_with_stored(checked)


def _add_group_findings(checked: CheckedProject, analysis: Analysis, groups: GroupMarking) -> None:
    from smellgauge.analysis.group_findings import add_group_findings

    add_group_findings(
        checked,
        analysis.report,
        marks_every_site=groups == "everywhere",
        is_whole_project=analysis.selection.contains_path(checked.project.root),
    )


def _has_baseline(project: Project, source: BaselineSource | None) -> bool:
    if source is None or project.exclusion_reason:
        return False
    return source.git_reference is not None or get_baseline_path(project.root).exists()
