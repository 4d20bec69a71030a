"""The banded Thresholds Generator: metrics and history in, one limit for each rule and metric out.

Three properties hold by construction, whatever the weights:
- a limit stays inside its band;
- it depends only on history and on GENERATOR_METRICS, which no helper or added call raises;
- it moves only towards leniency as any input falls, so removing code never tightens it.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from model_export.data.smells import LimitColumns, Output, list_outputs
from model_export.data.table import Table
from model_export.training.risk import LogScaler
from smellgauge.config.rule import Rule
from smellgauge.core.catalog import METRICS

HIDDEN_SIZE = 4


class Generator(nn.Module):
    inputs: list[str]
    outputs: list[Output]

    def compute_limits(self, table: Table) -> LimitColumns:
        with torch.no_grad():
            values = self(torch.from_numpy(table.to_matrix(self.inputs))).numpy()
        return dict(zip(self.outputs, values.T, strict=True))


class BandedGenerator(Generator):
    """One small network per limit, whose logit increases with every unmasked input."""

    mask: Tensor
    lenient_bound: Tensor
    signed_band_width: Tensor

    def __init__(self, table: Table, rules: Sequence[Rule]) -> None:
        super().__init__()
        catalog = METRICS[table.kind]
        self.inputs, self.outputs = table.generator_inputs, list_outputs(rules)
        self.scaler = LogScaler(table, self.inputs)
        limits = [(rule, metric) for rule in rules for metric in rule.limits]
        visible = [[name != metric for name in self.inputs] for _, metric in limits]
        self.register_buffer("mask", torch.tensor(visible).double()[:, :, None])
        # Every weight has one row for each limit.
        self.log_first = _sample_parameter(
            -np.log(len(self.inputs)), (len(limits), len(self.inputs), HIDDEN_SIZE)
        )
        self.first_bias = nn.Parameter(
            -torch.linspace(0, 3, HIDDEN_SIZE).double().repeat(len(limits), 1)
        )
        self.log_second = _sample_parameter(0.0, (len(limits), HIDDEN_SIZE))
        self.second_bias = _sample_parameter(0.0, (len(limits),))
        # For small inputs a limit approaches the lenient end of its band.
        bands = torch.tensor(
            [rule.limits[metric].band for rule, metric in limits], dtype=torch.float64
        )
        is_upper_limit = torch.tensor([catalog[metric].higher_is_worse for _, metric in limits])
        self.register_buffer("lenient_bound", torch.where(is_upper_limit, bands[:, 1], bands[:, 0]))
        self.register_buffer(
            "signed_band_width", bands.diff()[:, 0] * torch.where(is_upper_limit, -1, 1)
        )

    def compute_logits(self, metrics: Tensor) -> Tensor:
        first = (self.log_first.exp() * self.mask).transpose(0, 1).flatten(1)
        summed = (self.scaler(metrics) @ first).reshape(-1, *self.first_bias.shape)
        hidden = torch.tanh(summed + self.first_bias)
        return (hidden * self.log_second.exp()).sum(2) + self.second_bias

    def convert_logits_to_limits(self, logits: Tensor) -> Tensor:
        return self.lenient_bound + self.signed_band_width * torch.sigmoid(logits)

    def forward(self, metrics: Tensor) -> Tensor:
        return self.convert_logits_to_limits(self.compute_logits(metrics))


def _sample_parameter(centre: float, shape: tuple[int, ...]) -> nn.Parameter:
    return nn.Parameter(centre + 0.3 * torch.randn(shape, dtype=torch.float64))
