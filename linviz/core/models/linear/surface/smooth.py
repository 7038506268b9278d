"""Smooth losses: few rows stand in for many, and few cells for all, each under a check of the error."""

import math
from dataclasses import replace

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.jobs import Subwork
from linviz.core.data.rows import Rows
from linviz.core.models.linear.objective import LinearObjective
from linviz.core.models.linear.surface.classes import values_by_class
from linviz.core.objectives.base import every_cell
from linviz.core.surface.colour_scale import DEPTH, SHADES

# The share of a shade that the stand-in rows and the interpolation may each be off by. Half a shade is promised.
NODE_ERROR, CELL_ERROR = 0.05, 0.3
# With fewer rows, single ones make creases that a coarse grid can miss; but then every cell is cheap.
FEW_ROWS = 24
# Chebyshev nodes in a bin from −1 to 1, and the matrix from a bin's moments to their weights.
_NODES = np.cos(np.pi * np.arange(1, 8, 2) / 8)
_WEIGHTS = np.linalg.inv(np.vander(_NODES, increasing=True))


def smooth(plane: LinearObjective, x: Array, y: Array) -> Subwork[Array]:
    if min(len(x), len(y)) <= 32 or plane.rows < FEW_ROWS:
        return (yield from every_cell(plane, x, y))
    plane = yield from _on_nodes(plane, x, y)
    plane = yield from plane.bundled(x, y)
    # A convex J cannot hide a valley between coarse points; any other needs a closer first look.
    stride = 2 ** int(np.log2(min(len(x), len(y)) / (8 if plane.convex else 16)))
    fine_x = _extended(x, stride)
    fine_y = _extended(y, stride)
    logs = _log((yield from every_cell(plane, fine_x[::stride], fine_y[::stride])))
    while stride > 1:
        tolerance = CELL_ERROR * _shade(logs[: (len(y) - 1) // stride + 1, : (len(x) - 1) // stride + 1])
        logs = yield from _halved(plane, logs, fine_y[:: stride // 2], fine_x[::stride], tolerance, -1)
        stride //= 2
        logs = (yield from _halved(plane, logs.T, fine_x[::stride], fine_y[::stride], tolerance, 1)).T
    return np.exp(logs[: len(y), : len(x)])


def _extended(axis: Array, stride: int) -> Array:
    """Carried on at the same spacing, until `stride` divides its cells."""
    cells = len(axis) - 1
    return np.asarray(axis[0] + np.ptp(axis) / cells * np.arange(math.ceil(cells / stride) * stride + 1))


def _log(values: Array) -> Array:
    return np.log(np.maximum(values, 1e-300))


def _shade(logs: Array) -> float:
    """The step in log J from one shade to the next. A scale that is found later, on more cells, is no finer."""
    return float(min(np.ptp(logs), np.log(DEPTH))) / SHADES + 1e-14


def _on_nodes(plane: LinearObjective, x: Array, y: Array) -> Subwork[LinearObjective]:
    """The rows in each narrow bin of the feature give way to four weighted nodes, which sum any cubic as they do."""
    if plane.rows < 200 or (classes := values_by_class(plane.data)) is None:
        return plane
    probes = np.array([(across, up) for across in x[[0, len(x) // 3, -1]] for up in y[[0, -1]]])
    exact = _log((yield from plane.values_in_turns(probes)))
    tolerance = NODE_ERROR * _shade(exact)
    # Over a range d of scores the cubic is off by d⁴/3072 of the fourth derivative, which is at most 16 ℓ.
    width = min((192 * tolerance) ** 0.25, 1.0) / np.abs((x, y)[classes.axis]).max()
    parts = []
    for target, values in classes.values.items():
        bins, moments = _binned(values / width)
        nodes = width * (bins[:, None] + (1 + _NODES) / 2).ravel()
        parts.append(np.column_stack([nodes, np.full(len(nodes), target), (moments @ _WEIGHTS).ravel()]))
        yield
    nodes, targets, weights = np.vstack(parts).T
    if len(nodes) > plane.rows / 2:
        return plane
    matrix = np.ones((len(nodes), 2), order="F")
    matrix[:, classes.axis] = nodes
    few = replace(plane, summary=Rows(matrix, targets.copy(), weights=weights.copy()))
    return few if (np.abs(_log(few.values(probes)) - exact) <= tolerance).all() else plane


def _binned(values: Array) -> tuple[Array, Array]:
    """The whole numbers just below the values, and the first four moments of the values above each."""
    floors = np.floor(values)
    if np.ptp(floors) < len(values):
        index = (floors - floors.min()).astype(np.intp)
        bins = floors.min() + np.arange(index.max() + 1)
    else:
        bins, index = np.unique(floors, return_inverse=True)
    within = 2 * (values - floors) - 1
    moments = np.column_stack(
        [np.bincount(index, weights) for weights in (None, within, within**2, within**2 * within)]
    )
    occupied = moments[:, 0] > 0
    return bins[occupied], moments[occupied].astype(float)


def _halved(
    plane: LinearObjective, logs: Array, along: Array, across: Array, tolerance: float, order: int
) -> Subwork[Array]:
    """`logs` with a new row between every two: by a cubic where that is within `tolerance`, and else exactly.

    `order` is −1 if `along` is the second parameter, else 1.
    """
    merged = np.empty((len(along), len(across)))
    merged[::2], middle = logs, merged[1::2]
    middle[1:-1] = (9 * (logs[1:-2] + logs[2:-1]) - logs[:-3] - logs[3:]) / 16
    middle[0], middle[-1] = np.array([5, 15, -5, 1]) / 16 @ logs[[[0, 1, 2, 3], [-1, -2, -3, -4]]]
    # A crease inside a cell leaves an error of 3/8 of the fourth difference. Two creases can cancel in one
    # difference, so those on the neighbouring lines count too.
    rough = np.pad(~(np.abs(np.diff(logs, 4, axis=0)) <= tolerance / 0.375), ((2, 2), (0, 0)), mode="edge")
    doubtful = rough[:-1] | rough[1:]
    doubtful[:, 1:] |= doubtful[:, :-1].copy()
    doubtful[:, :-1] |= doubtful[:, 1:].copy()
    rows, columns = np.nonzero(doubtful)
    points = np.column_stack([along[1::2][rows], across[columns]][::order])
    middle[rows, columns] = _log((yield from plane.values_in_turns(points)))
    return merged
