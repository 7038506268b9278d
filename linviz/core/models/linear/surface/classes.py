"""The commonest plane, one feature and the bias on two classes, where the rows are just two lists of numbers."""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.data.rows import Rows


@dataclass(frozen=True, eq=False)
class ValuesByClass:
    # The axis of the feature's weight; the other is the bias.
    axis: int
    # The feature's values, by target.
    values: dict[float, Array]


def values_by_class(rows: Rows) -> ValuesByClass | None:
    shifted = rows.offset is not None and rows.offset.any()
    if shifted or rows.weights is not None or (np.abs(rows.targets) != 1).any():
        return None
    for axis in (0, 1):
        if (rows.matrix[:, 1 - axis] == 1).all():
            split = {target: rows.matrix[:, axis].compress(rows.targets == target) for target in (-1.0, 1.0)}
            return ValuesByClass(axis, {target: values for target, values in split.items() if len(values)})
    return None
