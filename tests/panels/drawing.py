"""The one door from the tests of what is drawn into the source. When modules move, only this file follows.

Everything that comes out of here is plain: arrays, strings and tuples. Panels and shapes are only handed back in.
"""

import re
import tempfile
from dataclasses import fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject
from PySide6.QtGui import QImage, QPainter

import linviz
from linviz.core.base.jobs import Progress, finish
from linviz.core.data.design import Design
from linviz.core.training import recording
from linviz.engine import Engine, requests, sweep
from linviz.gui import worker as worker_module
from linviz.panels.base.handles import Pointer
from linviz.panels.base.panel import Moment
from linviz.panels.drawing.axes import Axis
from linviz.panels.drawing.palettes import colour_table
from linviz.panels.drawing.rect import Rect
from linviz.panels.drawing.shapes import Label, Mesh, Picture
from linviz.panels.drawing.theme import THEMES
from linviz.panels.feature.blank import Blank
from linviz.panels.figure import Figure
from linviz.render.application import application
from linviz.render.figure import FigurePainter, paint_paper
from linviz.render.fonts import MEASURE
from linviz.render.shapes import ShapePainter
from linviz.session import runner

# At this size an export is not enlarged, so its pixels are those of `pixels`.
SIZE = (1000, 660)


# Scenes and their panels


def viewed(scene, **changes):
    return scene.edit(view=scene.view.edit(**changes))


def held_out(scene):
    """Whether each row of the table is held out. The manual leaves the choice to chance."""
    return np.isin(np.arange(scene.table.rows), Engine().problem(scene).design.test.origin)


class NoOpenGL:
    """Stands in for the renderer, and draws no mesh."""

    def render(self, mesh, size):
        return QImage()


class Easel:
    """An engine and a figure that are kept from one scene to the next, as the window keeps them."""

    def __init__(self):
        application(display=False)
        self._engine, self._painter = Engine(), FigurePainter(NoOpenGL())

    def show(self, scene, step=0, theme="light", size=SIZE, colour_map="lagoon"):
        self._results, self._size = finish(self._engine.results(scene, step)), size
        self._figure = Figure(self._results, replace(THEMES[theme], colour_map=colour_map), size, MEASURE, solids=True)
        return self

    def panels(self):
        return {each.slot: each for each in self._figure.panels}

    def paint(self, step):
        return _painted(lambda painter: self._painter.paint(painter, self._figure, Moment(step)), self._size)

    def facts(self):
        """All that was computed, by name."""
        results = self._results
        found = {
            name: getattr(results, name)
            for name in ("optimum", "plane", "heatmap", "feature_grid", "stability", "overlay_data", "notes")
        }
        for index, trace in enumerate(results.traces):
            for name in ("thetas", "losses", "metrics", "status", "note", "remedy", "epochs", "evaluations"):
                found[f"run {index} {name}"] = getattr(trace, name)
        return _flat("", found)


def _flat(name, value):
    """Each array, number and string inside a value, with the way to it."""
    if isinstance(value, Design):
        # These are worked out when they are first asked for.
        value = replace(value, typical={column.name: value.typical[column.name] for column in value.recipe.columns})
    if is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    if not isinstance(value, dict | list | tuple):
        return {name: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {way: leaf for part, item in items for way, leaf in _flat(f"{name} {part}".strip(), item).items()}


def _painted(paint, size=SIZE):
    image = QImage(*size, QImage.Format.Format_RGBX8888)
    with QPainter(image) as painter:
        paint(painter)
    return np.frombuffer(image.constBits(), np.uint8).reshape(size[1], size[0], 4)[..., :3].copy()


def coarsen(monkeypatch):
    """Smaller grids, for tests that compute many scenes and do not look closely."""
    monkeypatch.setattr(requests, "CELLS", 33)
    monkeypatch.setattr(requests, "CRISP_CELLS", 33)
    monkeypatch.setattr(sweep, "POINTS", 21)


def pause_runs_every(seconds, monkeypatch):
    """A run stops for other work after so long, and so after more steps on a faster machine."""
    monkeypatch.setattr(recording, "TURN", seconds)


_shown = []


def panels(scene, step=0):
    """By name. `step` matters only to a slice that follows it."""
    for other, other_step, found in _shown:
        if other is scene and other_step == step:
            return found
    _shown[:] = [*_shown[-7:], (scene, step, Easel().show(scene, step).panels())]
    return _shown[-1][2]


def panel(scene, name, step=0):
    return panels(scene, step)[name]


def blank(scene):
    """The canvas of a scene without results, and its picture."""
    application(display=False)
    canvas = Blank(scene, "Not yet.", THEMES["light"], Rect(0, 0, *SIZE), MEASURE)

    def paint(painter):
        paint_paper(painter, canvas.rect, canvas.theme)
        ShapePainter(painter).paint(canvas.draw())

    return canvas, _painted(paint)


# Shapes


def everything(panel, step=0, **pointer):
    """A panel's shapes from the bottom up. The pointer may be on a `ghost` model, a `row` or a `hovered` step."""
    moment = Moment(step, Pointer(pointer.get("ghost"), pointer.get("row"), pointer.get("hovered")))
    with np.errstate(all="ignore"):
        if not hasattr(panel, "still"):
            return [shape for drawing in panel.draw_moving(moment) for shape in drawing.shapes]
        history = [shape for chunk in range(panel.chunks(step)) for shape in panel.settled(chunk)]
        return [*panel.still(), *history, *panel.moving(moment)]


def shapes(panel, role, step=0, **pointer):
    """Those with this role, apart from text."""
    return [each for each in everything(panel, step, **pointer) if each.role == role and not isinstance(each, Label)]


def labels(panel, role, step=0):
    """Each text with this role, and where it is."""
    return {each.text: each.point for each in everything(panel, step) if each.role == role and isinstance(each, Label)}


def order(panel, step=0):
    """The roles from the bottom up."""
    return [shape.role for shape in everything(panel, step)]


def corners(shape):
    return shape.points[np.isfinite(shape.points).all(axis=1)]


def pieces(shape):
    """The unbroken lines or outlines of a shape."""
    parts = np.split(shape.points, np.flatnonzero(np.isnan(shape.points[:, 0])))
    return [kept for part in parts if len(kept := part[~np.isnan(part[:, 0])])]


def points(panel, role, step=0, **pointer):
    """The points of all shapes with this role, as (n, 2)."""
    return np.vstack([np.empty((0, 2)), *(corners(shape) for shape in shapes(panel, role, step, **pointer))])


def arrows(panel, role, step=0):
    """Tails and tips."""
    (found,) = [shape for shape in shapes(panel, role, step) if hasattr(shape, "starts")]
    return found.starts, found.ends


def _paint_of(shape):
    if hasattr(shape, "marker"):
        return shape.marker.fill or shape.marker.edge
    return getattr(shape, "fill", None) or shape.colour


def colour(shape):
    """Red, green and blue."""
    return tuple(bytes.fromhex(_paint_of(shape)[-6:]))


def opacity(shape):
    return int(_paint_of(shape)[1:-6] or "ff", 16) / 255


def width(shape):
    """Of a line, or across a marker, in pixels."""
    return shape.marker.size if hasattr(shape, "marker") else shape.width


def dashed(shape):
    return shape.dashed


class Field(NamedTuple):
    points: np.ndarray
    # From 0 at one end of the colour scale to 1 at the other.
    shades: np.ndarray
    colours: np.ndarray


def field(panel, step=0):
    """The cells of the panel's field of colour."""
    (found,) = [shape for shape in everything(panel, step) if isinstance(shape, Picture)]
    (rows, columns), (left, right, bottom, top) = found.shades.shape, found.box
    grid = np.stack(np.meshgrid(np.linspace(left, right, columns), np.linspace(bottom, top, rows)), axis=-1)
    packed = colour_table(found.palette)[found.shades.ravel()]
    return Field(grid.reshape(-1, 2), found.shades.ravel() / 255, packed[:, None] >> np.array([16, 8, 0]) & 255)


def key(panel):
    """The key's samples by their words."""
    return {shape.role: shape for shape in panel.legend()}


# Axes


def box(panel):
    """Left, right, bottom and top, in the axes' units."""
    return tuple(panel.axes.box)


def pixels(panel, points):
    """For a 3D panel, the points have three coordinates."""
    points = np.atleast_2d(np.array(points, dtype=float))
    return panel.project(points) if points.shape[1] == 3 else panel.axes.pixels(points)


def plot_area(panel):
    """Left, right, bottom and top, in pixels."""
    rect = panel.axes.rect
    return rect.left, rect.right, rect.bottom, rect.top


def axis_labels(panel):
    return tuple(axis.label for axis in (panel.edges if panel.solid else (panel.axes.x, panel.axes.y)))


def ticks(panel):
    """For each axis, the positions by their labels."""
    return tuple({label: value for value, label in axis} for axis in panel.ticks)


def ticks_between(low, high, log, most):
    return [(label, value) for value, label in Axis(low, high, log=log).ticks(most)]


def subtitle(panel):
    return panel.subtitle()


def plane(panel):
    """The model at (0, 0) of model space, and as columns how it changes along each axis."""
    return panel.results.plane.slice.origin, panel.results.plane.slice.basis


def cube(panel):
    """The ranges of a 3D panel's axes."""
    return np.array([(axis.low, axis.high) for axis in panel.edges])


def mesh(panel, step=0):
    """What a 3D panel asks its renderer to draw: the vertices' pixels, and their depths."""
    (found,) = [shape for drawing in panel.draw(Moment(step)) for shape in drawing.shapes if isinstance(shape, Mesh)]
    vertices, rect = found.vertices, found.rect
    return vertices[..., :2] * (rect.width / 2, -rect.height / 2) + rect.centre, vertices[..., 2]


# The numbers


def table(panel, step=0):
    """For each row, its label and its cells beside their headings."""
    return [(row.label, list(zip(panel.headings(), row.cells, strict=True))) for row in panel.rows(step)]


def remarks(panel, step=0):
    return [text for text, _ in panel.remarks(step)]


def remark_colour(panel, beginning):
    (found,) = [colour for text, colour in panel.remarks(0) if text.startswith(beginning)]
    return tuple(bytes.fromhex(found[-6:]))


# Exported pictures


def _read(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGB"), dtype=int)


def picture(scene, step=0, **options):
    """An exported PNG, as (rows, columns, 3)."""
    with tempfile.TemporaryDirectory() as folder:
        return _read(*linviz.export(scene, Path(folder, "a.png"), SIZE, last=step, **options))


def frames(scene, count):
    """Exported frames, from the first step to the last."""
    with tempfile.TemporaryDirectory() as folder:
        return [_read(path) for path in linviz.export(scene, Path(folder, "frames"), SIZE, count)]


def colours_at(image, panel, points):
    columns, rows = np.floor(pixels(panel, points)).astype(int).T
    return image[rows, columns]


class Text(NamedTuple):
    words: str
    # The pixel at the middle of its left end.
    x: float
    y: float


def writing(scene, name=None, step=0):
    """All the text of an export, or that of one panel in it."""
    with tempfile.TemporaryDirectory() as folder:
        page = ElementTree.parse(*linviz.export(scene, Path(folder, "a.svg"), SIZE, last=step))
    found, place = [], panel(scene, name).rect if name else Rect(0, 0, *SIZE)
    for group in page.iterfind(".//{*}g[@transform]"):
        matrix = np.array(re.findall(r"[-+.\de]+", group.get("transform")), dtype=float).reshape(3, 2)
        for text in group.iterfind("{*}text"):
            x, y = (
                np.array([float(text.get("x")), float(text.get("y")) - 0.35 * float(text.get("font-size")), 1]) @ matrix
            )
            found += [Text(text.text, x, y)] if place.contains(x, y) else []
    return found


# The window


def pointer(user):
    """The model under the pointer, and what is written beside it."""
    return user.stage.pointer.ghost, user.stage.pointer.text


def edit_without_waiting(user, **changes):
    user.session.edit("Edit", lambda scene: scene.edit(**changes))


def worker_of(user):
    return user.window.worker


def is_blank(user):
    return user.stage.figure is None


@cache
def _owner():
    return QObject()


def worker(monkeypatch, preview_period):
    """A running worker that waits so many seconds between two previews."""
    application(display=False)
    monkeypatch.setattr(runner, "PREVIEW_PERIOD", preview_period)
    return worker_module.Worker(_owner())


def progress(fraction):
    """What work yields to say how far it is."""
    return Progress(fraction)
