"""A team's own labels: those given in the editor, and those in a table."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from model_export.calibration.observations import parse_labels
from model_export.data.table_reader import read_table
from model_export.detectors.adaptation import MIN_VERDICTS, fit_correction
from model_export.detectors.export import TrainedDetector, write_detector
from model_export.detectors.labelled_dataset import MIN_CODE_LINES, require_both_labels
from smellgauge.analysis.batch_store import BatchFactsStore
from smellgauge.analysis.measurer import Measurer
from smellgauge.analysis.verdicts import create_verdict
from smellgauge.core.errors import SmellgaugeError, require_known
from smellgauge.inference.detectors.detector import (
    Detector,
    apply_log_scale,
    center_features,
    compute_uncorrected_log_odds,
    find_detector,
)
from smellgauge.inference.detectors.manifest import RuleDetector
from smellgauge.inference.detectors.verdicts import VERDICTS, TeamVerdict
from smellgauge.system.memory_cache import MemoryCache
from smellgauge.workspace.project import Project
from smellgauge.workspace.root import get_verdicts_path


def read_verdict_table(table: Path, project: Project) -> Iterator[TeamVerdict]:
    sheet, store = read_table(table, "label"), BatchFactsStore(project.tree, Measurer())
    columns = [sheet.get_column(name) for name in ("path", "line", "rule")]
    labels = parse_labels(sheet, "label")
    require_both_labels(str(table), labels, (MIN_VERDICTS + 1) // 2)
    for path, line, rule, label in zip(*columns, labels, strict=True):
        require_known(str(table), "rule", rule, MIN_CODE_LINES)
        facts, location = store.get_facts(path), (project.rules[rule].kind, line.removesuffix(".0"))
        entities = facts.entities if facts else []
        matches = (entity for entity in entities if (entity.kind, str(entity.line)) == location)
        entity = next(matches, None)
        if not (facts and entity):
            raise SmellgaugeError(f"{table}: no {location[0]} is named on line {line} of {path}")
        verdict = create_verdict(project, path, facts, entity, store.get_lines(path), rule)
        yield replace(verdict, is_smell=bool(label))


def adapt_detectors(
    project: Project, directory: Path, report_progress: Callable[[str], None]
) -> None:
    """Start from the shipped detector, so that equal verdicts give equal results."""
    groups: dict[str, dict[str, list[TeamVerdict]]] = defaultdict(lambda: defaultdict(list))
    for verdict in VERDICTS.read_entries(get_verdicts_path(project.root)):
        if verdict.features:
            groups[verdict.language][verdict.rule].append(verdict)
    sufficient_groups = {
        language: by_rule
        for language, by_rule in groups.items()
        if max(map(len, by_rule.values())) >= MIN_VERDICTS
    }
    if not sufficient_groups:
        raise SmellgaugeError(
            f"too few verdicts: give at least {MIN_VERDICTS} on one rule, with the editor's "
            '"Agree" and "Not a smell" quick fixes or with --labels'
        )
    for language in sorted(groups.keys() - sufficient_groups.keys()):
        report_progress(f"{language}: fewer than {MIN_VERDICTS} verdicts on any rule; unchanged")
    for language, by_rule in sufficient_groups.items():
        if path := find_detector("ensemble", language, None):
            shipped = Detector(path, None, MemoryCache())
            trained = {rule: _adapt_rule(shipped, rule, by_rule[rule]) for rule in shipped.rules}
            for rule, (spec, _) in trained.items():
                report_progress(f"{language} {rule}: {_describe_adaptation(spec, by_rule[rule])}")
            report_progress(f"wrote {write_detector(directory / path.name, trained)}")


def _describe_adaptation(spec: RuleDetector, verdicts: list[TeamVerdict]) -> str:
    if spec.correction is None:
        return f"fewer than {MIN_VERDICTS} usable verdicts; keeping the shipped detector"
    summary = f"adapted to {spec.correction.verdicts} verdicts"
    if any(verdict.is_smell for verdict in verdicts):
        return summary
    return f"{summary}; none confirms a smell, so the detector may stop reporting this rule"


def _adapt_rule(shipped: Detector, rule: str, verdicts: list[TeamVerdict]) -> TrainedDetector:
    spec, runner = shipped.rules[rule], shipped.runners[rule]
    usable = [verdict for verdict in verdicts if set(spec.network.inputs) <= set(verdict.features)]
    if len(usable) < MIN_VERDICTS:
        return spec, runner.onnx
    rows = [[verdict.features[name] for name in spec.network.inputs] for verdict in usable]
    logits = np.array(
        compute_uncorrected_log_odds(shipped, runner, list(map(apply_log_scale, rows)))
    )
    smelly = np.array([verdict.is_smell for verdict in usable])
    correction = fit_correction(
        logits, np.array([center_features(row, spec) for row in rows]), smelly
    )
    return replace(spec, correction=correction), runner.onnx
