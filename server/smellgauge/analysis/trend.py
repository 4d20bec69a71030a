"""Counts the findings of earlier commits under today's settings, rules and model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from smellgauge.analysis.batch_store import BatchFactsStore
from smellgauge.analysis.group_findings import add_group_findings
from smellgauge.analysis.pipeline import Analysis, CheckedFile, CheckedProject, check_files
from smellgauge.analysis.report import Report
from smellgauge.core.errors import SmellgaugeError
from smellgauge.system.git import Git, GitError
from smellgauge.system.git_history import Commit, read_renames
from smellgauge.workspace.revision import read_base_revision


@dataclass
class FindingCounts:
    code_lines: int = 0
    finding_count: int = 0
    by_rule: Counter[str] = field(default_factory=Counter)  # with the rules of merged findings

    def add_file(self, checked: CheckedFile) -> None:
        self.code_lines += int(checked.facts.file_entity.metrics["code_lines"])
        for finding in checked.result.findings:
            self.finding_count += 1
            self.by_rule.update(finding.rule_ids)


class TrendPoint(NamedTuple):
    commit: Commit | None  # None for the working tree
    total: FindingCounts
    directories: dict[str, FindingCounts]  # by absolute path, without their subdirectories
    failed_count: int  # files that could not be analysed


def measure_trend(analysis: Analysis, commits: Sequence[Commit]) -> list[TrendPoint]:
    """Return a point for each of `commits`, and then one for the working tree."""
    points, is_selected = [], cache(lambda path: analysis.selection.contains_path(Path(path)))
    for commit in commits:
        report = Report()
        files = [
            entry
            for checked in analysis.projects
            if not checked.project.exclusion_reason
            for entry in _check_commit(checked, commit, is_selected, report)
        ]
        points.append(_create_point(commit, files, report))
    current_files = ((checked.file.path, checked) for checked in analysis.files)
    return [*points, _create_point(None, current_files, analysis.report)]


def _create_point(
    commit: Commit | None, files: Iterable[tuple[str, CheckedFile]], report: Report
) -> TrendPoint:
    total, directories = FindingCounts(), defaultdict[str, FindingCounts](FindingCounts)
    for path, checked in files:
        total.add_file(checked)
        directories[path.rpartition("/")[0]].add_file(checked)
    return TrendPoint(commit, total, directories, len(report.failed))


def _check_commit(
    checked: CheckedProject, commit: Commit, is_selected: Callable[[str], bool], report: Report
) -> Iterator[tuple[str, CheckedFile]]:
    """Yield the selected files at `commit`, each with the absolute path that it has today."""
    assert isinstance(checked.store, BatchFactsStore)
    project = checked.project
    try:
        revision = read_base_revision(project.tree, commit.id)
    except SmellgaugeError as error:
        message = str(error).removeprefix("--diff: ")
        raise SmellgaugeError(f"--since: commit {commit.id[:10]}: {message}") from error
    # A revision includes the deleted files of nested projects, which count those themselves.
    nested = tuple(f"{root}/" for root in project.tree.list_files(project.root).nested_roots)
    files = [file for file in revision.files if not file.path.startswith(nested)]
    renames = _read_project_renames(project.root, commit)
    current_paths = {
        file: f"{project.root}/{renames.get(file.relative_path, file.relative_path)}"
        for file in files
    }
    selected = [
        file for file in files if not file.exclusion_reason and is_selected(current_paths[file])
    ]
    snapshot = checked.store.create_snapshot(files, revision.read_file)
    past = CheckedProject(project, snapshot, list(check_files(project, snapshot, selected, report)))
    add_group_findings(past, report, marks_every_site=False, is_whole_project=False)
    for old in past.files:
        yield current_paths[old.file], old


def _read_project_renames(root: Path, commit: Commit) -> dict[str, str]:
    try:
        return read_renames(Git(root), commit.id)
    except GitError:  # `root` is in a submodule, which lacks its superproject's commits
        return {}
