"""Connects the rules that report groups to a project's settings, indexes and records."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

from smellgauge.analysis.pipeline import CheckedFile
from smellgauge.baseline.groups import GroupBaseline
from smellgauge.baseline.records import Record
from smellgauge.checks.groups import Limits
from smellgauge.config.rule import Rule
from smellgauge.core.errors import IndexNotReadyError
from smellgauge.core.facts import FileFacts
from smellgauge.index.copy_index import CopyIndex
from smellgauge.index.import_graph import ImportGraph
from smellgauge.languages import detect_language, get_index_family


class ProjectGroupContext:
    """Serves the files that share the indexes of `checked`."""

    def __init__(self, rule: Rule, checked: CheckedFile) -> None:
        self.rule = rule
        self._checked = checked
        self._facts: dict[str, FileFacts] = {}
        self._limits: dict[str, Limits] = {}

    @cached_property
    def copy_index(self) -> CopyIndex:
        return self._checked.store.get_copy_index(self._checked.file)

    @cached_property
    def import_graph(self) -> ImportGraph:
        return self._checked.store.get_import_graph(self._checked.file)

    def is_recorded(self, rule_ids: Collection[str], records: Sequence[Record]) -> bool:
        """Whether a baseline of `rule_ids` covers the rule for this family, given its `records`."""
        is_default = self.rule.is_default_for(self._checked.facts.language)
        return self.rule.id in rule_ids and (is_default or bool(records))

    def get_limits(self, path: str) -> Limits:
        if path not in self._limits:
            evaluator = self._checked.project.get_evaluator(path, self.get_facts(path).language)
            self._limits[path] = evaluator.thresholds.get_static_thresholds(self.rule)
        return self._limits[path]

    def is_enabled(self, path: str) -> bool:
        evaluator = self._checked.project.get_evaluator(path, self.get_facts(path).language)
        return any(rule.id == self.rule.id for rule in evaluator.rules)

    def get_facts(self, path: str) -> FileFacts:
        if path not in self._facts:
            if (facts := self._checked.store.get_facts(path)) is None:
                raise IndexNotReadyError
            self._facts[path] = facts
        return self._facts[path]

    def get_lines(self, path: str) -> Sequence[str]:
        return self._checked.store.get_lines(path)

    def get_absolute_path(self, path: str) -> str:
        return f"{self._checked.project.root}/{path}"

    def select_records(self, records: Sequence[Record]) -> list[Record]:
        """Return those of this rule and language family."""
        family = get_index_family(self._checked.file.language)
        return [
            record
            for record in records
            if record.rule == self.rule.id
            and (language := detect_language(record.path))
            and get_index_family(language) == family
        ]

    def create_baseline(self, records: Sequence[Record]) -> GroupBaseline[Any, Any]:
        from smellgauge.baseline.copies import CopyBaseline
        from smellgauge.baseline.cycles import CycleBaseline

        if self.rule.reports == "copies":
            return CopyBaseline(self, records)
        return CycleBaseline(self, records, self._checked.project.settings.tolerance)


def iter_contexts(
    files: Sequence[CheckedFile],
) -> Iterator[tuple[ProjectGroupContext, list[CheckedFile]]]:
    """Yield a context for each group rule and set of indexes, with the files that enable it."""
    batches: dict[object, tuple[Rule, list[CheckedFile]]] = {}
    for checked in files:
        scope = checked.store.get_scope(checked.file)
        for rule in checked.evaluator.group_rules:
            batches.setdefault((rule.id, scope), (rule, []))[1].append(checked)
    for rule, batch in batches.values():
        yield ProjectGroupContext(rule, batch[0]), batch
