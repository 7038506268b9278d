"""What can go wrong inside a network, in words."""

from collections.abc import Sequence

import numpy as np

from linviz.core.base.arrays import Array, Mask
from linviz.core.models.network.layers import ActivationName


def fault_of(activation: ActivationName, matrices: Sequence[Array], signals: Sequence[Array]) -> str | None:
    """From the layers, and what they give on the training rows."""
    outputs = [signal[:-1] for signal in signals[1:-1]]
    dead: list[Mask] = [(np.abs(layer).max(axis=1) == 0) & (activation == "relu") for layer in outputs]
    sentences = []
    for layer, (matrix, is_dead) in enumerate(zip(matrices, dead, strict=False), 1):
        if len(twins := _twins(matrix, ~is_dead)) > 1:
            sentences.append(
                f"Units {', '.join(map(str, twins[:-1]))} and {twins[-1]} of layer {layer} are alike: "
                "units that start the same get the same gradient, and so do one unit's work."
            )
            break
    if any(is_dead.all() for is_dead in dead):
        layer = next(at for at, is_dead in enumerate(dead, 1) if is_dead.all())
        sentences.append(f"Every ReLU of layer {layer} is dead: it gives 0 on all rows, so no gradient passes it.")
    elif total := sum(int(is_dead.sum()) for is_dead in dead):
        units = sum(map(len, dead))
        verb = "is dead: it gives" if total == 1 else "are dead: they give"
        sentences.append(f"{total} of the {units} ReLUs {verb} 0 on all rows, where there is no slope to learn from.")
    return " ".join(sentences) or None


def _twins(matrix: Array, alive: Mask) -> list[int]:
    """The largest group of living units with the same weights, counted from 1."""
    same = np.isclose(matrix[:, None], matrix, rtol=1e-9, atol=0).all(axis=2) & alive & alive[:, None]
    return [int(unit) + 1 for unit in np.flatnonzero(same[same.sum(axis=1).argmax()])]
