"""A discrete model as a diagram of questions and answers: large enough to read, or as a small sign on a tile."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from linviz.core.base.arrays import Array
from linviz.core.base.text import count, isolated
from linviz.core.objectives.discrete import Boxes, Branch
from linviz.panels.base.panel import Panel
from linviz.panels.drawing.geometry import NOWHERE, outline_of, strokes, xy
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Area, Lines, Shape, Text
from linviz.panels.drawing.theme import VIOLET, faded
from linviz.scene import Box

# In pixels: the widest that a leaf's column gets, and the furthest apart that two levels stand.
WIDEST, FURTHEST = 130, 74
# The least width and the least height in which a leaf can be read.
NARROWEST, LOWEST = 46, 11
SIZES = (14, 13, 12, 11, 10, 9, 8)


class _Node(NamedTuple):
    branch: Branch
    # Across, counted in leaves; and down, in levels.
    across: float
    level: int
    parts: tuple["_Node", ...]


def _placed(root: Branch) -> list[_Node]:
    """Each node after those below it."""
    nodes: list[_Node] = []

    def place(branch: Branch, level: int) -> _Node:
        parts = tuple(place(part, level + 1) for part in branch.branches)
        across = sum(part.across for part in parts) / len(parts) if parts else sum(not node.parts for node in nodes)
        nodes.append(_Node(branch, across, level, parts))
        return nodes[-1]

    place(root, 0)
    return nodes


def places_of(root: Branch) -> set[int]:
    """Those of its questions."""
    return {node.branch.place for node in _placed(root) if node.parts}


def diagram(panel: Panel, root: Branch, room: Rect, marked: Collection[int] = ()) -> Iterator[Shape]:
    """In pixels. The nodes at the `marked` places stand out."""
    nodes = _placed(root)
    leaves = sum(not node.parts for node in nodes)
    levels = max(node.level for node in nodes) + 1
    # Where the leaves would be too narrow side by side, the root is on the left and they stand one below the other.
    sideways = room.width / leaves < NARROWEST and room.height / leaves >= LOWEST
    broad, deep = (room.height, room.width) if sideways else (room.width, room.height)
    column = min(broad / leaves, WIDEST)
    pitch = deep / levels if sideways else min(deep / levels, FURTHEST)

    def offsets(node: _Node) -> tuple[float, float]:
        return column * (node.across - (leaves - 1) / 2), pitch * (node.level - (levels - 1) / 2)

    def centre(node: _Node) -> tuple[float, float]:
        across, down = offsets(node)[:: -1 if sideways else 1]
        return room.centre[0] + across, room.centre[1] + down

    def breadth(node: _Node) -> float:
        """What its neighbours on its level, and the edge, leave it."""
        gaps = [
            abs(other.across - node.across) * column
            for other in nodes
            if other.level == node.level and other is not node
        ]
        return min([*gaps, broad - 2 * abs(offsets(node)[0]), 2 * WIDEST])

    edges = np.array([[centre(node), centre(part)] for node in nodes for part in node.parts]).reshape(-1, 2, 2)
    yield Lines(strokes(edges[:, 0], edges[:, 1]), panel.theme.muted, 1.3, role="edges")
    for word, (start, end) in zip(("yes", "no"), edges[-2:] if pitch >= 46 else (), strict=False):
        x, y = (start + end) / 2
        before = sideways or word == "yes"
        place = Rect(x - 36 if before else x + 6, y - (7 if sideways else 12), 30, 14)
        yield Text(place, word, panel.theme.muted, 11, "right" if before else "left")
    for node in nodes:
        size = (pitch - 6, breadth(node) - 1) if sideways else (breadth(node) - 3, pitch - 4)
        yield from _node_shapes(panel, node.branch, centre(node), *size, node.branch.place in marked)


def _node_shapes(
    panel: Panel, branch: Branch, centre: tuple[float, float], width: float, height: float, marked: bool
) -> Iterator[Shape]:
    theme = panel.theme
    lines, size = _wording(panel, branch, width - 6, height)
    width = min(width, max(panel.measure.width(line, size) for line in lines) + 14)
    height = min(height, (size + 3) * len(lines) + 6)
    box = Rect(centre[0] - width / 2, centre[1] - height / 2, width, height)
    colour = theme.muted
    if not branch.branches:
        colour = theme.classes[branch.score >= 0] if panel.scene.classifies else theme.points
    yield Area(outline_of(box), theme.paper)
    yield Area(outline_of(box), theme.panel if branch.branches else faded(colour, 0.25), colour, role="node")
    if marked:
        yield Lines(outline_of(box.grown(1.5)), VIOLET, 2.4, role="changed")
    for at, line in enumerate(lines):
        place = Rect(box.left + 2, centre[1] + (size + 3) * (at - len(lines) / 2), width - 4, size + 3)
        ink = theme.muted if at and not branch.branches else theme.ink
        yield Text(place, line, ink, size, "centre", role="question" if branch.branches else "answer")


def _wording(panel: Panel, branch: Branch, width: float, height: float) -> tuple[list[str], int]:
    """Its lines, and the largest type in which they fit."""
    text = isolated(branch.text)
    if branch.branches:
        choices = [[f"{isolated(branch.column)} {text}"], [isolated(branch.column), text]]
    else:
        choices = [[text, count(branch.rows, "row")], [text, f"{branch.rows:,}"], [text]]
    for size in SIZES:
        for lines in choices:
            # A long name is cut short before the type gets too small for the numbers.
            needed = lines[1:] if size <= 11 and branch.branches and len(lines) > 1 else lines
            if (size + 2) * len(lines) <= height and all(panel.measure.width(each, size) <= width for each in needed):
                return lines, size
    return choices[-1] if 2 * (SIZES[-1] + 2) <= height else choices[0][:1], SIZES[-1]


def skeleton(root: Branch, room: Rect) -> Array:
    """The diagram's edges alone, in pixels."""
    nodes = _placed(root)
    edges = np.array([[(node.across, node.level), (part.across, part.level)] for node in nodes for part in node.parts])
    if not len(edges):
        return NOWHERE
    pixels = edges / edges.max(axis=(0, 1)) * (room.width, room.height) + (room.left, room.top)
    return strokes(pixels[:, 0], pixels[:, 1])


def borders(cells: Boxes, box: Box) -> Array:
    """Between the cells of one or two features, as far as they lie in `box`."""
    corner = (box.left, box.bottom)
    opposite = (box.right, box.top)
    features = cells.lows.shape[1]
    lows = np.pad(cells.lows, ((0, 0), (0, 2 - features)), constant_values=-np.inf)
    highs = np.pad(cells.highs, ((0, 0), (0, 2 - features)), constant_values=np.inf)
    low = np.clip(lows, corner, opposite)
    high = np.clip(highs, corner, opposite)
    left, bottom = (low > corner).T & (low < high).all(axis=1)
    upright = strokes(low[left], xy(low[left, 0], high[left, 1]))
    return np.vstack([upright, strokes(low[bottom], xy(high[bottom, 0], low[bottom, 1]))])
