"""The stored form of a model: one JSON file for a language, beside the ONNX files it names."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from smellgauge.core.facts import Kind
from smellgauge.inference.thresholds.history import EntityHistory

FORMAT_VERSION = 2  # format 1 has no history inputs, and does not say whose code it was tested on


class Network(Struct, omit_defaults=True):
    """An ONNX file that maps raw metrics to limits or to a risk, by a scaling frozen inside it."""

    file: str
    sha256: str
    inputs: list[str]
    outputs: list[tuple[str, str]]  # rule and metric; empty for a classifier
    reference: dict[str, float] = {}  # the metrics of typical code near the limits


class Evidence(Struct):
    """How often held-out code with and without a smell was later fixed."""

    flagged: int
    flagged_fixed: int
    rest: int
    rest_fixed: int
    lift: float  # the ratio of the two rates, within each project and period
    lift_low: float  # the lower end of its 95% interval
    population: str = "the model's test data"  # whose code it was measured on

    @property
    def is_enough(self) -> bool:
        """Whether the flagged code would hold ten fixes, at the rate of the rest or at its own."""
        expected = self.flagged * self.rest_fixed / (self.rest or 1)
        return self.flagged >= 30 and min(max(self.flagged_fixed, expected), self.rest_fixed) >= 10

    @property
    def is_convincing(self) -> bool:
        return self.is_enough and self.lift_low > 1


class RiskCalibration(Struct):
    """How to read a classifier's output."""

    population: str  # whose fixes it was fitted to
    mean: float  # over that code
    months: int  # within which a fix counts
    is_probability: bool = False  # it predicted the number of fixes in a later period of that code


class Manifest(Struct, kw_only=True):
    format: int = FORMAT_VERSION
    language: str
    metric_version: int
    seed: int
    projects: dict[str, str]  # name -> the last commit mined
    generators: dict[Kind, Network] = {}
    classifiers: dict[Kind, Network] = {}  # each gives the risk of a fix
    risk_calibration: dict[Kind, RiskCalibration] = {}
    calibrated: dict[str, dict[str, float]]  # rule -> metric -> limit
    evidence: dict[str, dict[str, Evidence]] = {}  # source of limits -> rule -> counts
    off_by_default: list[str] = []  # rules that held-out evidence does not support
    scores: dict[str, Any] = {}  # for people; no check reads them
    refresh_digest: str = ""  # of the inputs of the refresh that wrote it
    trained_until: dict[Kind, int] = {}  # a generator has seen the fixes before this month
    history: dict[Kind, EntityHistory] = {}

    @property
    def disabled_rules(self) -> list[str]:
        """The rules of `off_by_default` for which there is enough evidence to disable them."""
        return [r for r in self.off_by_default if find_sufficient_evidence(self.evidence, r)]


def find_sufficient_evidence(
    evidence: Mapping[str, Mapping[str, Evidence]], rule_id: str
) -> Evidence | None:
    """Return the evidence of the first source of limits that has enough rows for `rule_id`."""
    candidates = (by_rule[rule_id] for by_rule in evidence.values() if rule_id in by_rule)
    return next((candidate for candidate in candidates if candidate.is_enough), None)
