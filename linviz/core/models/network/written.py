"""Backpropagation for one row, written out with its numbers."""

from collections.abc import Sequence

from linviz.core.base.arrays import Array
from linviz.core.base.text import operand, subscript
from linviz.core.models.network.layers import Layers

# Of more hidden units, the lines would fill the page before the way back begins.
WRITTEN_UNITS = 5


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
    brief = sum(layers.sizes[1:-1]) > WRITTEN_UNITS
    forwards = []
    backwards = []
    for layer, matrix in enumerate(matrices[:-1], 1):
        for unit, weights in enumerate(matrix[:1] if brief else matrix):
            place = f"{subscript(layer)},{subscript(unit + 1)}"
            output = float(signals[layer][unit, 0])
            total = _sum(weights, signals[layer - 1])
            if len(weights) > 3:
                # A line cannot be broken inside brackets.
                written, total = total, _bare(float(weights @ signals[layer - 1][:, 0]))
                forwards.append(f"z{place} = {written} = {total}")
            forwards.append(f"a{place} = {activation.symbol}({total}) = {_bare(output)}")
            pulled = zip(deltas[layer][:, 0], matrices[layer][:, unit], strict=True)
            source = " + ".join(f"{operand(delta)} × {operand(weight)}" for delta, weight in pulled)
            if len(deltas[layer]) > 1:
                pull = float(deltas[layer][:, 0] @ matrices[layer][:, unit])
                backwards.append((layer, f"∂ℓ/∂a{place} = {source} = {_bare(pull)}"))
                source = operand(pull)
            slope = activation.written_slope.format(operand(output))
            backwards.append((layer, f"δ{place} = {source} × {slope} = {_bare(deltas[layer - 1][unit, 0])}"))
    scores = ["z"] if len(matrices[-1]) == 1 else [f"z{subscript(at + 1)}" for at in range(len(matrices[-1]))]
    stretch = f"{operand(layers.unit)} × " if layers.is_stretched else ""
    for unit, (name, weights) in enumerate(zip(scores, matrices[-1], strict=True)):
        total = _sum(weights, signals[-2])
        if layers.is_stretched:
            inner = float(weights @ signals[-2][:, 0])
            forwards.append(f"u = {total} = {_bare(inner)}")
            total = f"{operand(layers.level)} + {operand(layers.unit)} × {operand(inner)}"
        forwards.append(f"{name} = {total} = {_bare(signals[-1][unit, 0])}")
        place = f"{subscript(len(matrices))},{subscript(unit + 1)}"
        backwards.append((len(matrices), f"δ{place} = {stretch}∂ℓ/∂{name} = {_bare(deltas[-1][unit, 0])}"))
    from_the_end = [line for _, line in sorted(backwards, key=lambda numbered: -numbered[0])]
    units = " (each layer's first unit)" if brief else ""
    return [(f"Forwards{units}{which}", [*forwards, f"ℓ = {_bare(loss)}"]), (f"Backwards{units}", from_the_end)]


def _sum(weights: Array, inputs: Array) -> str:
    products = [
        f"{operand(weight)} × {operand(each)}" for weight, each in zip(weights[:-1], inputs[:-1, 0], strict=True)
    ]
    return " + ".join([*products, operand(weights[-1])])


def _bare(value: float) -> str:
    return operand(value, bare=True)
