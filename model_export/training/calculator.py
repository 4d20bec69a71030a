"""The Code Smells Calculator in torch: limits in, a 0 or 1 for each smell out."""

from collections.abc import Sequence

import torch
from torch import Tensor

from model_export.data.smells import list_outputs
from model_export.data.table import Table
from smellgauge.config.conditions import OPERATORS, Comparison, fold_condition
from smellgauge.config.rule import Rule

_SOFTNESS = 0.08  # the width of the surrogate step, as a share of the band


class Calculator:
    """Exact in the forward pass; in the backward pass each comparison is a sigmoid."""

    def __init__(self, table: Table, rules: Sequence[Rule], *, rounded: bool = True) -> None:
        self._rules = rules
        self._rounded = rounded
        self._output_indices = {output: index for index, output in enumerate(list_outputs(rules))}
        self._values = {name: torch.from_numpy(table[name]).double() for name in table.metrics}
        self._non_exempt_masks = [
            torch.from_numpy(~table.has_any_trait(rule.exempt)) for rule in rules
        ]

    def __call__(self, limits: Tensor, rows: Tensor | slice = slice(None)) -> Tensor:
        columns = limits.unbind(1)
        smells = [self._evaluate_condition(rule, columns, rows) for rule in self._rules]
        return torch.stack(
            [
                smell * non_exempt[rows]
                for smell, non_exempt in zip(smells, self._non_exempt_masks, strict=True)
            ],
            1,
        )

    def _evaluate_condition(
        self, rule: Rule, limits: Sequence[Tensor], rows: Tensor | slice
    ) -> Tensor:
        def compare(comparison: Comparison) -> Tensor:
            metric, operator, constant = comparison
            value = self._values[metric][rows]
            limit = limits[self._output_indices[rule.id, metric]] if constant is None else constant
            if not isinstance(limit, Tensor):
                return torch.as_tensor(OPERATORS[operator](value, limit)).double()
            low, high = rule.limits[metric].band
            applied_limit = (
                limit.round(decimals=rule.get_metric(metric).digits) if self._rounded else limit
            )
            exact = OPERATORS[operator](value, applied_limit)
            excess = (value - limit) * (1 if comparison.is_upper_limit else -1)
            soft = torch.sigmoid(excess / (_SOFTNESS * (high - low) or 1))
            return torch.as_tensor(exact).double() + soft - soft.detach()

        return fold_condition(
            rule.condition,
            compare,
            lambda parts: torch.stack(parts).prod(0),
            lambda parts: 1 - (1 - torch.stack(parts)).prod(0),
        )
