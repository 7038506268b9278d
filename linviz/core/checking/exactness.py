"""How exact a path's numbers are, and so how far they may be from the right ones."""

from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array

# The share of a parameter's size by which arithmetic in float64 and in float32 may leave a whole path off.
DOUBLE, SINGLE = 1e-9, 1e-4
# Rounded numbers are taken to have at least so many decimals and digits, and at most so many of either.
FEWEST_DECIMALS, FEWEST_DIGITS, MOST = 2, 3, 10


class Exactness(NamedTuple):
    share: float
    # One unit of each number's last digit, if they have been rounded.
    units: Array | None
    # As in "to 4 decimals"; empty for float64.
    words: str

    @classmethod
    def of(cls, rows: Array) -> "Exactness":
        sizes = 10 ** np.floor(np.log10(np.where(rows == 0, 1e-300, np.abs(rows))))
        decimals = _places(rows, FEWEST_DECIMALS)
        digits = _places(rows / sizes, FEWEST_DIGITS - 1)
        roundings = [
            *([] if decimals is None else [(np.full(rows.shape, 10.0**-decimals), f"{decimals} decimals")]),
            *([] if digits is None else [(sizes * 10.0**-digits, f"{digits + 1} digits")]),
        ]
        if roundings:
            # Where it could be either, each number gets the coarser. It may have been float32 before it was printed.
            units = np.max([each for each, _ in roundings], axis=0)
            _, words = max(roundings, key=lambda rounding: (rounding[0] == units).sum())
            return cls(SINGLE, units, f"to the {words} that it has")
        if (rows.astype(np.float32) == rows).all():
            return cls(SINGLE, None, "as far as float32 allows")
        return cls(DOUBLE, None, "")

    def allowance(self, rows: Array) -> Array:
        """For each number. Rounding errors are a share of the largest that its parameter, or any, has been so far."""
        reached = np.maximum.accumulate(np.abs(rows), axis=0)
        sizes = np.maximum(reached, 0.01 * reached.max(axis=1, keepdims=True))
        return np.asarray(self.share * sizes + (1e-300 if self.units is None else 1.5 * self.units))


def _places(values: Array, fewest: int) -> int | None:
    """The fewest decimals that hold them all."""
    for places in range(fewest, MOST + 1):
        scaled = values * 10.0**places
        # A huge number has no digits left for its decimals, so it shows nothing.
        scaled = scaled[(np.abs(scaled) < 1e12) & (scaled != 0)]
        if len(scaled) and (np.abs(scaled - np.rint(scaled)) <= 4e-15 * np.abs(scaled)).all():
            return places
    return None
