"""The embedding paper's detector: a frozen encoder, and a bagged vote of dense heads."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Self

import numpy as np
import torch
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import RandomForestClassifier
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from model_export.data.table import Column, Mask
from model_export.detectors.labelled_dataset import LabelledDataset
from model_export.detectors.validation import OneThreshold, create_fold_predictor, cross_validate
from model_export.training.export import trace_module
from model_export.training.trainers import seed_torch
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.detectors.encoder import (
    NETWORK,
    TOKENIZER,
    Encoder,
    get_encoder_directory,
)
from smellgauge.system.atomic import write_atomically
from smellgauge.system.disk_cache import DiskCache

DEFAULT_ENCODER = "google-t5/t5-small"  # that of the shipped heads
ESTIMATORS, PROBABILITY_THRESHOLD = 7, 0.5
_HIDDEN, _STEPS, _BATCH = 32, 150, 128
_METRIC_WEIGHT = 4.0  # balances the few metrics against hundreds of embedding columns


class _MeanPoolingEncoder(nn.Module):
    def __init__(self, encoder: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, tokens: Tensor) -> Tensor:
        pooled: Tensor = self.encoder(input_ids=tokens).last_hidden_state.mean(1)
        return pooled


def prepare_encoder(name: str) -> Encoder:
    """Download the encoder `name`, or read it from a directory, and cache it as ONNX."""
    directory = get_encoder_directory(name)
    if not (directory / NETWORK).exists():
        try:
            from transformers import AutoModelForTextEncoding
        except ImportError as error:
            raise SmellgaugeError("install smellgauge with its [embedding] extra too") from error
        try:
            tokenizer = _load_tokenizer(name)
            model = AutoModelForTextEncoding.from_pretrained(
                name, trust_remote_code=False, attn_implementation="eager"
            )
        except (OSError, TypeError, ValueError) as error:
            raise SmellgaugeError(
                f"the encoder {name} cannot be loaded ({str(error).splitlines()[0]}); name another "
                f"with --encoder, such as {DEFAULT_ENCODER} or a directory"
            ) from error
        onnx = trace_module(
            _MeanPoolingEncoder(model),
            torch.ones(1, 9, dtype=torch.int64),
            "tokens",
            "pooled_states",
            1,
        )
        write_atomically(directory / TOKENIZER, tokenizer.backend_tokenizer.to_str().encode())
        write_atomically(directory / NETWORK, onnx)
    return Encoder(name)


def _load_tokenizer(name: str) -> Any:
    from transformers import AutoTokenizer

    load = partial(AutoTokenizer.from_pretrained, name, trust_remote_code=False)
    try:
        return load()
    except TypeError:  # transformers 5 rejects special tokens stored as objects, as CodeT5 has them
        return load(additional_special_tokens=[])


def embed_dataset(data: LabelledDataset, encoder: Encoder) -> Column:
    probe = encoder.compute_probe()
    with DiskCache() as cache:
        return np.array(
            [
                cache.get_or_compute((probe, code), partial(encoder.embed, code))
                for code in data.code
            ]
        )


class BaggedHeads(nn.Module):
    """Each head is dense, tanh, dense, and learns from its own bootstrap sample."""

    centre: Tensor  # not "mean", which the ONNX exporter takes for a node of its own
    scale: Tensor

    def __init__(
        self, estimators: int = ESTIMATORS, metrics: int = 0, *, smote: bool = False
    ) -> None:
        """The first `metrics` columns are metrics, and the rest the embedding."""
        super().__init__()
        self._estimators, self._metrics, self._smote = estimators, metrics, smote

    def fit(self, values: Column, smelly: Mask) -> Self:
        seed_torch(0)
        if self._smote:
            values, smelly = SMOTE(random_state=0).fit_resample(values, smelly)
        rows, labels = torch.from_numpy(values).float(), torch.from_numpy(smelly).float()
        weights = torch.where(torch.arange(rows.shape[1]) < self._metrics, _METRIC_WEIGHT, 1.0)
        self.register_buffer("centre", rows.mean(0))
        self.register_buffer("scale", weights / rows.std(0).clamp(min=1e-3) / rows.shape[1] ** 0.5)
        self.first = nn.Parameter(0.3 * torch.randn(self._estimators, rows.shape[1], _HIDDEN))
        self.first_bias = nn.Parameter(torch.zeros(self._estimators, 1, _HIDDEN))
        self.second = nn.Parameter(0.1 * torch.randn(self._estimators, _HIDDEN, 1))
        self.second_bias = nn.Parameter(torch.zeros(self._estimators, 1, 1))
        bags = torch.randint(len(rows), (self._estimators, len(rows)))
        optimizer = torch.optim.AdamW(self.parameters(), 0.01, weight_decay=0.3)
        for _ in range(_STEPS):
            batch = bags[:, torch.randint(len(rows), (_BATCH,))]
            optimizer.zero_grad()
            torch.autograd.backward(
                binary_cross_entropy_with_logits(self._compute_logits(rows[batch]), labels[batch])
            )
            optimizer.step()
        return self

    def forward(self, values: Tensor) -> Tensor:
        smelly = torch.sigmoid(self._compute_logits(values.float()[None])).mean(0)
        return torch.stack([1 - smelly, smelly], 1)

    def predict(self, values: Column) -> Mask:
        with torch.no_grad():
            predicted: Mask = self(torch.from_numpy(values))[:, 1].numpy() > PROBABILITY_THRESHOLD
        return predicted

    def _compute_logits(self, rows: Tensor) -> Tensor:
        hidden = torch.tanh(((rows - self.centre) * self.scale) @ self.first + self.first_bias)
        return (hidden @ self.second + self.second_bias)[..., 0]


def run_embedding_study(data: LabelledDataset, vectors: Column) -> Iterator[dict[str, Any]]:
    metrics = data.get_log_features()
    combined = np.hstack([metrics, vectors])
    candidates: dict[str, tuple[Any, Column]] = {"one threshold": (OneThreshold, metrics)}
    for count in (1, ESTIMATORS, 15):
        forest = partial(RandomForestClassifier, count, random_state=0)
        candidates[f"{count} heads"] = partial(BaggedHeads, count), vectors
        candidates[f"Random Forest of {count}, on embeddings"] = forest, vectors
        candidates[f"Random Forest of {count}, on metrics"] = forest, metrics
    with_metrics = partial(BaggedHeads, ESTIMATORS, metrics.shape[1])
    candidates[f"{ESTIMATORS} heads + SMOTE"] = partial(BaggedHeads, smote=True), vectors
    candidates[f"{ESTIMATORS} heads, with metrics"] = with_metrics, combined
    candidates[f"{ESTIMATORS} heads, with metrics + SMOTE"] = (
        partial(with_metrics, smote=True),
        combined,
    )
    for name, (create_model, values) in candidates.items():
        result = cross_validate(
            data.smelly, create_fold_predictor(create_model, values, data.smelly), 1
        )
        yield {"model": name, **{key: result[key] for key in ("precision", "recall", "mcc")}}
