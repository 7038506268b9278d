"""What the Run menu and the dock's buttons do to runs."""

import math

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_STEPS
from linviz.core.optimizers.remedy import Remedy
from linviz.scene import Run, Scene
from linviz.scene.edits import add_run, remedied, remove_run, with_run, with_view
from linviz.scene.locks import locked_change
from linviz.scene.variants import compared, compared_values, suggested_values
from linviz.session.session import Session

# What a new run tries, if the race does not have it yet.
_RIVALS = ("gd", "momentum", "adam", "random-search")
_DISCRETE_RIVALS = ("random-search", "annealing", "parallel-search", "branching")
# Where the keys take λ from 0, and from where they take it back to 0.
_FIRST_LAMBDA = 0.1
_SMALLEST_LAMBDA = 1e-4


def add(session: Session) -> None:
    racing = {run.optimizer.name for run in session.scene.runs}
    rivals = _DISCRETE_RIVALS if session.scene.discrete else _RIVALS
    name = next((name for name in rivals if name not in racing), rivals[0])
    session.edit("Add run", lambda scene: add_run(scene, Run.make({"optimizer": name})))


def duplicate(session: Session) -> None:
    session.edit("Duplicate run", lambda scene: add_run(scene, scene.run))


def remove(session: Session) -> None:
    session.edit("Remove run", remove_run)


def toggle_visible(session: Session) -> None:
    session.edit("Hide run", lambda scene: with_run(scene, visible=not scene.run.visible))


def toggle_own_start(session: Session) -> None:
    session.edit("Own start", lambda scene: with_run(scene, start=scene.start if scene.run.start is None else None))


def select(session: Session, index: int) -> None:
    if index < len(session.scene.runs):
        session.edit("Select run", lambda scene: with_view(scene, run=index))


def select_next(session: Session) -> None:
    select(session, (session.scene.view.run + 1) % len(session.scene.runs))


def continue_from_here(session: Session) -> None:
    """A new run that starts at the current step's parameters."""
    if (results := session.current) is not None:
        start = results.problem.named(results.theta(session.playback.step))
        if session.edit("Continue from here", lambda scene: add_run(scene, scene.run.edit(start=start))):
            session.playback.seek(0)


def toggle_comparison(session: Session, setting: str) -> None:
    """Start with values that suit the setting, or stop."""
    scene = session.scene
    if scene.vary is not None and scene.vary.setting == setting:
        session.edit("Stop comparing", lambda scene: scene.edit(vary=None))
        return
    automatic = getattr(session.current.trace.optimizer, setting, None) if session.current else None

    def start(scene: Scene) -> Scene:
        values = suggested_values(scene.edit(vary=None), setting, automatic)
        if len(values) < 2:
            raise InputError("This setting can take no other value here.")
        return compared(scene, setting, values)

    session.edit("Compare", start)


def offered_remedy(session: Session) -> Remedy | None:
    """What would mend the selected run, if it falls short in any variant."""
    own, *others = [each.trace.remedy for each in session.current.variants] if session.current else [None]
    # Another variant's start is in other parameters.
    remedy = own or next((each for each in others if each is not None and each.start is None), None)
    scene = session.scene
    if remedy is None or (scene.vary is None and not session.locked):
        return remedy
    try:
        mended = remedied(scene, remedy)
        # One that changes what is compared would spoil the comparison.
        spoils = compared_values(mended) != compared_values(scene)
        return None if spoils or locked_change(session.locked, scene, mended) else remedy
    except InputError:
        return None


def remedy_on_show(session: Session) -> Remedy | None:
    """Like the note that it answers, only once the run has been seen to end."""
    ended = session.results is not None and session.step >= session.results.trace.steps
    return offered_remedy(session) if ended else None


def apply_remedy(session: Session) -> None:
    """The step goes to the new end, where the difference shows."""
    remedy = offered_remedy(session)
    if remedy is not None and session.edit(remedy.label, lambda scene: remedied(scene, remedy)):
        session.playback.seek(MAX_STEPS)


def nudge(session: Session, name: str, by: int) -> None:
    """Move "eta" or "lam" to the next of 1, 2, 5, 10, … up or down."""
    if name == "lam":
        session.revise("λ", lam=_next_lambda(session.scene.lam, by))
        return
    tuned = session.current.trace.optimizer if session.current else session.scene.run.optimizer
    eta = getattr(tuned, name)
    if eta:
        new = math.copysign(_next_rung(abs(eta), by), eta)
        session.edit("η", lambda scene: with_run(scene, optimizer=scene.run.optimizer.edit(eta=new)))


def _next_lambda(lam: float, by: int) -> float:
    """Below its smallest, λ is 0."""
    if not lam:
        return _FIRST_LAMBDA if by > 0 else 0.0
    if by < 0 and lam <= _SMALLEST_LAMBDA:
        return 0.0
    return _next_rung(lam, by)


def _next_rung(value: float, by: int) -> float:
    """At either end of the floating-point numbers, `value` stays."""
    power = math.floor(math.log10(value))
    ladder = [float(f"{factor}e{near}") for near in range(power - 1, power + 2) for factor in (1, 2, 5)]
    if by > 0:
        return min((rung for rung in ladder if value < rung < math.inf), default=value)
    return max((rung for rung in ladder if 0 < rung < value), default=value)
