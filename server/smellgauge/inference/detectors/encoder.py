"""A frozen pretrained encoder, which `model_export` exports to the user's cache."""

import re
from functools import lru_cache
from pathlib import Path

from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.runner import import_onnxruntime, open_session
from smellgauge.system.files import get_cache_directory

MAX_TOKENS = 256
NETWORK, TOKENIZER = "encoder.onnx", "tokenizer.json"
_PROBE, _PROBE_LENGTH = "int add(int a, int b) { return a + b; }", 8
_CHARACTERS_PER_TOKEN = 16  # no text past this many could be among the first tokens


def get_encoder_directory(name: str) -> Path:
    return get_cache_directory() / "encoders" / re.sub(r"[^\w-]", "_", name)


class Encoder:
    def __init__(self, name: str) -> None:
        directory = get_encoder_directory(name)
        import_onnxruntime()
        try:
            from tokenizers import Tokenizer

            self._session = open_session((directory / NETWORK).read_bytes())
            self._tokenizer = Tokenizer.from_file(str(directory / TOKENIZER))
        except Exception as error:  # neither library has an error class of its own
            raise SmellgaugeError(
                f"the encoder {name} is not set up; install smellgauge with its [train,embedding] "
                "extras, and run `python -m model_export detectors prepare`"
            ) from error
        self._tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, code: str) -> list[float]:
        """Return the mean of the last hidden states, over the first tokens."""
        text = " ".join(code.split())[: MAX_TOKENS * _CHARACTERS_PER_TOKEN]
        tokens = self._tokenizer.encode(text).ids
        vector: list[float] = self._session.run(None, {"tokens": [tokens]})[0][0].tolist()
        return vector

    def compute_probe(self) -> list[float]:
        """Embed a fixed text, which identifies the encoder regardless of its name."""
        return [round(value, 4) for value in self.embed(_PROBE)[:_PROBE_LENGTH]]


@lru_cache(maxsize=2)
def load_matching_encoder(name: str, trained_with: str, probe: tuple[float, ...]) -> Encoder:
    encoder = Encoder(name)
    if any(
        abs(actual - expected) > 0.002
        for actual, expected in zip(encoder.compute_probe(), probe, strict=True)
    ):
        raise SmellgaugeError(
            f"the detector's heads were trained with the encoder {trained_with}, and {name} is "
            "another; remove the `encoder` setting, or train heads for it"
        )
    return encoder
