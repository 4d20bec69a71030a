"""Code that people have labelled, as features."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from model_export.data.table import Column, Mask
from smellgauge.core.errors import SmellgaugeError

MIN_ROWS_PER_LABEL = 10  # so that each of ten folds has one
MIN_CODE_LINES = {"large-class": 100, "long-method": 20}  # smaller entities are never reported


@dataclass(frozen=True)
class LabelledDataset:
    name: str
    rule: str
    language: str
    features: list[str]  # the first is the size
    values: Column
    smelly: Mask
    code: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        require_both_labels(self.name, self.smelly, MIN_ROWS_PER_LABEL)

    def get_log_features(self, features: Sequence[str] | None = None) -> Column:
        columns = [self.features.index(feature) for feature in features or self.features]
        values: Column = np.log1p(self.values[:, columns].clip(min=0))
        return values

    def deduplicate_rows(self) -> LabelledDataset:
        """Drop duplicate rows, which would leak between training and test folds."""
        rows = np.sort(np.unique(self.values, axis=0, return_index=True)[1])
        code = [self.code[row] for row in rows] if self.code else []
        return LabelledDataset(
            self.name,
            self.rule,
            self.language,
            self.features,
            self.values[rows],
            self.smelly[rows],
            code,
        )


def require_both_labels(name: str, smelly: Mask, min_count: int) -> None:
    if min(smelly.sum(), (~smelly).sum()) < min_count:
        raise SmellgaugeError(
            f"{name}: {smelly.sum()} rows are labelled smelly and {(~smelly).sum()} clean; "
            f"at least {min_count} of each are needed"
        )
