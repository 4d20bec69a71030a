"""The input of every trainer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from torch import nn

from model_export.data.smells import (
    LimitColumns,
    flag_rows,
    get_most_lenient_limits,
    get_strictest_limits,
)
from model_export.data.table import Table
from model_export.training.risk import RiskModel
from model_export.training.warm_start import Weights, load_weights
from smellgauge.config.rule import Rule
from smellgauge.core.facts import Kind

# The share of entities that the default rules may flag.
BUDGETS: dict[Kind, float] = {"function": 0.027, "class": 0.03, "file": 0.015}
_MAX_BAND_USE = 0.7  # of the entities whose findings depend on the limits, the share to flag


@dataclass(frozen=True)
class TrainingTask:
    history: Table  # every snapshot, as mined
    rules: Sequence[Rule]
    budget: float
    seed: int
    start: Mapping[str, Weights] | None = None  # of a model to adapt: its "limits" and its "risk"

    @cached_property
    def table(self) -> Table:
        return self.history.deduplicate_rows()

    @cached_property
    def default_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.default]

    @cached_property
    def candidates(self) -> Table:
        """The rows that some limits in the bands would flag by default."""
        strictest = get_strictest_limits(self.default_rules)
        return self.table.select_rows(flag_rows(self.table, self.default_rules, strictest))

    @cached_property
    def risk(self) -> RiskModel:
        """Without a warm start, the metrics are fitted first, to serve also without history."""
        model = RiskModel(self.history)
        if self.start and "risk" in self.start:
            self.warm_start(model, "risk")
            return model.fit(self.history)
        without_history = self.history.clear_history()
        return model.fit(without_history).fit(self.history, only_history=True)

    def warm_start(self, module: nn.Module, role: str) -> None:
        if self.start and role in self.start:
            load_weights(self.start[role], module)

    def compute_flagged_share(self, limits: LimitColumns) -> float:
        """Return the fraction of `history` flagged, given the `limits` of `candidates`."""
        flagged = flag_rows(self.candidates, self.default_rules, limits)
        return float(np.sum(self.candidates["copies"][flagged]) / len(self.history))


def compute_default_budget(table: Table, rules: Sequence[Rule]) -> float:
    """Return BUDGETS, or less where meeting it would push every limit to its strict end."""
    default_rules = [rule for rule in rules if rule.default]
    low, high = (
        flag_rows(table, default_rules, get_limits(default_rules)).mean()
        for get_limits in (get_most_lenient_limits, get_strictest_limits)
    )
    return min(BUDGETS[table.kind], float(low + _MAX_BAND_USE * (high - low)))
