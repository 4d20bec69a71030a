"""The stored form of a language's detectors: one JSON file, beside the ONNX files it names."""

from msgspec import Struct

from smellgauge.inference.thresholds.manifest import Network

FORMAT_VERSION = 1


class Correction(Struct):
    """What a team's verdicts add to the log odds: a bias, and a weight for each feature."""

    bias: float
    weights: list[float]  # of each feature's logarithm, less that of its typical value
    verdicts: int


class RuleDetector(Struct, kw_only=True, omit_defaults=True):
    network: Network  # the logarithms of its inputs, then any embedding, to two probabilities
    features: str  # "metrics", "radon" or "embedding"
    floor: int  # code lines; nothing smaller is a candidate
    cut: float  # the probability above which it reports
    typical: list[float]  # each input's median in code that reviewers passed
    trained_on: str
    encoder: str = ""  # whose embeddings it reads
    encoder_probe: list[float] = []  # that encoder's embedding of a fixed text
    correction: Correction | None = None


class DetectorManifest(Struct, kw_only=True):
    format: int = FORMAT_VERSION
    metric_version: int
    rules: dict[str, RuleDetector]
