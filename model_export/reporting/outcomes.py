"""What a `refresh` or `train` run did, as the terminal and the model card report it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from model_export.data.smells import LimitColumns
from model_export.data.table import Table
from model_export.evaluation.equal_volume import LimitComparison, WarningScore
from smellgauge.config.rule import Rule
from smellgauge.inference.thresholds.manifest import Evidence

# The limits that a refresh can select.
IN_USE = "the limits in use"
REBUDGETED = "the limits in use, moved to the budget"
HISTORY = "the shipped limits with this project's history"
RETRAINED = "limits retrained on this project"

_MIN_FIXES_FOR_PROBABILITY, _MAX_RISK_ERROR = 20, 4 / 3


class Trial(NamedTuple):
    candidate: str
    rival: str
    comparison: LimitComparison


class RiskTest(NamedTuple):
    """The number of entities fixed in the latest period, as predicted from the earlier ones."""

    predicted: float
    observed: int

    @property
    def is_calibrated(self) -> bool:
        low, high = sorted(self)
        return self.observed >= _MIN_FIXES_FOR_PROBABILITY and high <= _MAX_RISK_ERROR * low


class ComponentOutcome(NamedTuple):
    """The result for one entity kind in one language. All but `trials` is of the selected model."""

    language: str
    selected: str
    trials: list[Trial]
    score: WarningScore | None  # None if it was trained on every period
    risk_test: RiskTest
    evidence: Mapping[str, Evidence]
    history_count: int
    flagged_share: float
    rules: Sequence[Rule]
    table: Table
    limits: LimitColumns  # of `table`

    @property
    def title(self) -> str:
        return f"{self.language} {self.table.kind}"


class ChangedFinding(NamedTuple):
    rule: str
    path: str
    line: int
    entity: str


class FindingChanges(NamedTuple):
    previous_count: int
    appeared: list[ChangedFinding]
    vanished: list[ChangedFinding]


@dataclass
class RunReport:
    projects: dict[str, str] = field(default_factory=dict)  # name -> commit
    outcomes: list[ComponentOutcome] = field(default_factory=list)  # empty after `train`
    notices: list[str] = field(default_factory=list)
    repairs: list[str] = field(default_factory=list)  # the notices of rewritten stored models
    bypass: str = ""  # the notice that the settings bypass the model
    changes: FindingChanges | None = None  # None if they are unknown
