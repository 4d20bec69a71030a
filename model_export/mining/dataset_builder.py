"""Converts labelled samples into one dataset per language."""

from collections import defaultdict
from itertools import count

import numpy as np

from model_export.data.dataset import CurrentCode, Dataset, ProjectRevision
from model_export.data.table import (
    Column,
    Table,
    concatenate_tables,
    get_peer_column_name,
    get_trait_column_name,
)
from model_export.mining.entity_history import build_entity_history
from model_export.mining.history import Window
from model_export.mining.snapshots import Sample
from smellgauge.core.catalog import METRICS
from smellgauge.core.facts import Kind, Trait
from smellgauge.inference.thresholds.history import (
    HISTORY_INPUTS,
    EntityHistory,
)
from smellgauge.languages import get_family


class DatasetBuilder:
    """Collects windows. File and entity names are replaced by numeric ids."""

    def __init__(self) -> None:
        self.projects: list[ProjectRevision] = []
        self._parts: dict[tuple[str, Kind], list[dict[str, Column]]] = defaultdict(list)
        self._ids: dict[object, int] = defaultdict(count().__next__)
        self._current: dict[str, dict[Kind, CurrentCode]] = defaultdict(dict)

    def add_project(self, name: str, commit: str) -> int:
        self.projects.append(ProjectRevision(name, commit))
        return len(self.projects) - 1

    def add_window(
        self, project: int, window: Window, samples: list[Sample], peers: dict[str, list[float]]
    ) -> None:
        """`peers` maps each other tool to its score for each of `samples`. It warns from 1 up."""
        constants = {"project": project, "month": window.month, "months": window.months}
        for (language, kind), rows in _group_rows(samples).items():
            part = {name: np.full(len(rows), value) for name, value in constants.items()}
            group = [samples[index] for index in rows]
            part |= self._build_columns(group, build_entity_history(group))
            if kind == "function":
                applicable_peers = (
                    peer for peer in peers if peer != "ruff" or language == "python"
                )
                part |= {
                    get_peer_column_name(peer): np.array(peers[peer])[rows]
                    for peer in applicable_peers
                }
            self._parts[language, kind].append(part)

    def add_current_code(self, window: Window, samples: list[Sample]) -> None:
        """`samples` are those of the open `window`, with paths relative to the project root."""
        for (language, kind), rows in _group_rows(samples).items():
            group = [samples[index] for index in rows]
            history = build_entity_history(group)
            columns = self._build_columns(group, history)
            columns |= {"project": np.zeros(len(rows)), "month": np.full(len(rows), window.month)}
            self._current[language][kind] = CurrentCode(Table(kind, columns), history)

    def build_datasets(self) -> dict[str, Dataset]:
        tables: dict[str, dict[Kind, Table]] = defaultdict(dict)
        for (language, kind), parts in sorted(self._parts.items()):
            table = concatenate_tables([Table(kind, part) for part in parts])
            # Sorting by entity improves compression.
            table.columns["file"] = table.compute_group_ids("project", "file")
            table.columns["entity"] = table.compute_group_ids("file", "entity")
            tables[language][kind] = table.select_rows(
                np.lexsort((table["month"], table["entity"]))
            )
        return {name: self._build_dataset(name, by_kind) for name, by_kind in tables.items()}

    def _build_dataset(self, language: str, tables: dict[Kind, Table]) -> Dataset:
        """Build a dataset that lists only the projects with code in `language`."""
        used = np.unique(tables["file"]["project"])
        for table in tables.values():
            table.columns["project"] = np.searchsorted(used, table["project"])
        projects = [self.projects[index] for index in used]
        return Dataset(language, projects, tables, self._current[language])

    def _build_columns(self, samples: list[Sample], history: EntityHistory) -> dict[str, Column]:
        entities = [sample.entity for sample in samples]
        names = ((item.entity.qualified_name, item.ordinal) for item in samples)
        traits = {trait for entity in entities for trait in entity.traits}
        absent = np.zeros(len(samples), dtype=bool)
        return {
            "file": np.array([self._ids[sample.path] for sample in samples]),
            "entity": np.array([self._ids[name] for name in names]),
            "fixes": np.array([sample.fixes for sample in samples]),
            **{
                get_trait_column_name(trait): np.array(
                    [trait in entity.traits for entity in entities]
                )
                if trait in traits
                else absent
                for trait in Trait
            },
            **{
                name: np.array([item.metrics[name] for item in entities], dtype=np.float64)
                for name in METRICS[entities[0].kind]
                if name in entities[0].metrics
            },
            **_build_history_columns(samples, history),
        }


def _group_rows(samples: list[Sample]) -> dict[tuple[str, Kind], list[int]]:
    groups: dict[tuple[str, Kind], list[int]] = defaultdict(list)
    for index, sample in enumerate(samples):
        groups[get_family(sample.language), sample.entity.kind].append(index)
    return groups


def _build_history_columns(samples: list[Sample], history: EntityHistory) -> dict[str, Column]:
    """Return the inputs that `check` would compute from the stored `history`."""
    matches = (history.find_entry(sample.path, sample.entity) for sample in samples)
    rows = [history.compute_inputs(match.entry) if match else {} for match in matches]
    return {name: np.array([row.get(name, 0.0) for row in rows]) for name in HISTORY_INPUTS}
