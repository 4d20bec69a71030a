"""`python -m model_export detectors ACTION`."""

import warnings
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from model_export.detectors import adaptation, embeddings, ensembles, export, transfer, verdicts
from model_export.detectors.labelled_dataset import MIN_CODE_LINES, LabelledDataset
from model_export.detectors.public_datasets import PublicDatasets
from model_export.reporting import summaries
from smellgauge.analysis.verdicts import add_verdicts
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.detectors.encoder import load_matching_encoder
from smellgauge.system.terminal import print_stderr
from smellgauge.workspace.project import Project

_LICENSED_DATASETS = (
    PublicDatasets.read_mlcq,
    PublicDatasets.read_cadet,
    PublicDatasets.read_sandouka,
)
type _DatasetReader = Callable[[PublicDatasets, str], LabelledDataset]
type _Study = tuple[str, Iterable[dict[str, Any]]]


class DetectorActions:
    def __init__(self, arguments: Namespace, project: Project, directory: Path) -> None:
        self._arguments = arguments
        self._project = project
        self._directory = directory
        self._encoder = arguments.encoder or project.settings.encoder
        self._get_dataset = cache(self._read_dataset)

    def run(self) -> tuple[object, str] | None:
        """Run the action. `study` returns its results as a JSON document and as text."""
        if self._arguments.action == "study":
            return self._run_studies()
        handlers = {
            "adapt": self._adapt_detectors,
            "prepare": self._prepare_encoders,
            "train": self._train_detectors,
        }
        handlers[self._arguments.action]()
        return None

    def _adapt_detectors(self) -> None:
        if self._arguments.labels:
            add_verdicts(
                self._project,
                list(verdicts.read_verdict_table(self._arguments.labels, self._project)),
            )
        verdicts.adapt_detectors(self._project, self._directory, print_stderr)

    def _prepare_encoders(self) -> None:
        detector = self._project.load_detector("embedding", "java")
        for spec in detector.rules.values() if detector else ():
            name = self._encoder or spec.encoder
            embeddings.prepare_encoder(name)
            load_matching_encoder(name, spec.encoder, tuple(spec.encoder_probe))
        print_stderr("the embedding detector is ready")

    def _train_detectors(self) -> None:
        for source in _LICENSED_DATASETS if self._is_requested("ensemble") else ():
            trained = {
                rule: export.train_ensemble(self._get_dataset(source, rule))
                for rule in MIN_CODE_LINES
            }
            language = self._get_dataset(source, "long-method").language
            path = self._directory / f"ensemble-{language}.json"
            print_stderr(f"wrote {export.write_detector(path, trained)}")
        if self._is_requested("embedding"):
            name = self._encoder or embeddings.DEFAULT_ENCODER
            encoder = embeddings.prepare_encoder(name)
            trained = {
                rule: export.train_embedding_heads(
                    self._get_dataset(PublicDatasets.read_mlcq, rule), encoder, name
                )
                for rule in MIN_CODE_LINES
            }
            print_stderr(
                f"wrote {export.write_detector(self._directory / 'embedding-java.json', trained)}"
            )

    def _run_studies(self) -> tuple[object, str]:
        results, text = {}, ""
        components = {
            "ensemble": self._iter_ensemble_studies,
            "transfer": self._iter_transfer_studies,
            "verdicts": self._iter_verdict_studies,
            "embedding": self._iter_embedding_studies,
        }
        for title, rows in (
            study
            for name, component in components.items()
            if self._is_requested(name)
            for study in component()
        ):
            print_stderr(f"studying {title}")
            with warnings.catch_warnings(action="ignore"):  # convergence warnings on small folds
                results[title] = result_rows = list(rows)
            grid = [
                list(result_rows[0]),
                *([str(cell) for cell in row.values()] for row in result_rows),
            ]
            text += summaries.format_tables(title, [grid])
        return results, text

    def _iter_ensemble_studies(self) -> Iterator[_Study]:
        for data in (
            self._get_dataset(source, rule)
            for source in _LICENSED_DATASETS
            for rule in MIN_CODE_LINES
        ):
            yield (
                f"ensembles: {_format_title(data)}",
                ensembles.run_ensemble_study(data, self._arguments.repeats),
            )

    def _iter_transfer_studies(self) -> Iterator[_Study]:
        pairs = [
            (self._get_dataset(PublicDatasets.read_mlcq, rule), self._get_dataset(reader, rule))
            for reader in (PublicDatasets.read_cadet, PublicDatasets.read_vatanapakorn)
            for rule in MIN_CODE_LINES
        ]
        pairs.append(
            (
                self._get_dataset(PublicDatasets.read_fontana, "long-parameter-list"),
                self._get_dataset(PublicDatasets.read_vatanapakorn, "long-parameter-list"),
            )
        )
        for source, target in pairs:
            yield (
                f"transfer from {source.name}: {_format_title(target)}",
                transfer.run_transfer_study(source, target),
            )

    def _iter_verdict_studies(self) -> Iterator[_Study]:
        for source, target in (
            (
                self._get_dataset(PublicDatasets.read_mlcq, rule),
                self._get_dataset(PublicDatasets.read_cadet, rule),
            )
            for rule in MIN_CODE_LINES
        ):
            yield (
                f"verdicts: {_format_title(target)}",
                adaptation.run_adaptation_study(source, target),
            )

    def _iter_embedding_studies(self) -> Iterator[_Study]:
        name = self._encoder or embeddings.DEFAULT_ENCODER
        encoder = embeddings.prepare_encoder(name)
        for data in (self._get_dataset(PublicDatasets.read_mlcq, rule) for rule in MIN_CODE_LINES):
            yield (
                f"embeddings by {name}: {_format_title(data)}",
                embeddings.run_embedding_study(data, embeddings.embed_dataset(data, encoder)),
            )

    def _is_requested(self, component: str) -> bool:
        return component in (self._arguments.only or [component])

    def _read_dataset(self, read: _DatasetReader, rule: str) -> LabelledDataset:
        if not (self._arguments.data and self._arguments.sources):
            raise SmellgaugeError(
                "training and studying require the public datasets: pass --data and --sources"
            )
        datasets = PublicDatasets(self._arguments.data, self._arguments.sources)
        return read(datasets, rule).deduplicate_rows()


def _format_title(data: LabelledDataset) -> str:
    return (
        f"{data.name} {data.rule}, {len(data.smelly):,} distinct rows, {data.smelly.sum()} smelly"
    )
