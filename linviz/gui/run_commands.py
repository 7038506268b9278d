"""What the Run menu and the dock's buttons do to runs."""

from linviz.core.limits import MAX_STEPS
from linviz.core.remedy import Remedy
from linviz.core.wording import rounded
from linviz.gui.session import Session
from linviz.scene import Run
from linviz.scene.edits import add_run, remedied, remove_run, with_run, with_view

# What a new run tries, if the race does not have it yet.
_RIVALS = ("gd", "momentum", "adam", "random-search")


def add(session: Session) -> None:
    racing = {run.optimizer.name for run in session.scene.runs}
    name = next((name for name in _RIVALS if name not in racing), _RIVALS[0])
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


def offered_remedy(session: Session) -> Remedy | None:
    """What would mend the selected run, if it falls short."""
    return None if session.current is None else session.current.trace.remedy


def apply_remedy(session: Session) -> None:
    """The step goes to the new end, where the difference shows."""
    remedy = offered_remedy(session)
    if remedy is not None and session.edit(remedy.label, lambda scene: remedied(scene, remedy)):
        session.playback.seek(MAX_STEPS)


def nudge(session: Session, name: str, by: int) -> None:
    """Move "eta" or "lam" to the next of 1, 2, 5, 10, … up or down. Below its smallest, λ is 0."""
    ladder = [
        rounded(factor * 10.0**power) for power in range(-4 if name == "lam" else -15, 13) for factor in (1, 2, 5)
    ]
    tuned = session.current.trace.optimizer if session.current else session.scene.run.optimizer
    if (value := session.scene.lam if name == "lam" else getattr(tuned, name)) is None:
        return
    beyond = [rung for rung in ladder[::by] if (rung - value) * by > 0]
    if name == "lam":
        new = 0.1 if not value and by > 0 else beyond[0] if beyond else 0.0 if by < 0 else value
        session.revise("λ", lam=new)
    elif beyond:
        session.edit("η", lambda scene: with_run(scene, optimizer=scene.run.optimizer.edit(eta=beyond[0])))
