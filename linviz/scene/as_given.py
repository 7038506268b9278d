"""The steps and the start of a page with a task. Both follow other settings, but only ever from what the page gave.

Were they carried from edit to edit, they would depend on the way that a student took, and a grader could not tell
an honest page from an altered one.
"""

from collections.abc import Mapping
from contextlib import suppress

from linviz.core.base.errors import InputError
from linviz.core.base.settings import points_field
from linviz.scene.edits import parameters_mean_the_same, rescaled
from linviz.scene.scene import Scene


def as_given(page: Scene, work: Scene) -> Scene:
    """A student's `work` on a `page`, with the steps and the start that its task fixes."""
    locked = set() if page.exercise is None else page.exercise.locked
    if "steps" in locked and work.steps > page.steps and ("method" not in locked or _guesses(work) is not None):
        steps = max(page.steps, _guesses(work) or 0)
        work = work if steps >= work.steps else work.edit(steps=steps)
    if "start" in locked and not {"features", "data"} <= locked:
        # As where nothing would be left to optimize.
        with suppress(InputError):
            work = _with_start_of(page, work)
    return work


def _guesses(scene: Scene) -> int | None:
    """The most that a run has, if every run is guesses."""
    fields = [points_field(run.optimizer) for run in scene.runs]
    if None in fields:
        return None
    return max(len(getattr(run.optimizer, field or "")) for run, field in zip(scene.runs, fields, strict=True))


def _with_start_of(page: Scene, work: Scene) -> Scene:
    lasting = set(work.names) if parameters_mean_the_same(page, work) else set()

    def kept(given: Mapping[str, float]) -> dict[str, float]:
        return {name: value for name, value in given.items() if name in lasting}

    own_starts = (kept(run.start) for run in page.runs if run.start is not None)
    runs = [run if run.start is None else run.edit(start=next(own_starts, None)) for run in work.runs]
    given = work.edit(start=kept(page.start), pins=kept(page.pins), runs=runs)
    if not lasting or page.scale == work.scale:
        return given
    scaled = rescaled(given.edit(scale=page.scale), work.scale)
    runs = [run.edit(start=each.start) for run, each in zip(runs, scaled.runs, strict=True)]
    return work.edit(start=scaled.start, pins=scaled.pins, runs=runs)
