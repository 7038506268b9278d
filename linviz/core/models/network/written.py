"""Backpropagation for one row, written out with its numbers."""

from collections.abc import Sequence

from linviz.core.base.arrays import Array
from linviz.core.base.text import operand, subscript
from linviz.core.models.network.layers import Layers


def written_passes(
    layers: Layers,
    matrices: Sequence[Array],
    signals: Sequence[Array],
    deltas: Sequence[Array],
    loss: float,
    which: str,
) -> list[tuple[str, list[str]]]:
    """Each pass's heading and lines. `which` says in the heading what row it is."""
    activation = layers.activation
    forwards = []
    backwards = []
    for layer, matrix in enumerate(matrices[:-1], 1):
        for unit, weights in enumerate(matrix):
            place = f"{subscript(layer)},{subscript(unit + 1)}"
            output = float(signals[layer][unit, 0])
            forwards.append(f"a{place} = {activation.symbol}({_sum(weights, signals[layer - 1])}) = {_bare(output)}")
            pulled = zip(deltas[layer][:, 0], matrices[layer][:, unit], strict=True)
            source = " + ".join(f"{operand(delta)} × {operand(weight)}" for delta, weight in pulled)
            source = f"({source})" if len(deltas[layer]) > 1 else source
            slope = activation.written_slope.format(operand(output))
            backwards.append((layer, f"δ{place} = {source} × {slope} = {_bare(deltas[layer - 1][unit, 0])}"))
    scores = ["z"] if len(matrices[-1]) == 1 else [f"z{subscript(at + 1)}" for at in range(len(matrices[-1]))]
    for unit, (name, weights) in enumerate(zip(scores, matrices[-1], strict=True)):
        forwards.append(f"{name} = {_sum(weights, signals[-2])} = {_bare(signals[-1][unit, 0])}")
        place = f"{subscript(len(matrices))},{subscript(unit + 1)}"
        backwards.append((len(matrices), f"δ{place} = ∂ℓ/∂{name} = {_bare(deltas[-1][unit, 0])}"))
    from_the_end = [line for _, line in sorted(backwards, key=lambda numbered: -numbered[0])]
    return [(f"Forwards{which}", [*forwards, f"ℓ = {_bare(loss)}"]), ("Backwards", from_the_end)]


def _sum(weights: Array, inputs: Array) -> str:
    products = [
        f"{operand(weight)} × {operand(each)}" for weight, each in zip(weights[:-1], inputs[:-1, 0], strict=True)
    ]
    return " + ".join([*products, operand(weights[-1])])


def _bare(value: float) -> str:
    return operand(value, bare=True)
