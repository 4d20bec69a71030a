"""One project: its rules, settings, models and files."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec import structs

from smellgauge.checks.check import Check
from smellgauge.checks.evaluator import RuleEvaluator
from smellgauge.checks.strictest import StrictestResolver
from smellgauge.checks.thresholds import STRICTEST, ThresholdResolver
from smellgauge.config.registry import RuleRegistry, load_rules, load_shipped_rules
from smellgauge.config.settings import (
    Options,
    Settings,
    apply_options,
    apply_overrides,
    parse_settings,
)
from smellgauge.core.errors import ConfigError
from smellgauge.inference.thresholds.model import ModelRegistry
from smellgauge.system.memory_cache import MemoryCache
from smellgauge.workspace.ignores import IgnoreRegistry
from smellgauge.workspace.patterns import Patterns
from smellgauge.workspace.root import (
    find_settings_file,
    get_models_directory,
    get_rules_directory,
    get_verdicts_path,
    read_settings_table,
    require_no_links_out,
)
from smellgauge.workspace.tree import SourceFile, SourceTree

if TYPE_CHECKING:
    from smellgauge.inference.detectors.detector import Detector
    from smellgauge.inference.detectors.verdicts import TeamVerdict

type ErrorHandler = Callable[[ConfigError], None]
type _OverrideMatches = tuple[bool, ...]


def read_settings(root: Path, rules: RuleRegistry) -> Settings:
    path = find_settings_file(root)
    if path is None:
        return Settings()
    settings = parse_settings(read_settings_table(path), rules, path)
    try:
        for patterns in (
            settings.exclude,
            settings.include,
            *(o.paths for o in settings.overrides),
        ):
            Patterns(patterns)
    except ValueError as error:
        raise ConfigError(f"{path}: {error}", path) from error
    return settings


def _read_dismissals(path: Path) -> list[TeamVerdict]:
    if not path.exists():
        return []
    from smellgauge.inference.detectors.verdicts import VERDICTS

    return [verdict for verdict in VERDICTS.read_entries(path) if not verdict.is_smell]


@contextmanager
def handle_config_errors(handler: ErrorHandler | None, fallback: str) -> Iterator[None]:
    """Pass a ConfigError to `handler`, and continue with `fallback`. Without one, raise it."""
    try:
        yield
    except ConfigError as error:
        if handler is None:
            raise
        handler(ConfigError(f"{error} ({fallback} until this is fixed)", error.path, error.line))


@dataclass(eq=False)
class Project:
    root: Path
    rules: RuleRegistry
    file_settings: Settings  # before overrides and options are applied
    models: ModelRegistry
    options: Options
    ignores: IgnoreRegistry = field(default_factory=IgnoreRegistry)
    exclusion_reason: str | None = None  # of all its files
    dismissals: Sequence[TeamVerdict] = ()  # the "not a smell" verdicts

    def __post_init__(self) -> None:
        self.settings = apply_options(self.file_settings, self.options, self.rules)
        self._override_paths = [Patterns(override.paths) for override in self.settings.overrides]
        self._detectors: dict[tuple[str, str], Detector | None] = {}
        self._evaluators: dict[tuple[str, _OverrideMatches], RuleEvaluator] = {}

    @classmethod
    def open(
        cls,
        root: Path,
        options: Options,
        cache: MemoryCache | None = None,
        ignores: IgnoreRegistry | None = None,
        on_config_error: ErrorHandler | None = None,
    ) -> Self:
        require_no_links_out(root)
        rules, settings = load_shipped_rules(), Settings()
        with handle_config_errors(on_config_error, "using the shipped rules"):
            rules = load_rules(get_rules_directory(root))
        with handle_config_errors(on_config_error, "using the default settings"):
            settings = read_settings(root, rules)
        models = ModelRegistry(get_models_directory(root), cache)
        project = cls(root, rules, settings, models, options, ignores or IgnoreRegistry())
        with handle_config_errors(on_config_error, "ignoring the verdicts"):
            project.dismissals = _read_dismissals(get_verdicts_path(root))
        return project

    @cached_property
    def tree(self) -> SourceTree:
        return SourceTree(self.root, self.settings, self.ignores, self.exclusion_reason)

    @property
    def warnings(self) -> list[str]:
        stored = (*self.models.loaded.values(), *filter(None, self._detectors.values()))
        missing = (key for key, detector in self._detectors.items() if detector is None)
        return [warning for model in stored for warning in model.warnings] + [
            f"there is no {name} detector for {language}, so its thresholds apply"
            for name, language in missing
        ]

    def create_subproject(self, root: Path, exclusion_reason: str | None = None) -> Self:
        """Apply the same rules, limits and models to code that is no part of this project."""
        return replace(self, root=root, exclusion_reason=exclusion_reason)

    def get_evaluator(self, relative_path: str, language: str) -> RuleEvaluator:
        key = language, self._match_overrides(relative_path)
        if key not in self._evaluators:
            self._evaluators[key] = self.create_evaluator(self._resolve_settings(key[1]), language)
        return self._evaluators[key]

    def create_evaluator(self, settings: Settings, language: str) -> RuleEvaluator:
        model = None if settings.thresholds == "fixed" else self.models.load_model(language)
        thresholds = ThresholdResolver(settings.thresholds, model, settings.limits)
        check = self._create_detector_check(settings, language, thresholds)
        return RuleEvaluator(settings, self.rules, thresholds, check, language)

    def get_strictest_evaluator(self, relative_path: str) -> RuleEvaluator:
        """Return an evaluator that reports everything that any model could report."""
        return self._get_modelless_evaluator(relative_path, 0)

    def get_recording_evaluator(self, relative_path: str) -> RuleEvaluator:
        """Also report what could cross a limit by growing within the tolerance."""
        return self._get_modelless_evaluator(relative_path, self.settings.tolerance)

    def iter_effective_settings(self) -> Iterator[Settings]:
        """Yield the settings without overrides, with each override alone, and with all."""
        count = len(self._override_paths)
        for selected in (range(0), *(range(n, n + 1) for n in range(count)), range(count)):
            yield self._resolve_settings(tuple(index in selected for index in range(count)))

    def supports_pruning(self, files: Iterable[SourceFile]) -> bool:
        return self.settings.detector is None and all(
            self.get_strictest_evaluator(file.relative_path).supports_pruning for file in files
        )

    def load_detector(self, name: str, language: str) -> Detector | None:
        from smellgauge.inference.detectors.detector import Detector, find_detector

        if (name, language) not in self._detectors:
            path = find_detector(name, language, self.models.project_directory)
            detector = Detector(path, self.settings.encoder, self.models.cache) if path else None
            self._detectors[name, language] = detector
        return self._detectors[name, language]

    def _get_modelless_evaluator(self, relative_path: str, margin: float) -> RuleEvaluator:
        key = f"{STRICTEST} {margin}", self._match_overrides(relative_path)
        if key not in self._evaluators:
            settings = structs.replace(self._resolve_settings(key[1]), detector=None)
            thresholds = StrictestResolver(settings.limits, margin)
            self._evaluators[key] = RuleEvaluator(settings, self.rules, thresholds)
        return self._evaluators[key]

    def _create_detector_check(
        self, settings: Settings, language: str, thresholds: ThresholdResolver
    ) -> Check | None:
        detector = self.load_detector(settings.detector, language) if settings.detector else None
        if detector is None:
            return None
        from smellgauge.checks.detector_check import DetectorCheck

        return DetectorCheck(detector, settings, self.rules, thresholds)

    def _match_overrides(self, relative_path: str) -> _OverrideMatches:
        return tuple(paths.match_path(relative_path) for paths in self._override_paths)

    def _resolve_settings(self, matches: _OverrideMatches) -> Settings:
        pairs = zip(self.file_settings.overrides, matches, strict=True)
        overrides = (override for override, is_match in pairs if is_match)
        return apply_options(
            apply_overrides(self.file_settings, overrides), self.options, self.rules
        )
