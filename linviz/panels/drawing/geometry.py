"""Arrays of points and lines. A polyline is (points, 2), with a row of NaN wherever the pen lifts."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from linviz.core.base.arrays import Array, Mask
from linviz.panels.drawing.rect import Rect

T = TypeVar("T")

NOWHERE: Array = np.empty((0, 2))
# Pixels by which a line is wider than one that lies on it, and than all that do.
SHOWING, WIDEST = 3.6, 7.0


def xy(x: ArrayLike, y: ArrayLike) -> Array:
    points = np.empty((np.broadcast(x, y).size, 2))
    points[:, 0] = x
    points[:, 1] = y
    return points


def strokes(*corners: Array) -> Array:
    """n separate lines, through the nth point of each argument in turn."""
    lines = np.full((np.broadcast(*corners).size // 2, len(corners) + 1, 2), np.nan)
    for at, corner in enumerate(corners):
        lines[:, at] = corner
    return lines.reshape(-1, 2)


def rectangles(first: Array, opposite: Array) -> Array:
    """Outlines, from two opposite corners of each."""
    return strokes(first, xy(first[:, 0], opposite[:, 1]), opposite, xy(opposite[:, 0], first[:, 1]))


def outline_of(rect: Rect) -> Array:
    """Closed, and with the pen lifted after it."""
    across = (rect.left, rect.right, rect.right, rect.left, rect.left, np.nan)
    return np.array([across, (rect.top, rect.top, rect.bottom, rect.bottom, rect.top, np.nan)]).T


def pieces(line: Array) -> list[Array]:
    """The unbroken lines in a polyline."""
    gaps = (~np.isfinite(line[:, 0] + line[:, 1])).nonzero()[0].tolist()
    spans = zip([0, *(gap + 1 for gap in gaps)], [*gaps, len(line)], strict=True)
    return [line[first:end] for first, end in spans if end - first > 1]


def clipped(pixels: Array, rect: Rect) -> Array:
    """The polyline cut to `rect`. The painter can hang on a coordinate far outside, though it is finite."""
    low, high = np.array([rect.left, rect.top]), np.array([rect.right, rect.bottom])
    if not ((pixels < low) | (pixels > high)).any():
        return pixels
    # Measured from the nearer end, or rounding at the far end would move the part that shows.
    a = pixels[:-1]
    b = pixels[1:]
    flipped = (np.abs(a).sum(axis=1) > np.abs(b).sum(axis=1))[:, None]
    near = np.where(flipped, b, a)
    along = np.where(flipped, a - b, b - a)
    along[along == 0] = 1e-30
    edges = np.stack([(low - near) / along, (high - near) / along])
    enter = np.maximum(edges.min(axis=0).max(axis=1), 0)
    leave = np.minimum(edges.max(axis=0).min(axis=1), 1)
    shown = enter <= leave
    ends = near + enter[:, None] * along, near + leave[:, None] * along
    first = np.where(flipped, ends[1], ends[0])[shown]
    second = np.where(flipped, ends[0], ends[1])[shown]
    if not len(first):
        return NOWHERE
    # Segments that still meet stay one line.
    apart = np.append(np.abs(first[1:] - second[:-1]).sum(axis=1) > 1e-6, True)
    kept = np.column_stack([np.ones_like(apart), apart, apart]).ravel()
    return np.asarray(np.clip(strokes(first, second)[kept], low, high))


def best_parts(corners: Array, scores: Array) -> tuple[list[Array], Array]:
    """Of a rectangle: the part in which each of some planes is the highest, and the borders between those.

    `scores` has each plane's heights at the corners. A tie goes to the earlier plane.
    """
    # Each corner is followed by the heights there.
    whole = np.column_stack([corners, scores.T])
    parts = []
    for own in range(len(scores)):
        part = whole
        for rival in (each for each in range(len(scores)) if each != own):
            lead = part[:, 2 + own] - part[:, 2 + rival]
            part = _part_above(part, lead) if rival > own or lead.any() else part[:0]
        parts.append(part[:, :2])
    # The last part's edges are all some other's too.
    starts, ends = np.vstack(parts[:-1]), np.vstack([np.roll(part, 1, axis=0) for part in parts[:-1]])
    outer = ((starts == ends) & ((starts == corners.min(axis=0)) | (starts == corners.max(axis=0)))).any(axis=1)
    return parts, strokes(starts[~outer], ends[~outer])


def _part_above(outline: Array, heights: Array) -> Array:
    """Of a convex outline: where something that is linear, and has these heights at its corners, is not below zero."""
    corners = []
    for at in range(len(outline)):
        before, here = heights[at - 1], heights[at]
        if (before < 0) != (here < 0):
            corners.append(outline[at - 1] + (outline[at] - outline[at - 1]) * (before / (before - here)))
        if here >= 0:
            corners.append(outline[at])
    return np.reshape(corners, (-1, outline.shape[1]))


def thinned(pixels: Array, spacing: float) -> Array:
    """Without points that share a cell of this size with both their neighbours."""
    if len(pixels) < 3:
        return pixels
    cells = np.floor(pixels / spacing)
    moved = (cells[1:] != cells[:-1]).any(axis=1)
    lifted = np.isnan(pixels[2:, 0])
    return np.compress(np.concatenate([[True], moved[:-1] | lifted, [True]]), pixels, axis=0)


def straightened(pixels: Array) -> Array:
    """Without the points at which the line goes straight on."""
    steps = np.ascontiguousarray(pixels[1:] - pixels[:-1])
    # As complex numbers, the ratio of two steps is real and positive where the line does not turn.
    moves = steps.view(complex)[:, 0]
    turns = moves[1:] / moves[:-1]
    kept = np.ones(len(pixels), dtype=bool)
    kept[1:-1] = ~(np.abs(turns.imag) < 1e-7 * turns.real)
    return np.compress(kept, pixels, axis=0)


def distances_to(line: Array, points: Array) -> Array:
    """From each point to the nearest place on a polyline."""
    first = line[:-1]
    along = np.diff(line, axis=0)
    offsets = points[:, None] - first
    with np.errstate(all="ignore"):
        shares = np.nan_to_num(np.clip((offsets * along).sum(axis=2) / (along**2).sum(axis=1), 0, 1))
        gaps = np.hypot(*(offsets - shares[..., None] * along).T)
    return np.asarray(np.nan_to_num(gaps, nan=np.inf).min(axis=0, initial=np.inf))


def covers(upper: Array, lower: Array) -> bool:
    """Whether one line, in pixels, hides most of another's length."""
    lengths = np.hypot(*np.diff(lower, axis=0).T)
    hidden = distances_to(upper, (lower[1:] + lower[:-1]) / 2) < 2
    return bool(lengths @ hidden > 0.6 * lengths.sum() > 0)


def extra_widths(drawn: Sequence[T], in_pixels: Callable[[T], Array]) -> list[float]:
    """For lines that are drawn in this order: how much wider each must be to show beside those that cover it."""
    lines = [in_pixels(each) for each in drawn] if len(drawn) > 1 else []
    depths = [0] * len(drawn)
    for lower in reversed(range(len(lines))):
        above = [upper for upper in range(lower + 1, len(lines)) if covers(lines[upper], lines[lower])]
        depths[lower] = max((depths[upper] + 1 for upper in above), default=0)
    return [depth * min(SHOWING, WIDEST / max(depths)) if depth else 0.0 for depth in depths]


def has_room(pixels: Array, cell: float) -> Mask:
    """Whether each point shares its square of a grid with at most one other."""
    cells = np.floor(np.nan_to_num(pixels / cell).clip(-1e4, 1e4)) @ (1e5, 1)
    _, which, crowds = np.unique(cells, return_inverse=True, return_counts=True)
    return np.asarray(crowds[which] <= 2)
