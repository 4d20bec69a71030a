"""Reads the published labelled datasets, and measures their code where it is available."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from model_export.calibration.observations import read_observations
from model_export.data.table_reader import read_table
from model_export.detectors.labelled_dataset import LabelledDataset
from smellgauge.core.catalog import METRICS
from smellgauge.core.errors import SmellgaugeError, UnmeasurableError
from smellgauge.core.facts import Entity, Kind
from smellgauge.inference.detectors.detector import get_entity_code
from smellgauge.inference.detectors.radon_features import CODE_FEATURES, NAMES
from smellgauge.metrics.measure import measure_source
from smellgauge.system.files import decode_text, normalize_text
from smellgauge.system.git import Git

KINDS: dict[str, Kind] = {"large-class": "class", "long-method": "function"}
_MLCQ_SNIPPETS = "permitt+code-smeller", "8ac9e1c227bf661fe35be13773f5e3d5a5d389ec"
_LINK = re.compile(r".*?github\.com/([^/]+)/([^/]+)/\w+/(\w+)[/\\]+(.*)#L(\d+)-L(\d+)")
_SANDOUKA = """loc lloc scloc comments single_comments multi_comments blanks h1 h2 n1 n2 vocabulary
    length calculated_length volume difficulty effort time bugs"""
# Other tools' columns that approximate our metrics.
_UNDERSTAND_CLASS = {
    "code_lines": "CountLineCode",
    "methods": "CountDeclMethod",
    "fields": "CountDeclInstanceVariable",
    "wmc": "SumCyclomaticStrict",
}
_UNDERSTAND_METHOD = {
    "code_lines": "CountLineCode",
    "cyclomatic": "CyclomaticStrict",
    "nesting": "MaxNesting",
    "parameters": "number of parameter",
}
_FONTANA_METHOD = {
    "parameters": "NOP_method",
    "code_lines": "LOC_method",
    "cyclomatic": "CYCLO_method",
    "nesting": "MAXNESTING_method",
}

type _Measured = tuple[Entity, str, bool]  # with its code and its label


@dataclass(frozen=True)
class PublicDatasets:
    data: Path
    sources: Path  # holds a clone named `owner+name` of each repository with labelled code

    def read_mlcq(self, rule: str) -> LabelledDataset:
        """Read MLCQ (Java). A sample's label is the majority of its reviews."""
        smell, directory = {
            "large-class": ("blob", "god_class"),
            "long-method": ("long method", "long_method"),
        }[rule]
        sheet, votes = (
            read_table(self.data / "mlcq/MLCQCodeSmellSamples.xlsx", "sample_id"),
            defaultdict(list),
        )
        for sample, smell_name, severity in zip(
            *map(sheet.get_column, ("sample_id", "smell", "severity")), strict=True
        ):
            votes[sample.removesuffix(".0"), smell_name].append(severity != "none")
        git = self._open_clone(_MLCQ_SNIPPETS[0])
        files = git.list_blobs(_MLCQ_SNIPPETS[1]).items()
        blobs = {
            Path(p).stem: b for p, b in files if re.fullmatch(rf"data/MLCQ_{directory}/.*\.txt", p)
        }
        contents = git.read_blobs(blobs.values())
        rows = (
            (*measured, np.mean(votes[sample, smell]) > 0.5)
            for sample, blob in sorted(blobs.items())
            if (sample, smell) in votes
            for measured in _measure_snippet(
                normalize_text(decode_text(contents[blob])), KINDS[rule]
            )
        )
        return _build_dataset("MLCQ", rule, "java", list(rows))

    def read_cadet(self, rule: str) -> LabelledDataset:
        """Read the C# dataset of Clean CaDET."""
        title = rule.replace("-", " ").title()
        sheet = read_table(
            self.data / f"cleancadet/DataSet_{title} - Round 3.xlsx", "Final annotation"
        )
        spans_by_blob: dict[tuple[str, str], list[tuple[int, int, bool]]] = defaultdict(list)
        for link, label in zip(
            sheet.get_column("Link"), sheet.get_column("Final annotation"), strict=True
        ):
            if match := _LINK.fullmatch(link):
                blob = f"{match[3]}:{match[4]}".replace("\\", "/")
                spans_by_blob[f"{match[1]}+{match[2]}", blob].append(
                    (int(match[5]), int(match[6]), float(label) > 0)
                )
        rows: list[_Measured] = []
        for repository in sorted({name for name, _ in spans_by_blob}):
            contents = self._open_clone(repository).read_blobs(
                b for r, b in spans_by_blob if r == repository
            )
            for blob, content in contents.items():
                rows += _match_spans(
                    normalize_text(decode_text(content)),
                    KINDS[rule],
                    spans_by_blob[repository, blob],
                )
        return _build_dataset("Clean CaDET", rule, "csharp", rows)

    def read_sandouka(self, rule: str) -> LabelledDataset:
        """Python, on those of radon's metrics that comments and blank lines cannot change."""
        file, label = {
            "large-class": ("LargeClass", "LargeClass"),
            "long-method": ("LongMethod", "Experince Based"),
        }[rule]
        published = dict(zip(NAMES.split(), _SANDOUKA.split(), strict=True))
        columns = {name: published[name] for name in CODE_FEATURES}
        return self._read_published_metrics(
            "Sandouka", rule, "python", f"sandouka/Python_{file}Smell_Dataset.csv", label, columns
        )

    def read_vatanapakorn(self, rule: str) -> LabelledDataset:
        """Python. It states no licence, so nothing that ships is trained on it."""
        file, columns = {
            "large-class": ("LargeClass_cohesion", _UNDERSTAND_CLASS),
            "long-method": ("LongMethod", _UNDERSTAND_METHOD),
            "long-parameter-list": ("LongParameterList", {"parameters": ""} | _UNDERSTAND_METHOD),
        }[rule]
        return self._read_published_metrics(
            "Vatanapakorn", rule, "python", f"vatanapakorn/{file}_YesNo.csv", "smell", columns
        )

    def read_fontana(self, rule: str) -> LabelledDataset:
        """Java. Of its smells only Long Parameter List is needed, which MLCQ lacks."""
        file, label = "fontana/long_parameter_list.csv", "is_long_parameters_list"
        return self._read_published_metrics("Fontana", rule, "java", file, label, _FONTANA_METHOD)

    def _read_published_metrics(
        self, name: str, rule: str, language: str, file: str, label: str, columns: Mapping[str, str]
    ) -> LabelledDataset:
        table = read_observations([self.data / file], label, ())
        if missing := set(columns.values()) - set(table.values):
            raise SmellgaugeError(f"{self.data / file}: it lacks the column `{min(missing)}`")
        values = np.nan_to_num(np.column_stack([table.values[name] for name in columns.values()]))
        return LabelledDataset(name, rule, language, list(columns), values, table.faulty)

    def _open_clone(self, name: str) -> Git:
        if not (self.sources / name).is_dir():
            address = f"https://github.com/{name.replace('+', '/')}"
            raise SmellgaugeError(
                f"labelled code is missing: git clone {address} {self.sources / name}"
            )
        return Git(self.sources / name)


def _measure_snippet(text: str, kind: Kind) -> Iterator[tuple[Entity, str]]:
    """A method needs a class around it to parse."""
    text = f"class Around {{\n{text}\n}}" if kind == "function" else text
    with suppress(UnmeasurableError):
        for entity in [
            candidate
            for candidate in measure_source(text, "java").entities
            if candidate.kind == kind
        ][:1]:
            yield entity, get_entity_code(entity, text.split("\n"))


def _match_spans(text: str, kind: Kind, spans: list[tuple[int, int, bool]]) -> Iterator[_Measured]:
    entities = [
        candidate for candidate in measure_source(text, "csharp").entities if candidate.kind == kind
    ]
    for first, last, smelly in spans:
        matches = (
            candidate
            for candidate in entities
            if first <= candidate.line <= candidate.end_line == last
        )
        if entity := next(matches, None):
            yield entity, get_entity_code(entity, text.split("\n")), smelly


def _build_dataset(name: str, rule: str, language: str, rows: list[_Measured]) -> LabelledDataset:
    features = [
        key
        for key, metric in METRICS[KINDS[rule]].items()
        if metric.phrase and not metric.cross_file
    ]
    values = np.array(
        [[entity.metrics[name] for name in features] for entity, _, _ in rows], dtype=float
    )
    smelly = np.array([label for _, _, label in rows], dtype=bool)
    return LabelledDataset(
        name, rule, language, features, values, smelly, [code for _, code, _ in rows]
    )
