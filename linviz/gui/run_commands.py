"""What the Run menu and the dock's buttons do to runs."""

from linviz.gui.session import Session
from linviz.scene import Run
from linviz.scene.edits import add_run, remove_run, with_run, with_view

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
