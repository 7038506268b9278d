"""A smooth function of few parameters at very many models that lie close together, as those of a long run do."""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from linviz.core.base.arrays import Array

MOST_PARAMETERS = 3
# Nodes along each axis; and the share of the function that their last coefficients may have.
NODES, NEGLIGIBLE = 12, 1e-13
_NODES = chebyshev.chebpts1(NODES)
_TO_COEFFICIENTS = np.linalg.inv(chebyshev.chebvander(_NODES, NODES - 1))


def interpolated(values: Callable[[Array], Array], thetas: Array) -> Array:
    """`values(thetas)` to about 12 digits, by a Chebyshev series over the box around them or around each half."""
    models, size = thetas.shape
    if size > MOST_PARAMETERS or models < 3 * NODES**size or not np.isfinite(thetas).all():
        return values(thetas)
    middle = thetas.mean(axis=0)
    axes = np.linalg.svd(thetas - middle, full_matrices=False)[2]
    places = (thetas - middle) @ axes.T
    low = places.min(axis=0)
    half = np.ptp(places, axis=0) / 2
    grid = np.stack(np.meshgrid(*[_NODES] * size, indexing="ij"), axis=-1).reshape(-1, size)
    at_nodes = values(middle + (low + half * (grid + 1)) @ axes)
    series = at_nodes.reshape([NODES] * size)
    for _ in range(size):
        series = np.tensordot(series, _TO_COEFFICIENTS, (0, 1))
    tail = max(np.abs(series.take([-2, -1], axis)).max() for axis in range(size))
    if not tail <= NEGLIGIBLE * np.abs(at_nodes).min():
        return np.concatenate([interpolated(values, part) for part in np.array_split(thetas, 2)])
    first, *others = ((places - low) / np.where(half > 0, half, 1) - 1).T
    found = chebyshev.chebval(first, series)
    for along in others:
        found = chebyshev.chebval(along, found, tensor=False)
    return np.asarray(found)
