"""Trains the detectors that `check` runs, and writes them."""

import dataclasses
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from skl2onnx import to_onnx as sklearn_to_onnx
from skl2onnx.common.data_types import FloatTensorType

from model_export.detectors import embeddings
from model_export.detectors.ensembles import SizeDetector, VotingEnsemble, select_detector
from model_export.detectors.labelled_dataset import MIN_CODE_LINES, LabelledDataset
from model_export.training.export import name_network, to_onnx, write_files
from smellgauge.inference.detectors.detector import get_manifest_language
from smellgauge.inference.detectors.encoder import Encoder
from smellgauge.inference.detectors.manifest import DetectorManifest, RuleDetector
from smellgauge.inference.runner import NetworkRunner
from smellgauge.inference.thresholds.manifest import Network
from smellgauge.languages import get_metric_version

CREDITS = {
    "MLCQ": "MLCQ, by Madeyski and Lewowski (CC BY 4.0)",
    "Clean CaDET": "the C# data set of the Clean CaDET project (MIT)",
    "Sandouka": "the Python data set of Sandouka and Aljamaan (CC BY 4.0)",
}
type TrainedDetector = tuple[RuleDetector, bytes]


def train_ensemble(
    data: LabelledDataset, detector: VotingEnsemble | SizeDetector | None = None
) -> TrainedDetector:
    """Fit and export `detector`: by default, the one that cross-validation selects."""
    detector = (detector or select_detector(data)).fit(data.get_log_features(), data.smelly)
    if isinstance(detector, SizeDetector):
        data = dataclasses.replace(data, features=data.features[:1], values=data.values[:, :1])
    inputs = [("metrics", FloatTensorType([None, len(data.features)]))]
    model = sklearn_to_onnx(
        detector.model, initial_types=inputs, options={"zipmap": False}, target_opset=18
    )
    del model.graph.output[0]  # the label; the probabilities remain
    model.graph.name = data.rule
    features = "radon" if data.name == "Sandouka" else "metrics"
    onnx = model.SerializeToString()
    return _describe_detector(data, onnx, features, detector.floor, detector.cut)


def train_embedding_heads(data: LabelledDataset, encoder: Encoder, name: str) -> TrainedDetector:
    values = np.hstack([data.get_log_features(), embeddings.embed_dataset(data, encoder)])
    heads = embeddings.BaggedHeads(metrics=len(data.features), smote=True).fit(values, data.smelly)
    onnx = to_onnx(heads, values.shape[1], "probabilities")
    spec, _ = _describe_detector(
        data, onnx, "embedding", MIN_CODE_LINES[data.rule], embeddings.PROBABILITY_THRESHOLD
    )
    return replace(spec, encoder=name, encoder_probe=encoder.compute_probe()), onnx


def write_detector(path: Path, trained: Mapping[str, TrainedDetector]) -> Path:
    rules = {
        rule: replace(
            spec, network=name_network(NetworkRunner(spec.network, onnx), path.stem, rule)
        )
        for rule, (spec, onnx) in trained.items()
    }
    files = {rules[rule].network.file: onnx for rule, (_, onnx) in trained.items()}
    version = get_metric_version(get_manifest_language(path))
    return write_files(path, DetectorManifest(metric_version=version, rules=rules), files)


def _describe_detector(
    data: LabelledDataset, onnx: bytes, features: str, floor: int, cut: float
) -> TrainedDetector:
    outputs = [(data.rule, "clean"), (data.rule, "smelly")]
    spec = RuleDetector(
        network=Network("", sha256(onnx).hexdigest(), data.features, outputs),
        features=features,
        floor=floor,
        cut=cut,
        typical=np.median(data.values[~data.smelly], axis=0).round(3).tolist(),
        trained_on=CREDITS[data.name],
    )
    return spec, onnx
