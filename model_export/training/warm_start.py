"""Reads the weights back out of an exported network, so that training can start from them."""

from typing import NamedTuple

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from model_export.data.smells import Output
from smellgauge.core.errors import SmellgaugeError
from smellgauge.inference.thresholds.manifest import Network

_RULE_DERIVED_BUFFERS = ("mask", "lenient_bound", "signed_band_width")


class WarmStartError(SmellgaugeError):
    """The stored network has another architecture than the module to initialize."""


class Weights(NamedTuple):
    inputs: list[str]
    outputs: list[Output]
    tensors: dict[str, Tensor]


def read_weights(network: Network, content: bytes) -> Weights:
    stored = onnx.load_model_from_string(content).graph.initializer
    embedded = (tensor for tensor in stored if tensor.data_location != onnx.TensorProto.EXTERNAL)
    tensors = {tensor.name: torch.tensor(numpy_helper.to_array(tensor)) for tensor in embedded}
    return Weights(network.inputs, network.outputs, tensors)


def load_weights(weights: Weights, module: nn.Module) -> None:
    """Copy the weights of each shared output. Raise WarmStartError if they do not fit."""
    state = {
        name: tensor
        for name, tensor in module.state_dict().items()
        if name not in _RULE_DERIVED_BUFFERS
    }
    if weights.inputs != getattr(module, "inputs", None):
        raise WarmStartError(f"the stored network has other inputs: {', '.join(weights.inputs)}")
    for name, tensor in state.items():
        if name not in weights.tensors or weights.tensors[name].shape[1:] != tensor.shape[1:]:
            raise WarmStartError(f"the stored tensor `{name}` is missing or has another shape")
    outputs: list[Output] = getattr(module, "outputs", [])
    shared = [output for output in outputs if output in weights.outputs]
    rows = [outputs.index(output) for output in shared]
    stored_rows = [weights.outputs.index(output) for output in shared]
    for name, tensor in state.items():
        if name in dict(module.named_parameters()):
            tensor[rows] = weights.tensors[name][stored_rows]
        else:
            tensor.copy_(weights.tensors[name])
