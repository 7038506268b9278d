"""The guesses that let a table's default run reach the optimum: its scaling, its steps and, at worst, its method."""

from collections.abc import Collection
from dataclasses import replace

from linviz.core.base.advice import NO_SCALING
from linviz.core.base.arrays import Random
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Subwork, Work, quietly
from linviz.core.data.design import make_design
from linviz.core.data.features import Scale
from linviz.core.data.rows import sample
from linviz.core.objectives.base import SKETCH
from linviz.core.optimizers import OPTIMIZERS, Optimizer
from linviz.core.optimizers.curvature.newton import Newton
from linviz.core.optimizers.gradient.gd import GradientDescent
from linviz.core.training.problem import Problem
from linviz.core.training.reference import Optimum, find_optimum
from linviz.core.training.verdict import ARRIVED, arrives
from linviz.scene.scene import Run, Scene
from linviz.scene.variants import variants

# The lengths that the run may get. The first is the usual one.
LENGTHS = (100, 200, 500, 1000, 2000, 5000)
# Steps × rows, past which a longer descent keeps the user waiting.
PATIENCE = 200_000_000
# The trials run on a sample, so they aim closer than the run must come.
AIM = ARRIVED / 2
# Words whose values would mean something else once the features are scaled.
_WORDS_WITH_UNITS = {"mine", "scale", "start", "pin", "lam"}


def arriving(scene: Scene, given: Collection[str] = ()) -> Work[Scene]:
    """`scene`, changed where its default run would stop short. `given` names the words that the user has set."""
    if scene.vary is None:
        return (yield from _arriving_alone(scene, given))
    setting = scene.vary.setting
    if setting in ("optimizer", "steps"):
        given = [*given, "steps"]
    found = []
    for variant in (scene.edit(vary=None), *variants(scene)):
        found.append((yield from _arriving_alone(variant, [*given, setting])))
    # The variants share their settings, so they get those of the one that needs most.
    needed = max(found, key=lambda each: ("optimizer" in each.guessed, each.guessed.get("steps", 0), len(each.guessed)))
    if not needed.guessed or scene.discrete:
        return scene
    changes = {"runs" if name == "optimizer" else name for name in needed.guessed}
    return scene.edit(guessed=needed.guessed, **{name: getattr(needed, name) for name in changes})


def _arriving_alone(scene: Scene, given: Collection[str]) -> Subwork[Scene]:
    if scene.discrete or scene.layered or _depends_on_units(scene, given):
        return scene
    try:
        raw = _sampled(scene, "none")
        standardized = _sampled(scene, "standard")
    except InputError:
        # Either the table has a fault, which running it will name, or the sample has missed a rare class.
        return scene
    optimum = yield from quietly(find_optimum(standardized))
    goal = replace(optimum, floor=optimum.loss) if optimum.exists else optimum
    if goal.floor is not None and (yield from _steps_needed(raw, GradientDescent(), goal, LENGTHS[:1])):
        return scene
    scene = scene.edit(scale="standard", guessed={"scale": "standard"})
    if "steps" in given or "optimizers" in given:
        return scene
    row_by_row = scene.classifies or not standardized.objective.quadratic
    lengths = [steps for steps in LENGTHS if steps == LENGTHS[0] or steps * scene.table.rows * row_by_row <= PATIENCE]
    steps = yield from _steps_needed(standardized, GradientDescent(), goal, lengths)
    if steps is not None:
        return scene.edit(steps=steps, guessed={**scene.guessed, "steps": steps}) if steps > scene.steps else scene
    newton = Newton()
    if not newton.refusal(standardized.objective) and (
        yield from _steps_needed(standardized, newton, goal, LENGTHS[:1])
    ):
        return scene.edit(runs=[Run(optimizer=newton)], guessed={**scene.guessed, "optimizer": newton.name})
    return scene


def guess_notes(scene: Scene) -> list[str]:
    """A sentence for each of these guesses that still stands."""
    notes = []
    if scene.guessed.get("scale") == scene.scale:
        notes.append(
            "The features are standardized, since descent would stop short in the data's own units. " + NO_SCALING
        )
    if scene.guessed.get("steps") == scene.steps:
        notes.append(f"The run takes {scene.steps:,} steps, since {LENGTHS[0]} would stop short.")
    if scene.guessed.get("optimizer") == scene.runs[0].optimizer.name:
        notes.append(f"The run is {scene.runs[0].optimizer.title}, since gradient descent would take too long here.")
    return notes


def _depends_on_units(scene: Scene, given: Collection[str]) -> bool:
    placed = scene.view.model_box or scene.view.chord or any(run.start is not None for run in scene.runs)
    return bool(_WORDS_WITH_UNITS & set(given) or placed or any(_has_units(run.optimizer) for run in scene.runs))


def _has_units(optimizer: Optimizer) -> bool:
    # Nothing is known about the settings of a user's own optimizer, not even about their defaults.
    if optimizer.group() not in OPTIMIZERS.groups:
        return True
    chosen = [name for name in optimizer.model_fields_set if getattr(optimizer, name) is not None]
    return any(optimizer.hint_for(name).has_units for name in chosen)


def _sampled(scene: Scene, scale: Scale) -> Problem:
    rows = sample(scene.table.rows, SKETCH)
    recipe = scene.recipe
    *columns, target = (replace(column, values=column.values[rows]) for column in (*recipe.columns, recipe.target))
    if scene.classifies and not set(recipe.target.classes) <= set(target.classes):
        raise InputError("The sample lacks a class.")
    design = make_design(replace(recipe, columns=tuple(columns), target=target, scale=scale, test=None))
    objective = scene.whole_model.objective(design, scene.loss, scene.reduction, scene.penalty, 0.0, scene.covered)
    return Problem(objective, {}, first_values=scene.first_values)


def _steps_needed(
    problem: Problem, optimizer: Optimizer, goal: Optimum, lengths: Collection[int]
) -> Subwork[int | None]:
    """The first of `lengths` after which a run from the first values has arrived."""
    objective = problem.objective
    rng = Random(0)
    start = theta = problem.theta({})
    optimizer = optimizer.tuned(objective, start)
    state = optimizer.init(objective, start, rng)
    for taken in range(1, max(lengths) + 1):
        step = optimizer.step(objective, theta, state, rng)
        theta = step.theta
        state = step.state
        if (taken in lengths or step.end) and arrives(problem, goal, start, theta, AIM):
            return taken
        if step.end:
            break
        if taken % 50 == 0:
            yield
    return None
