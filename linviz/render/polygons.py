"""numpy's points as Qt's."""

import numpy as np
import shiboken6
from PySide6.QtGui import QPolygonF

from linviz.core.base.arrays import Array


def polygon(points: Array) -> QPolygonF:
    """From (n, 2), copied straight into Qt's memory: a Python object for each point would cost a hundred times more."""
    made = QPolygonF()
    made.resize(len(points))
    memory = shiboken6.VoidPtr(made.data(), 16 * len(points), True)  # type: ignore[call-arg,arg-type,unused-ignore]
    np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points  # type: ignore[call-overload,unused-ignore]
    return made
