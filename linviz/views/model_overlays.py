"""What can be laid over the heatmap."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from linviz.core.arrays import Array
from linviz.core.linear import LinearObjective
from linviz.core.losses.base import logit
from linviz.core.relief import Relief, contour_lines, filled_outlines
from linviz.core.rows import sample
from linviz.core.surface import compute_surface
from linviz.core.surface.oblique import penalties_on
from linviz.core.work import finish
from linviz.views.geometry import NOWHERE, level_line, xy
from linviz.views.panel import Moment, Plot
from linviz.views.shapes import Area, Arrows, Lines, Marker, Marks, Shape
from linviz.views.theme import INK, PAPER, VIOLET, faded

GRADIENT = Arrows(NOWHERE, NOWHERE, INK, 2.2, PAPER, role="−∇J")
PARTS = {
    name: Arrows(NOWHERE, NOWHERE, colour, 2.2, PAPER, role=name)
    for name, colour in (("data", "#0b57c2"), ("penalty", VIOLET), ("momentum", "#00875f"))
}
PENALTY = Lines(NOWHERE, VIOLET, 2.4, halo=PAPER, role="equal penalty")
PENALTY_PATH = Lines(NOWHERE, INK, 2.0, dashed=True, halo=PAPER, role="as λ grows")
BATCH = Lines(NOWHERE, "#c2185b", 1.2, role="batch's loss")
SECOND = Lines(NOWHERE, "#c2185b", 1.3)


def key(plot: Plot) -> Iterator[Shape]:
    view, results = plot.scene.view, plot.results
    if view.second_loss is not None:
        yield replace(SECOND, role=view.second_loss.title)
    if results.extras.unpenalized is not None:
        yield PENALTY
    styles = {"gradient": GRADIENT, "penalty-path": PENALTY_PATH, "batch-contours": BATCH}
    yield from (style for name, style in styles.items() if name in view.overlays)
    if "parts" in view.overlays and (working := results.trace.working(min(1, results.trace.steps - 1))):
        parts = working.parts or {}
        size = max((float(np.abs(part).max()) for part in parts.values()), default=0)
        yield from (PARTS[name] for name, part in parts.items() if np.abs(part).max() > 1e-9 * size)


def still(plot: Plot) -> Iterator[Shape]:
    results, extras, overlays = plot.results, plot.results.extras, plot.scene.view.overlays
    if extras.second_loss is not None:
        yield from _second_loss(extras.second_loss)
    if extras.unpenalized is not None:
        yield from _penalty(plot, extras.unpenalized)
    if "field" in overlays and results.relief is not None:
        yield _field(plot, results.relief)
    if "penalty-path" in overlays and extras.sweep is not None:
        yield replace(PENALTY_PATH, points=results.plane.slice.points(extras.sweep.thetas))
    if extras.earlier is not None:
        yield Marks(
            results.plane.slice.points(extras.earlier), Marker("star", 11, PAPER, INK, 0.8), role="earlier fits"
        )


def moving(plot: Plot, moment: Moment) -> Iterator[Shape]:
    results, overlays, plane = plot.results, plot.scene.view.overlays, plot.results.plane.slice
    theta = results.theta(moment.step)
    if "batch-contours" in overlays:
        yield from _batch_contours(plot, moment.step)
    if results.extras.chord is not None:
        yield from chord(results.extras.chord.ends)
    if moment.pointer.row is not None and results.canvas is not None:
        yield _row_line(plot, *moment.pointer.row)
    if "parts" in overlays:
        yield from _parts(plot, moment.step)
    if "gradient" in overlays:
        tail, downhill = plane.points(theta), plane.moves(-plot.problem.objective.gradient(theta))
        tip = tail + 60 * downhill / np.hypot(*(downhill * plot.frame.scale))
        yield replace(GRADIENT, starts=tail[None], ends=tip[None])


def chord(ends: Array) -> Iterator[Shape]:
    yield Lines(ends, VIOLET, 2.0, halo=PAPER, role="chord")
    yield Marks(ends, Marker("square", 9, VIOLET, PAPER, 1.5), role="chord")


def _second_loss(relief: Relief) -> Iterator[Shape]:
    surface = relief.surface
    if relief.crisp:
        lowest = filled_outlines(surface.x, surface.y, (surface.values > surface.values.min()).astype(float), 0.5)
        yield Area(lowest, faded(SECOND.colour, 0.3), role="lowest region")
    yield replace(SECOND, points=relief.contours, role="second loss")


def _penalty(plot: Plot, unpenalized: Relief) -> Iterator[Shape]:
    """The contour of the loss alone that touches, at the optimum, the curve on which the penalty is the same."""
    objective, optimum, plane = plot.problem.objective, plot.results.optimum, plot.results.plane.slice
    yield Lines(unpenalized.contours, faded(INK, 0.5), 0, role="unpenalized contours")
    if optimum is None or not isinstance(objective, LinearObjective):
        return
    theta, surface = plane.theta(plane.points(optimum.theta)), unpenalized.surface
    penalty = float(objective.penalties(theta))
    touching = contour_lines(surface.x, surface.y, surface.values, [objective.value(theta) - penalty])
    yield Lines(touching, INK, 1.6, role="touching contour")
    if plane.axes is None:
        penalties = penalties_on(objective, plane, surface.x, surface.y)
        inside = filled_outlines(surface.x, surface.y, penalties, penalty)
        outline = contour_lines(surface.x, surface.y, penalties, [penalty])
    else:
        inside = outline = _exact_outline(plot, theta[plane.axes], objective.l1[plane.axes], objective.l2[plane.axes])
    yield Area(inside, faded(VIOLET, 0.13), role="lower penalty")
    yield replace(PENALTY, points=outline)


def _exact_outline(plot: Plot, point: Array, l1: Array, l2: Array) -> Array:
    """The circle or diamond through `point`, with sharp corners, from how far it reaches along each ray."""
    angles = np.linspace(0, 2 * np.pi, 361)
    rays = xy(np.cos(angles), np.sin(angles)) / plot.frame.scale
    height, linear, square = np.abs(point) @ l1 + point**2 @ l2 / 2, np.abs(rays) @ l1, rays**2 @ l2
    reach = 2 * height / (linear + np.sqrt(linear**2 + 2 * square * height))
    return np.asarray(rays * np.minimum(reach, 1e7)[:, None])


def _field(plot: Plot, relief: Relief) -> Shape:
    surface, scale = relief.surface, plot.frame.scale
    picks = np.ix_(*(np.linspace(0, len(axis) - 1, 29).astype(int)[1::2] for axis in (surface.y, surface.x)))
    slopes: Any = np.gradient(surface.values, surface.y[1] - surface.y[0], surface.x[1] - surface.x[0])
    by_y, by_x = (slope[picks].ravel() for slope in slopes)
    points = np.stack(np.meshgrid(surface.x[picks[1].ravel()], surface.y[picks[0].ravel()]), axis=-1).reshape(-1, 2)
    downhill, steepness = -xy(by_x, by_y), np.hypot(by_x, by_y)
    # Lengths follow the square root of the steepness, so that gentle slopes still show their direction.
    longest = 0.06 * min(plot.frame.rect.width(), plot.frame.rect.height())
    length = longest * np.sqrt(steepness / np.nan_to_num(steepness).max())
    arrows = downhill * (length / np.hypot(*(downhill * scale).T))[:, None]
    return Arrows(points - arrows / 2, points + arrows / 2, INK, 1.0, faded(PAPER, 0.55), role="field")


def _parts(plot: Plot, step: int) -> Iterator[Shape]:
    working, plane = plot.results.trace.working(step), plot.results.plane.slice
    tail = plane.points(plot.results.theta(step))
    for name, part in (working.parts or {}).items() if working else ():
        whole = np.zeros(len(plot.problem.names))
        whole[plot.problem.free] = part
        tip = tail + plane.moves(whole)
        if np.hypot(*((tip - tail) * plot.frame.scale)) > 1e-3:
            yield replace(PARTS[name], starts=tail[None], ends=tip[None])
        tail = tip


def _batch_contours(plot: Plot, step: int) -> Iterator[Shape]:
    results, objective = plot.results, plot.problem.objective
    rows = results.next_batch(step)
    if rows is None or results.relief is None or not isinstance(objective, LinearObjective):
        return
    batch = objective.on_batch(rows if objective.quadratic else rows[sample(len(rows), 200)])
    surface = finish(compute_surface(batch, results.plane.slice, *results.plane.grid(49)))
    levels = [*results.relief.shading.value(np.linspace(0.1, 0.9, 5)), batch.value(results.theta(step))]
    yield replace(BATCH, points=contour_lines(surface.x, surface.y, surface.values, levels))


def _row_line(plot: Plot, part: int, position: int) -> Shape:
    """The models that fit one row exactly, or for which it changes class."""
    results, scene, box = plot.results, plot.scene, plot.frame.box
    assert results.canvas is not None
    rows = results.canvas.parts[part].rows
    terms, target = rows.matrix[position], rows.targets[position]
    level = scene.cut if scene.classifies else logit(target) if scene.loss.squashed else target
    plane = results.plane.slice
    line = level_line(terms @ plane.basis, level - terms @ plane.origin, np.array(box[::2]), np.array(box[1::2]))
    return Lines(line, VIOLET, 2.4, halo=PAPER, role="row")
