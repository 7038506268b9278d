"""Side panels that leave the transport keys alone unless the keyboard is in them."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDockWidget, QWidget

from linviz.gui.faults import guarded

_OWN_KEYS = {Qt.Key.Key_Space, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home, Qt.Key.Key_End, Qt.Key.Key_Escape}


@guarded
class Dock(QDockWidget):
    def __init__(self, title: str, content: QWidget, home: QWidget) -> None:
        """Enter, Escape and any click outside a text field give the keyboard back to `home`."""
        super().__init__(title)
        self.setObjectName(title)
        self._home = home
        self.setTitleBarWidget(QWidget())
        self.setWidget(content)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocusProxy(home)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            if event.type() == QEvent.Type.ShortcutOverride and plain and (event.key() in _OWN_KEYS or event.text()):
                event.accept()
                return True
            leaves = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape, Qt.Key.Key_Space)
            if event.type() == QEvent.Type.KeyPress and leaves:
                self._home.setFocus()
                return True
        return super().event(event)
