"""The recent changes of each project. An unreadable history is a warning, not an error."""

from collections import Counter
from typing import NamedTuple

from smellgauge.analysis.pipeline import Analysis, CheckedProject
from smellgauge.system.git import Git, GitError, NoRepositoryError
from smellgauge.system.git_history import read_change_sets
from smellgauge.workspace.project import Project


class ChangeHistory(NamedTuple):
    """The year up to HEAD. Paths are today's, relative to the project's root."""

    change_sets: dict[str, set[str]]  # by commit id, newest first
    change_counts: Counter[str]


type ChangeHistories = dict[Project, ChangeHistory]  # a project without a history has no entry


def read_change_histories(analysis: Analysis) -> ChangeHistories:
    """Add to the warnings of `analysis` why a history is missing or incomplete."""
    warnings = analysis.report.warnings
    return {
        checked.project: history
        for checked in analysis.projects
        if checked.files and (history := _read_history(checked, warnings))
    }


def _read_history(checked: CheckedProject, warnings: list[str]) -> ChangeHistory | None:
    git = Git(checked.project.root)
    try:
        if git.is_shallow:
            warnings.append("This clone is shallow, so changes are undercounted.")
        change_sets = read_change_sets(git, {file.file.relative_path for file in checked.files})
    except GitError as error:
        is_absent = isinstance(error, NoRepositoryError)
        cause = (
            "There is no git history here" if is_absent else f"{error}; the history is unreadable"
        )
        warnings.append(f"{cause}, so changes play no part in the ranking.")
        return None
    change_counts = Counter(path for paths in change_sets.values() for path in paths)
    return ChangeHistory(change_sets, change_counts)
