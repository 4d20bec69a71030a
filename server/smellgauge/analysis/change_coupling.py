"""Finds files in different directories that the same commits keep changing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import PurePosixPath
from typing import NamedTuple

from smellgauge.analysis.change_history import ChangeHistories, ChangeHistory
from smellgauge.analysis.pipeline import Analysis, CheckedProject
from smellgauge.system.git import Git
from smellgauge.system.git_history import read_subjects

MAX_FILES_PER_COMMIT = 30  # larger commits are mostly mechanical, such as a reformatting
MIN_SHARED_COMMITS = 4
MIN_STRENGTH = 0.25
_EXAMPLE_COUNT = 5


class CoupledPair(NamedTuple):
    paths: tuple[str, str]  # absolute
    shared_count: int  # commits that changed both files
    total_count: int  # commits that changed either file
    examples: dict[str, str]  # the subjects of the latest shared commits, by commit id

    @property
    def strength(self) -> float:
        return self.shared_count / self.total_count


def find_coupled_pairs(analysis: Analysis, histories: ChangeHistories) -> list[CoupledPair]:
    """Return the pairs, ordered by the product of their shared commits and their strength."""
    pairs = [
        pair
        for checked in analysis.projects
        if checked.project in histories
        for pair in _find_project_pairs(checked, histories[checked.project])
    ]
    return sorted(pairs, key=lambda pair: (-pair.shared_count * pair.strength, pair.paths))


def _find_project_pairs(checked: CheckedProject, history: ChangeHistory) -> Iterator[CoupledPair]:
    absolute_paths = {file.file.relative_path: file.file.path for file in checked.files}
    change_counts, shared_commits = Counter[str](), defaultdict(list)
    for commit_id, paths in history.change_sets.items():
        if len(paths) <= MAX_FILES_PER_COMMIT:
            change_counts.update(paths)
            for pair in combinations(sorted(paths & absolute_paths.keys()), 2):
                shared_commits[pair].append(commit_id)
    total_counts = {
        (first, second): total_count
        for (first, second), commit_ids in shared_commits.items()
        if len(commit_ids) >= MIN_SHARED_COMMITS and _is_distant_pair(first, second)
        for total_count in [change_counts[first] + change_counts[second] - len(commit_ids)]
        if len(commit_ids) >= MIN_STRENGTH * total_count
    }
    example_ids = {pair: shared_commits[pair][:_EXAMPLE_COUNT] for pair in total_counts}
    subjects = read_subjects(Git(checked.project.root), set().union(*example_ids.values()))
    for pair, total_count in total_counts.items():
        yield CoupledPair(
            (absolute_paths[pair[0]], absolute_paths[pair[1]]),
            len(shared_commits[pair]),
            total_count,
            {commit_id: subjects[commit_id] for commit_id in example_ids[pair]},
        )


def _is_distant_pair(first_path: str, second_path: str) -> bool:
    """A header and its implementation, such as include/a.h and src/a.c, are one module."""
    first, second = PurePosixPath(first_path), PurePosixPath(second_path)
    is_one_module = first.stem == second.stem and first.suffix != second.suffix
    return first.parent != second.parent and not is_one_module
