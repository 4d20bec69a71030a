"""One method per command. torch is slow to import, so it is imported only after mining."""

from argparse import Namespace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from model_export.data.dataset import Dataset, load_datasets
from model_export.mining.fixes import FixFinder
from model_export.mining.issues import read_issues
from model_export.mining.miner import MiningOptions, mine_repositories
from model_export.reporting import summaries
from model_export.reporting.verdict_review import review_dismissals
from smellgauge.config.settings import Options
from smellgauge.core.errors import SmellgaugeError, require_known
from smellgauge.languages import FAMILIES, get_family
from smellgauge.reporters.json import encode_json
from smellgauge.system.cpus import count_available_cpus
from smellgauge.system.terminal import print_stderr, write_stdout
from smellgauge.workspace.project import Project
from smellgauge.workspace.root import DATA_DIRECTORY, find_root, get_models_directory

if TYPE_CHECKING:
    from model_export.pipelines.build import TrainingConfig


class CommandRunner:
    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._jobs = arguments.jobs or count_available_cpus()
        self._languages = tuple(map(get_family, arguments.languages))
        for language in self._languages:
            require_known("--languages", "language", language, FAMILIES)

    def run_command(self) -> None:
        handlers = {
            "refresh": self.refresh_models,
            "mine": self.mine_repositories,
            "calibrate": self.calibrate_thresholds,
            "train": self.train_models,
            "evaluate": self.evaluate_datasets,
            "detectors": self.run_detector_action,
        }
        handlers[self._arguments.command]()

    def refresh_models(self) -> None:
        arguments, root = self._arguments, self._project.root
        for notice in review_dismissals(self._project):
            print_stderr(notice)
        datasets = self._load_datasets(root)
        from model_export.pipelines.refresh import ModelRefresher

        repositories = arguments.repositories or [root]
        ModelRefresher(
            self._create_config(arguments.trainer),
            self._project,
            self._get_models_directory(),
            print_stderr,
            self._jobs,
            is_dry_run=arguments.dry_run,
            compares_findings=not arguments.data
            and any(root.is_relative_to(path.resolve()) for path in repositories),
        ).run(datasets)

    def mine_repositories(self) -> None:
        directory = self._arguments.output or self._project.root / DATA_DIRECTORY / "data"
        for dataset in self._load_datasets().values():
            dataset.save(directory)
            print_stderr(f"wrote {directory / dataset.language}")

    def train_models(self) -> None:
        datasets = self._load_datasets()
        from model_export.pipelines.build import ModelBuilder

        config = self._create_config(self._arguments.trainer)
        builder = ModelBuilder(config, self._get_models_directory(), print_stderr)
        builder.build_models(datasets, self._jobs)

    def evaluate_datasets(self) -> None:
        datasets, trainers = self._load_datasets(), self._arguments.trainer
        from model_export.pipelines.evaluate import evaluate_datasets

        results = evaluate_datasets(
            datasets, self._create_config(None), self._project.models, trainers
        )
        tabulators = [summaries.tabulate_protocol] if trainers else summaries.SCORE_TABULATORS
        text = (
            summaries.format_tables(
                f"{language} {kind}", (tabulate(result) for tabulate in tabulators)
            )
            for language, by_kind in results.items()
            for kind, result in by_kind.items()
        )
        self._print_results(results, "".join(text))

    def run_detector_action(self) -> None:
        from model_export.cli.detector_actions import DetectorActions

        if results := DetectorActions(
            self._arguments, self._project, self._get_models_directory()
        ).run():
            self._print_results(*results)

    def calibrate_thresholds(self) -> None:
        from model_export.calibration.levels import Target
        from model_export.calibration.observations import collect_observations, read_observations
        from model_export.calibration.study import run_calibration_study

        arguments = self._arguments
        if bool(arguments.table) != bool(arguments.label):
            raise SmellgaugeError(
                "--table and --label require each other: --label names the fault column"
            )
        if arguments.table:
            groups = {"table": read_observations(arguments.table, arguments.label, arguments.drop)}
        else:
            groups = collect_observations(self._load_datasets(), print_stderr)
        target = Target(arguments.budget or Target().budget, arguments.precision)
        studies = {name: run_calibration_study(data, target) for name, data in groups.items()}
        text = (
            summaries.format_tables(
                f"{name}: {result['rows']:,} rows, {result['faulty']:,} faulty. Flag values above "
                f"each level; in brackets, precision and recall on held-out {result['held_out']}.",
                [summaries.tabulate_calibration(result)],
            )
            for name, result in studies.items()
        )
        metrics = [m | {"of": name} for name, result in studies.items() for m in result["metrics"]]
        rest = {name: {k: v for k, v in s.items() if k != "metrics"} for name, s in studies.items()}
        self._print_results({"metrics": metrics, "studies": rest}, "".join(text))

    @cached_property
    def _project(self) -> Project:
        """The project of the only REPO, if that has a work tree; else of the working directory."""
        repositories = self._arguments.repositories
        is_work_tree = len(repositories) == 1 and (repositories[0] / ".git").exists()
        return Project.open(
            find_root(repositories[0].resolve() if is_work_tree else Path.cwd()), Options()
        )

    def _get_models_directory(self) -> Path:
        directory: Path = self._arguments.output or get_models_directory(self._project.root)
        return directory

    def _create_config(self, trainer: str | None) -> TrainingConfig:
        from model_export.pipelines.build import TrainingConfig

        return TrainingConfig(
            self._project.rules, self._arguments.seed, trainer, self._arguments.budget
        )

    def _load_datasets(self, project_root: Path | None = None) -> dict[str, Dataset]:
        """With `project_root`, mining also measures that project's current code."""
        arguments = self._arguments
        if directory := getattr(arguments, "data", None):
            if arguments.repositories:
                raise SmellgaugeError("REPO and --data are mutually exclusive")
            return load_datasets(directory, self._languages)
        if "ruff" in arguments.peer and find_spec("ruff") is None:
            raise SmellgaugeError(
                "comparing with ruff requires the ruff package in this environment"
            )
        issues = read_issues(arguments.issues) if arguments.issues else {}
        options = MiningOptions(
            languages=self._languages,
            window_months=arguments.window,
            snapshots=arguments.snapshots,
            finder=FixFinder(arguments.fix_pattern, issues),
            sample_before_report=arguments.sampling == "before-report",
            peers=tuple(arguments.peer),
            exclude=tuple(self._project.settings.exclude),
            jobs=self._jobs,
            project_root=project_root,
        )
        return mine_repositories(arguments.repositories or [Path()], options, print_stderr)

    def _print_results(self, document: object, text: str) -> None:
        as_json = self._arguments.format == "json"
        write_stdout(encode_json(document) if as_json else text)
