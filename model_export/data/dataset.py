"""The mined metrics of one language, in memory and on disk. The files hold no source text."""

import io
import lzma
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from model_export.data.table import KEY_COLUMNS, Table
from smellgauge.core.errors import SmellgaugeError
from smellgauge.core.facts import Kind
from smellgauge.inference.thresholds.history import EntityHistory
from smellgauge.languages import FAMILIES, get_metric_version
from smellgauge.system.atomic import write_atomically

_INDEX = "dataset.json"
_FORMAT = 2  # format 1 has no history, and none of the layout-free metrics


class ProjectRevision(msgspec.Struct, frozen=True):
    name: str
    commit: str


class _Index(msgspec.Struct):
    metric_version: int
    projects: list[ProjectRevision]
    kinds: list[Kind]
    format: int = 1


class CurrentCode(NamedTuple):
    """The unlabelled entities of one kind, at the last commit that changed a source file."""

    table: Table
    history: EntityHistory


@dataclass(frozen=True)
class Dataset:
    language: str
    projects: list[ProjectRevision]  # the `project` column indexes this list
    tables: dict[Kind, Table]
    current: dict[Kind, CurrentCode] = field(default_factory=dict)  # is never saved

    def save(self, directory: Path) -> None:
        directory /= self.language
        for kind, table in self.tables.items():
            names = list(table.columns)
            text = io.BytesIO()
            np.savetxt(
                text, table.to_matrix(names), "%.10g", ",", header=",".join(names), comments=""
            )
            write_atomically(directory / f"{kind}.csv.xz", lzma.compress(text.getvalue()))
        index = _Index(get_metric_version(self.language), self.projects, list(self.tables), _FORMAT)
        write_atomically(
            directory / _INDEX, msgspec.json.format(msgspec.json.encode(index)) + b"\n"
        )


def load_datasets(directory: Path, requested_languages: Collection[str] = ()) -> dict[str, Dataset]:
    directories = sorted(path.parent for path in directory.glob(f"*/{_INDEX}"))
    languages = [path for path in directories if path.name in (requested_languages or FAMILIES)]
    if not languages:
        raise SmellgaugeError(
            f"{directory} holds no mined data; run `python -m model_export mine` first"
        )
    return {path.name: _load_dataset(path) for path in languages}


def _load_dataset(directory: Path) -> Dataset:
    try:
        index = msgspec.json.decode((directory / _INDEX).read_bytes(), type=_Index)
        tables = {kind: _load_table(directory, kind) for kind in index.kinds}
    except (ValueError, EOFError, lzma.LZMAError, msgspec.DecodeError) as error:
        raise SmellgaugeError(
            f"{directory}: the mined data is corrupt ({error}); run `python -m model_export mine`"
        ) from error
    for name, actual, expected in (
        ("format", index.format, _FORMAT),
        ("metric_version", index.metric_version, get_metric_version(directory.name)),
    ):
        if actual != expected:
            raise SmellgaugeError(
                f"{directory}: {name} is {actual}, expected {expected}; "
                "run `python -m model_export mine`"
            )
    return Dataset(directory.name, index.projects, tables)


def _load_table(directory: Path, kind: Kind) -> Table:
    with lzma.open(directory / f"{kind}.csv.xz", "rt") as file:
        names = file.readline().strip().split(",")
        values = np.loadtxt(file, delimiter=",", ndmin=2).T
    integer_columns = (*KEY_COLUMNS, "fixes")
    pairs = zip(names, values, strict=True)
    return Table(
        kind,
        {name: row.astype(np.int64) if name in integer_columns else row for name, row in pairs},
    )
