"""The logarithmic scale from loss to colour."""

from dataclasses import dataclass

import numpy as np

from linviz.core.base.arrays import Array

SHADES = 256
# The largest ratio of losses that the colours span.
DEPTH = 1000.0


@dataclass(frozen=True)
class ColourScale:
    """Colour follows log(J − low + floor). The floor is `low` itself, unless that is near zero or negative."""

    low: float
    high: float
    floor: float

    @classmethod
    def of(cls, values: Array, lowest: float = np.inf, depth: float = DEPTH) -> "ColourScale":
        """A scale over the finite `values`, and down to `lowest`, that spans a ratio of at most `depth`."""
        finite = values[np.abs(values) < 1e300]
        low, high = (min(float(finite.min()), lowest), float(finite.max())) if finite.size else (0.0, 1.0)
        if high - low <= 1e-14 * abs(low):
            high = low + (abs(low) or 1.0)
        return cls(low, high, max(low, (high - low) / depth))

    @property
    def _span(self) -> float:
        return float(np.log1p((self.high - self.low) / self.floor))

    def position(self, values: Array) -> Array:
        """0 at the lowest loss and 1 at the highest."""
        return np.log1p((np.clip(values, self.low, self.high) - self.low) / self.floor) / self._span

    def value(self, position: Array) -> Array:
        return self.low + self.floor * np.expm1(position * self._span)
