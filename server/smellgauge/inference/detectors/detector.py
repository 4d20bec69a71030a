"""Applies one language's detectors to entities."""

from collections.abc import Sequence
from itertools import takewhile
from math import exp, log, log1p
from pathlib import Path
from typing import NamedTuple

from smellgauge.core.catalog import METRICS
from smellgauge.core.errors import UnmeasurableError
from smellgauge.core.facts import Entity, Metrics
from smellgauge.inference.detectors.manifest import FORMAT_VERSION, DetectorManifest, RuleDetector
from smellgauge.inference.runner import NetworkRunner
from smellgauge.inference.thresholds.model import StoredNetworks, find_manifest
from smellgauge.system.memory_cache import MemoryCache

SHIPPED_DIRECTORY = Path(__file__).parent / "models"
_MAX_DRIVERS = 3
_SCALES = [step / 20 for step in range(1, 20)]
_EPSILON = 1e-6  # keeps log odds finite


class Detection(NamedTuple):
    probability: float
    drivers: Metrics  # the inputs that raised it most
    passing_scale: float  # it would pass if its inputs shrank by this factor; 0 if by none


class Detector(StoredNetworks):
    def __init__(self, path: Path, encoder: str | None, cache: MemoryCache) -> None:
        super().__init__(
            path, cache, is_shipped=path.parent == SHIPPED_DIRECTORY, rebuild="detectors"
        )
        self._encoder = encoder
        with self.translate_model_errors():
            self.manifest = self.read_manifest(
                DetectorManifest, FORMAT_VERSION, get_manifest_language(path)
            )
            self.rules = self.manifest.rules
            self.runners = {
                rule: self.load_runner(spec.network) for rule, spec in self.rules.items()
            }
            for spec in self.rules.values():
                corrected = spec.correction.weights if spec.correction else spec.typical
                if not len(spec.typical) == len(corrected) == len(spec.network.inputs):
                    raise ValueError("it lists too few or too many inputs")

    def compute_features(
        self, rule: str, entity: Entity, code: str, *, blocking: bool = True
    ) -> Metrics:
        """If `blocking` is False, raise CacheMissError instead of computing slow features."""
        spec, values = self.rules[rule], entity.metrics
        if spec.features == "radon":
            from smellgauge.inference.detectors.radon_features import compute_radon_features

            values = self.cache.get_or_compute(
                ("radon", code), (lambda: compute_radon_features(code)) if blocking else None
            )
            if values is None:
                raise UnmeasurableError("radon cannot parse it")
        return {name: values.get(name, 0) for name in spec.network.inputs}

    def detect_smell(
        self, rule: str, entity: Entity, code: str, *, blocking: bool
    ) -> Detection | None:
        spec, features = (
            self.rules[rule],
            self.compute_features(rule, entity, code, blocking=blocking),
        )
        values = list(features.values())
        embedding = self._compute_embedding(spec, code, blocking=blocking) if spec.encoder else []
        (odds,) = self._compute_log_odds(rule, [values], embedding)
        if (probability := 1 / (1 + exp(-odds))) <= spec.cut:
            return None
        # A feature drives as far as the odds fall without it, and rise with it alone.
        count = len(values)
        without = [_replace_element(values, spec.typical, index) for index in range(count)]
        alone = [_replace_element(spec.typical, values, index) for index in range(count)]
        *moved, typical = self._compute_log_odds(rule, [*without, *alone, spec.typical], embedding)
        gains = {
            name: odds - moved[index] + moved[count + index] - typical
            for index, name in enumerate(features)
            if values[index] > spec.typical[index]
        }
        strongest = sorted(gains, key=lambda name: -gains[name])[:_MAX_DRIVERS]
        drivers = {name: round(features[name], 2) for name in strongest if gains[name] > 0}
        scale = self._find_passing_scale(rule, entity, features, embedding)
        return Detection(round(probability, 3), drivers, scale)

    def _find_passing_scale(
        self, rule: str, entity: Entity, features: Metrics, embedding: list[float]
    ) -> float:
        """Return the largest of _SCALES at which, and below which, the detector passes the code."""
        catalog, cut = METRICS[entity.kind], self.rules[rule].cut
        ratios = {name for name in features if name in catalog and catalog[name].digits}
        rows = [
            [value if name in ratios else value * scale for name, value in features.items()]
            for scale in _SCALES
        ]
        odds = self._compute_log_odds(rule, rows, embedding)
        passing_count = len([*takewhile(lambda value: 1 / (1 + exp(-value)) <= cut, odds)])
        return _SCALES[passing_count - 1] if passing_count else 0

    def _compute_log_odds(
        self, rule: str, rows: Sequence[Sequence[float]], embedding: list[float]
    ) -> list[float]:
        spec = self.rules[rule]
        odds = compute_uncorrected_log_odds(
            self, self.runners[rule], [apply_log_scale(row) + embedding for row in rows]
        )
        if spec.correction is None:
            return odds
        weights, bias = spec.correction.weights, spec.correction.bias
        shifts = (
            sum(map(float.__mul__, center_features(row, spec), weights, strict=True)) + bias
            for row in rows
        )
        return [max(min(value + shift, 30), -30) for value, shift in zip(odds, shifts, strict=True)]

    def _compute_embedding(self, spec: RuleDetector, code: str, *, blocking: bool) -> list[float]:
        from smellgauge.inference.detectors.encoder import load_matching_encoder

        name = self._encoder or spec.encoder

        def embed_code() -> list[float]:
            return load_matching_encoder(name, spec.encoder, tuple(spec.encoder_probe)).embed(code)

        vector: list[float] = self.cache.get_or_compute(
            (name, spec.encoder_probe, code), embed_code if blocking else None
        )
        return vector


def compute_uncorrected_log_odds(
    stored: StoredNetworks, runner: NetworkRunner, matrix: list[list[float]]
) -> list[float]:
    return [
        log((smelly + _EPSILON) / (clean + _EPSILON))
        for clean, smelly in stored.run_network(runner, matrix)
    ]


def apply_log_scale(values: Sequence[float]) -> list[float]:
    return [log1p(max(value, 0)) for value in values]


def center_features(values: Sequence[float], spec: RuleDetector) -> list[float]:
    return [
        value - typical
        for value, typical in zip(
            apply_log_scale(values), apply_log_scale(spec.typical), strict=True
        )
    ]


def get_entity_code(entity: Entity, lines: Sequence[str]) -> str:
    return "\n".join(lines[entity.line - 1 : entity.end_line]) + "\n"


def find_detector(name: str, language: str, project_directory: Path | None) -> Path | None:
    return find_manifest(f"{name}-{language}", project_directory, SHIPPED_DIRECTORY)


def get_manifest_language(manifest: Path) -> str:
    return manifest.stem.partition("-")[2]


def _replace_element(row: Sequence[float], other: Sequence[float], index: int) -> list[float]:
    return [*row[:index], other[index], *row[index + 1 :]]
