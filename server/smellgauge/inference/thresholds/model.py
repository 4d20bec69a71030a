"""Loads a language's model, and rejects one that is corrupt or too new."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path

import msgspec

from smellgauge.core.catalog import METRICS
from smellgauge.core.errors import SmellgaugeError, UnmeasurableError
from smellgauge.core.facts import Entity, Kind
from smellgauge.inference.runner import NetworkRunner
from smellgauge.inference.thresholds.attribution import Attribution, attribute_limits
from smellgauge.inference.thresholds.history import HISTORY_INPUTS, HistoryEntry, HistoryMatch
from smellgauge.inference.thresholds.inputs import DECISIONS, derive_inputs
from smellgauge.inference.thresholds.manifest import FORMAT_VERSION, Manifest, Network
from smellgauge.languages import get_family, get_metric_version
from smellgauge.system.files import read_bytes
from smellgauge.system.memory_cache import MemoryCache

SHIPPED_DIRECTORY = Path(__file__).parent / "models"
POOLED = "pooled"  # the model of languages that have none of their own


class CorruptModelError(SmellgaugeError):
    pass


class _VersionHeader(msgspec.Struct):
    format: int
    metric_version: int | None = None


class StoredNetworks:
    """A manifest, and the ONNX files beside it that it names by their checksums."""

    def __init__(
        self, path: Path, cache: MemoryCache, *, is_shipped: bool, rebuild: str = ""
    ) -> None:
        self.path = path
        self.cache = cache
        self.is_shipped = is_shipped
        self.is_outdated = False
        self.warnings: list[str] = []
        self._rebuild = f"python -m model_export {rebuild}".strip()

    def read_manifest[Schema](
        self, schema: type[Schema], newest_format: int, language: str
    ) -> Schema:
        data = read_bytes(self.path)
        header = msgspec.json.decode(data, type=_VersionHeader)
        if header.format > newest_format:
            raise SmellgaugeError(
                f"{self.path}: the model has format {header.format}, and this release reads up to "
                f"{newest_format}. Upgrade smellgauge, or delete the file to use the shipped model."
            )
        current = get_metric_version(language)
        self.is_outdated = header.metric_version != current
        if self.is_outdated:
            self.warnings.append(
                f"{self.path}: fitted on metric version {header.metric_version}, and this release "
                f"counts by version {current}. Refresh it: {self._rebuild}"
            )
        return msgspec.json.decode(data, type=schema)

    def load_runner(self, network: Network) -> NetworkRunner:
        path = self.path.parent / network.file
        if path.name != network.file or (path.is_symlink() and not self.is_shipped):
            raise ValueError(f"{network.file} is outside the model's directory")
        try:
            data = read_bytes(path)
        except UnmeasurableError as error:
            raise ValueError(f"{network.file}: {error}") from error
        if sha256(data).hexdigest() != network.sha256:
            raise ValueError(f"{network.file} does not match its checksum")
        return NetworkRunner(network, data)

    def run_network(self, runner: NetworkRunner, matrix: list[list[float]]) -> list[list[float]]:
        """Results are cached, so that a run with no new input does not import onnxruntime."""
        key = runner.network.sha256, len(runner.network.outputs), matrix
        with self.translate_model_errors():
            rows: list[list[float]] = self.cache.get_or_compute(
                key, lambda: runner.run_matrix(matrix).tolist()
            )
        return rows

    @contextmanager
    def translate_model_errors(self) -> Iterator[None]:
        try:
            yield
        except (UnmeasurableError, ValueError, msgspec.DecodeError, RecursionError) as error:
            remedy = (
                "Reinstall smellgauge."
                if self.is_shipped
                else f"Restore it from git, rebuild it with `{self._rebuild}`, "
                "or delete it to use the shipped model."
            )
            raise CorruptModelError(
                f"{self.path}: the model is corrupt ({error}). {remedy}"
            ) from error


class Model(StoredNetworks):
    def __init__(self, path: Path, cache: MemoryCache, root: Path | None = None) -> None:
        """The history's paths are relative to `root`: by default, the project that holds `path`."""
        super().__init__(path, cache, is_shipped=path.parent == SHIPPED_DIRECTORY)
        self._root_prefix = f"{root or path.parent.parent.parent}/"
        with self.translate_model_errors():
            self.manifest = self.read_manifest(Manifest, FORMAT_VERSION, path.stem)
            self.generators = self._load_runners(self.manifest.generators)
            self.classifiers = self._load_runners(self.manifest.classifiers)
        if not self.is_shipped and (disabled := ", ".join(self.manifest.disabled_rules)):
            self.warnings.append(
                f"{path}: this model disables {disabled}, since the reported code was not fixed "
                "more often than the rest; `extend-select` enables a rule regardless"
            )

    def find_history(self, path: str, entity: Entity) -> HistoryMatch | None:
        """`path` is absolute."""
        history = self.manifest.history.get(entity.kind)
        if history is None or not path.startswith(self._root_prefix):
            return None
        return history.find_entry(path.removeprefix(self._root_prefix), entity)

    def compute_limits(
        self, entity: Entity, history: HistoryEntry | None = None
    ) -> dict[tuple[str, str], float]:
        generator = self.generators[entity.kind]
        limits = self._run_on_entity(generator, entity, history)
        return dict(zip(generator.network.outputs, limits, strict=True))

    def attribute_limits(
        self, entity: Entity, history: HistoryEntry | None
    ) -> dict[tuple[str, str], Attribution]:
        """Return nothing for a generator of format 1, which has no reference inputs."""
        generator = self.generators[entity.kind]
        network, run_generator = generator.network, partial(self.run_network, generator)
        if not network.reference:
            return {}
        inputs = self._collect_inputs(network, entity, history)
        attributions = attribute_limits(inputs, network.reference, run_generator)
        return dict(zip(network.outputs, attributions, strict=True))

    def predict_risk(self, entity: Entity, history: HistoryEntry | None = None) -> float | None:
        """Return the risk of a fix, or None without a classifier."""
        classifier = self.classifiers.get(entity.kind)
        return self._run_on_entity(classifier, entity, history)[0] if classifier else None

    def _run_on_entity(
        self, runner: NetworkRunner, entity: Entity, history: HistoryEntry | None
    ) -> Sequence[float]:
        row = self._collect_inputs(runner.network, entity, history).values()
        return self.run_network(runner, [list(row)])[0]

    def _collect_inputs(
        self, network: Network, entity: Entity, history: HistoryEntry | None
    ) -> dict[str, float]:
        values = entity.metrics | derive_inputs(entity.kind, entity.metrics)
        if history:
            values |= self.manifest.history[entity.kind].compute_inputs(history)
        # 0 is neutral for history. Only the limits of cross-file rules read cross-file metrics.
        return {name: float(values.get(name, 0)) for name in network.inputs}

    def _load_runners(self, networks: dict[Kind, Network]) -> dict[Kind, NetworkRunner]:
        for kind, network in networks.items():
            if unknown_metrics := set(network.inputs).difference(
                METRICS[kind], HISTORY_INPUTS, [DECISIONS]
            ):
                raise ValueError(f"it reads `{min(unknown_metrics)}`, which is not a metric")
        return {kind: self.load_runner(network) for kind, network in networks.items()}


class ModelRegistry:
    """For each language, the project's own model if it has one, else the shipped one."""

    def __init__(
        self,
        project_directory: Path | None = None,
        cache: MemoryCache | None = None,
        root: Path | None = None,
    ) -> None:
        self._root = root
        self.project_directory = project_directory
        self.cache = cache or MemoryCache()
        self.loaded: dict[str, Model] = {}

    def load_model(self, language: str) -> Model:
        name = get_family(language)
        if name not in self.loaded:
            path = (
                find_manifest(name, self.project_directory, SHIPPED_DIRECTORY)
                or SHIPPED_DIRECTORY / f"{POOLED}.json"
            )
            self.loaded[name] = Model(path, self.cache, self._root)
        return self.loaded[name]


def find_manifest(name: str, project_directory: Path | None, shipped: Path) -> Path | None:
    """Return the project's manifest, even if it is a broken link, or else the shipped one."""
    candidates = (
        directory / f"{name}.json" for directory in (project_directory, shipped) if directory
    )
    return next((path for path in candidates if path.exists() or path.is_symlink()), None)
