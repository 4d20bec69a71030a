"""Writes a model: ONNX files, and the manifest that names them."""

import logging
import re
import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from torch import nn

from model_export.data.smells import Output
from model_export.training.generator import Generator
from model_export.training.risk import RiskModel
from model_export.training.task import TrainingTask
from smellgauge.config.registry import RuleRegistry
from smellgauge.core.facts import Kind
from smellgauge.inference.runner import NetworkRunner
from smellgauge.inference.thresholds.history import HISTORY_INPUTS, EntityHistory
from smellgauge.inference.thresholds.manifest import Evidence, Manifest, Network, RiskCalibration
from smellgauge.inference.thresholds.model import Model
from smellgauge.system.atomic import write_atomically


@dataclass
class ModelComponent:
    """The limits, networks and scores of one entity kind."""

    kind: Kind
    calibrated: Mapping[Output, float]
    evidence: dict[str, dict[str, Evidence]]  # by source of limits, then by rule
    scores: dict[str, Any]
    generator: NetworkRunner | None = None
    classifier: NetworkRunner | None = None
    disabled_rules: list[str] = field(default_factory=list)
    risk_calibration: RiskCalibration | None = None
    history: EntityHistory | None = None
    trained_until: int = 0


def export_network(
    module: Generator | RiskModel, reference: Mapping[str, float] | None = None
) -> NetworkRunner:
    outputs = module.outputs if isinstance(module, Generator) else []
    onnx = to_onnx(module, len(module.inputs), "limits" if outputs else "risk")
    network = Network("", sha256(onnx).hexdigest(), module.inputs, outputs, dict(reference or {}))
    return NetworkRunner(network, onnx)


def export_generator(generator: Generator, task: TrainingTask) -> NetworkRunner:
    """Its reference inputs, which define the usual limits, are the medians of `task.candidates`."""
    rows = task.candidates if len(task.candidates) else task.table
    metrics = (name for name in generator.inputs if name not in HISTORY_INPUTS)
    return export_network(generator, {name: round(np.median(rows[name])) for name in metrics})


def to_onnx(module: nn.Module, input_count: int, output: str) -> bytes:
    """Export in double precision, so that limits round identically on every processor."""
    return trace_module(
        module, torch.ones(2, input_count, dtype=torch.float64), "metrics", output, 0
    )


def trace_module(
    module: nn.Module, example: torch.Tensor, name: str, output: str, dynamic_axis: int
) -> bytes:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            (example,),
            input_names=[name],
            output_names=[output],
            dynamic_shapes=({dynamic_axis: "rows"},),
            opset_version=18,
            optimize=False,  # keeps the weights under their names, for a refresh to start from
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    # The exporter records stack traces, which contain local paths.
    protos: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for proto in protos:
        proto.ClearField("metadata_props")
    graph.ClearField("value_info")
    return bytes(model.SerializeToString())


def write_model(manifest: Manifest, components: Sequence[ModelComponent], directory: Path) -> Path:
    """Write `manifest` with `components` added, and return the manifest's path."""
    manifest = deepcopy(manifest)
    files: dict[str, bytes] = {}
    for component in components:
        _add_component(manifest, component)
        roles = (
            (component.kind, component.generator, manifest.generators),
            (f"{component.kind}-risk", component.classifier, manifest.classifiers),
        )
        for role, runner, networks in roles:
            if runner:
                networks[component.kind] = name_network(runner, manifest.language, role)
                files[networks[component.kind].file] = runner.onnx
    return write_files(directory / f"{manifest.language}.json", manifest, files)


def name_network(runner: NetworkRunner, stem: str, role: str) -> Network:
    name = f"{stem}-{role}-{runner.network.sha256[:8]}.onnx"
    return msgspec.structs.replace(runner.network, file=name)


def write_files(path: Path, manifest: object, networks: Mapping[str, bytes]) -> Path:
    """Write the `networks`, then the manifest that names them by checksum, then delete stale ones.

    An interruption therefore leaves either the old or the new model complete.
    """
    for name, content in networks.items():
        write_atomically(path.with_name(name), content)
    write_atomically(
        path, _compact_json(msgspec.json.format(msgspec.json.encode(manifest), indent=1))
    )
    network_pattern = re.compile(rf"{path.stem}-[a-z-]+-[0-9a-f]{{8}}\.onnx")
    for existing in path.parent.iterdir():
        if network_pattern.fullmatch(existing.name) and existing.name not in networks:
            existing.unlink()
    return path


def _add_component(manifest: Manifest, component: ModelComponent) -> None:
    for (rule, metric), limit in component.calibrated.items():
        manifest.calibrated.setdefault(rule, {})[metric] = limit
    for source, evidence in component.evidence.items():
        manifest.evidence.setdefault(source, {}).update(evidence)
    manifest.scores[component.kind] = component.scores
    manifest.off_by_default += component.disabled_rules
    if component.risk_calibration:
        manifest.risk_calibration[component.kind] = component.risk_calibration
    if component.trained_until:
        manifest.trained_until[component.kind] = component.trained_until
    if component.history:
        manifest.history[component.kind] = component.history


def _compact_json(document: bytes) -> bytes:
    """Puts each innermost list or object on one line."""
    innermost = re.compile(rb"[\[{]\n[^\[\]{}]*[\]}]")
    return innermost.sub(lambda match: re.sub(rb"\n *", b" ", match[0]), document) + b"\n"


def extract_component(model: Model, kind: Kind, rules: RuleRegistry) -> ModelComponent:
    """Return the part of a stored `model` that applies to entities of `kind`."""
    manifest = model.manifest
    rule_ids = {rule.id for rule in rules.values() if rule.kind == kind}
    return ModelComponent(
        kind,
        calibrated={
            (rule, metric): limit
            for rule, limits in manifest.calibrated.items()
            for metric, limit in limits.items()
            if rule in rule_ids
        },
        evidence={
            source: {
                rule: rule_evidence for rule, rule_evidence in evidence.items() if rule in rule_ids
            }
            for source, evidence in manifest.evidence.items()
        },
        scores=manifest.scores.get(kind, {}),
        generator=model.generators.get(kind),
        classifier=model.classifiers.get(kind),
        disabled_rules=[rule for rule in manifest.off_by_default if rule in rule_ids],
        risk_calibration=manifest.risk_calibration.get(kind),
        history=manifest.history.get(kind),
        trained_until=manifest.trained_until.get(kind, 0),
    )
