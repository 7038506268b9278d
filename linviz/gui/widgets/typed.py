"""Values that have been typed but not yet entered."""

from PySide6.QtWidgets import QWidget

from linviz.gui.widgets.inputs import Entry
from linviz.gui.widgets.tables import SheetView
from linviz.session.session import Session


def enter_typed(owner: QWidget) -> None:
    """Enter whatever is being typed in `owner`, so that a command acts on what the user sees.

    Qt does so when the keyboard leaves a field, but it stays there during a shortcut, a menu or the window's closing.
    """
    for entry in owner.findChildren(Entry):
        entry.enter()
    for view in owner.findChildren(SheetView):
        view.enter()


def accepts_typed(session: Session, window: QWidget) -> bool:
    """Enter what is being typed. False if that is refused: a command would then go on without it, and hide why."""
    refusals = session.refusals
    enter_typed(window)
    return session.refusals == refusals
