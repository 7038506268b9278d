"""Taking out of a scene's results what its page hides, so that no panel can show it."""

from dataclasses import replace

from linviz.core.training.trace import Trace
from linviz.engine.results import Results
from linviz.scene import Scene


def without_secrets(results: Results) -> Results:
    """The surface and the future are left to the panels, since how much of those is known depends on the step."""
    scene = results.scene
    if scene.exercise is None:
        return results
    results = replace(results, traces=tuple(_discreet(trace, scene) for trace in results.traces))
    if scene.hides("limit"):
        results = replace(results, stability=None)
    if scene.hides("optimum"):
        results = replace(results, optimum=None, validation=None)
    if results.heatmap is not None and (scene.hides("optimum") or scene.hides("surface")):
        results = replace(results, heatmap=replace(results.heatmap, minima=results.heatmap.minima[:0]))
    return results


def _discreet(trace: Trace, scene: Scene) -> Trace:
    """A run's note tells how far it ends above the optimum, and which η would do. A remedy would solve the task."""
    assert scene.exercise is not None
    remedy = None if scene.exercise.has_task else trace.remedy
    if trace.status == "refused" or not (scene.hides("optimum") or scene.hides("limit")):
        return trace if remedy is trace.remedy else replace(trace, remedy=remedy)
    note = f"Diverged after step {trace.steps:,}." if trace.status == "diverged" else None
    return replace(trace, note=note, remedy=None)
