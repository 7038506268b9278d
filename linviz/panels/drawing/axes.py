"""Axes, their ticks, and the mapping from data to pixels."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from linviz.core.base.arrays import Array, Mask
from linviz.core.base.text import number, scientific
from linviz.panels.drawing.rect import Rect
from linviz.scene import Box

Tick = tuple[float, str]

# Ticks are written out while all are below this.
PLAIN, PLAIN_ON_LOG_AXES = 1e7, 1e5


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    log: bool = False
    whole: bool = False
    # Named positions in place of numbers.
    named: tuple[Tick, ...] | None = None
    # Whether the names below a horizontal axis are turned to stand upright, which lets them stand close.
    upright: bool = False

    @staticmethod
    def around(values: Array, label: str = "", log: bool = False) -> "Axis":
        """One that holds the finite values. It is logarithmic only if none is negative; zeros then lie at its foot."""
        finite = values[np.abs(values) < 1e300]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 1.0)
        if log and low >= 0 and high > 1e-280:
            low = max(float(finite[finite > 0].min(initial=high)) / (1 if low else 3), high * 1e-16)
            margin = max((high / low) ** 0.07, 1.001) if high > low else 1.5
            return Axis(low / margin, high * margin, label, log=True)
        margin = max(0.07 * (high - low), 1e-6 * abs(high)) if high - low > 1e-280 else abs(high) / 2 + 1
        return Axis(low - margin, high + margin, label)

    def joined(self, other: "Axis") -> "Axis":
        """Wide enough for both, if they measure the same."""
        if (self.label, self.log, self.named) != (other.label, other.log, other.named):
            return self
        return replace(self, low=min(self.low, other.low), high=max(self.high, other.high))

    def share(self, values: Array) -> Array:
        """0 at `low`, 1 at `high`."""
        if self.log:
            return np.asarray((np.log(np.maximum(values, 1e-320)) - math.log(self.low)) / self._log_span)
        return (values - self.low) / (self.high - self.low)

    def value(self, share: float) -> float:
        return self.low * math.exp(share * self._log_span) if self.log else self.low + share * (self.high - self.low)

    @property
    def _log_span(self) -> float:
        return math.log(self.high) - math.log(self.low)

    def ticks(self, most: float) -> list[Tick]:
        return list(_remembered_ticks(self, most))

    def find_ticks(self, most: float) -> list[Tick]:
        if self.named is not None:
            return list(self.named)
        most = max(most, 2.0)
        if self.log and self._log_span > math.log(6):
            return labelled(_log_ticks(self.low, self.high, most), 1, PLAIN_ON_LOG_AXES)
        step = max(_round_up((self.high - self.low) / most), 1.0 if self.whole else 0.0)
        if math.floor(self.high / step) <= math.ceil(self.low / step) and not self.whole and most < 10:
            # An axis with one tick cannot be read.
            return self.ticks(1.5 * most)
        values = [step * index for index in range(math.ceil(self.low / step), math.floor(self.high / step) + 1)]
        digits = math.floor(math.log10(max(abs(self.low), abs(self.high), step))) - math.floor(math.log10(step)) + 1
        return labelled(values, min(digits, 15), max(PLAIN, 10.0 ** (digits + 3)))


# A layout asks for them several times, and most axes outlast an edit.
_remembered_ticks = lru_cache(maxsize=256)(Axis.find_ticks)


def labelled(values: list[float], digits: int, plain_below: float) -> list[Tick]:
    """Ticks in one notation: all written out, or all with powers of ten."""
    sizes = [abs(value) for value in values if value]
    if sizes and (max(sizes) >= plain_below or min(sizes) < 0.99e-4):
        return [(value, scientific(value, digits)) for value in values]
    return [(value, number(value, digits, whole=20)) for value in values]


def _round_up(value: float) -> float:
    unit = 10.0 ** math.floor(math.log10(value))
    return next(factor * unit for factor in (1, 2, 5, 10, 20) if factor * unit >= value)


def _log_ticks(low: float, high: float, most: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), min(math.ceil(math.log10(high)), 307) + 1)
    for factors in ((1, 2, 5), (1, 3), (1,)):
        values = [value for power in powers for factor in factors if low <= (value := factor * 10.0**power) <= high]
        if len(values) <= most + 1:
            return values
    stride = math.ceil(len(values) / most)
    return [value for value in values if round(math.log10(value)) % stride == 0]


@dataclass(frozen=True)
class Axes:
    rect: Rect
    x: Axis
    y: Axis

    @property
    def box(self) -> Box:
        return Box(self.x.low, self.x.high, self.y.low, self.y.high)

    @property
    def scale(self) -> Array:
        """Pixels per unit along each linear axis."""
        return np.array([self.rect.width / (self.x.high - self.x.low), self.rect.height / (self.y.high - self.y.low)])

    def pixels(self, points: Array) -> Array:
        """(n, 2) in data units to pixels."""
        rect = self.rect
        if not (self.x.log or self.y.log):
            origin, scale, corner = self._mapping
            return np.asarray((points - origin) * scale + corner)
        pixels = np.empty((len(points), 2))
        pixels[:, 0] = rect.left + rect.width * self.x.share(points[:, 0])
        pixels[:, 1] = rect.bottom - rect.height * self.y.share(points[:, 1])
        return pixels

    @cached_property
    def _mapping(self) -> Array:
        return np.array([(self.x.low, self.y.low), self.scale * (1, -1), (self.rect.left, self.rect.bottom)])

    def point(self, x: float, y: float) -> Array:
        """A pixel in data units."""
        rect = self.rect
        across, up = (x - rect.left) / rect.width, (rect.bottom - y) / rect.height
        return np.array([self.x.value(across), self.y.value(up)])

    def holds(self, points: Array) -> Mask:
        x, y = points.T
        return np.asarray((self.x.low <= x) & (x <= self.x.high) & (self.y.low <= y) & (y <= self.y.high))

    def nearest(self, points: Array, point: Array, within: float) -> int | None:
        """Which of `points` is closest on screen to `point`, if any is within so many pixels."""
        with np.errstate(all="ignore"):
            distances = np.nan_to_num(np.hypot(*(self.pixels(points) - self.pixels(point[None])).T), nan=np.inf)
        return int(distances.argmin()) if len(distances) and distances.min() <= within else None


class PixelAxes(Axes):
    """Axes whose units are pixels."""

    @classmethod
    def over(cls, rect: Rect) -> "PixelAxes":
        return cls(rect, Axis(rect.left, rect.right), Axis(rect.bottom, rect.top))

    def pixels(self, points: Array) -> Array:
        return points
