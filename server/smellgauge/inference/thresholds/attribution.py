"""Finds the inputs that moved an entity's learned limit away from the usual one."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

_MAX_CAUSES = 2
_MIN_SHARE = 0.2  # of the whole shift, that an input must account for


class Attribution(NamedTuple):
    usual: float  # the limit for the reference inputs
    causes: list[str]  # input names, strongest first


def attribute_limits(
    inputs: Mapping[str, float],
    reference: Mapping[str, float],
    run_generator: Callable[[list[list[float]]], Sequence[Sequence[float]]],
) -> list[Attribution]:
    """Return one attribution per output. An input that `reference` lacks has the reference 0.

    An input's effect is the mean of two differences: from setting it alone, and from resetting it.
    """
    usual_inputs = {name: reference.get(name, 0.0) for name in inputs}
    names = [name for name in inputs if inputs[name] != usual_inputs[name]]
    rows = [
        inputs,
        usual_inputs,
        *({**usual_inputs, name: inputs[name]} for name in names),
        *({**inputs, name: usual_inputs[name]} for name in names),
    ]
    outputs = zip(*run_generator([list(row.values()) for row in rows]), strict=True)
    attributions = []
    for actual, usual, *varied in outputs:
        shares = {
            name: ((alone - usual) + (actual - reset)) / 2 / (actual - usual or 1)
            for name, alone, reset in zip(names, varied, varied[len(names) :], strict=False)
        }
        strongest = sorted(shares, key=shares.__getitem__, reverse=True)[:_MAX_CAUSES]
        causes = strongest[:1] + [name for name in strongest[1:] if shares[name] >= _MIN_SHARE]
        attributions.append(Attribution(usual, causes))
    return attributions
