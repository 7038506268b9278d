"""The status bar: hints, news and complaints."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QStatusBar, QWidget

from linviz.core.base.text import with_native_keys
from linviz.gui.style import label, setup, tooltip
from linviz.session.session import Session

RESTING = with_native_keys("Space plays · Ctrl+L opens the lessons · F1 lists the keys and gestures")
# Milliseconds for which news and complaints outrank hints.
NEWS, COMPLAINT = 5000, 12_000
# And at least so many for each character.
READING = 80


class StatusBar(QStatusBar):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(sizeGripEnabled=False)
        self._session = session
        self._hint = ""
        self.line = label(RESTING, "muted")
        self.alarm = label(kind="alarm")
        self.busy = label(kind="muted")
        for part in (self.line, self.alarm):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            part.setIndent(8)
            self.addPermanentWidget(part, 1)
        self.addPermanentWidget(self.busy)
        self.alarm.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._show_hint)
        # Stands in while the bar is hidden, as in presenter mode.
        self.toast = setup(label(wrap=True), objectName="toast")
        self.toast.setParent(window)
        self.toast.hide()
        session.told.connect(self._tell)
        session.edited.connect(self._forgive)
        session.results_changed.connect(self._show_busy)

    def hint(self, text: str) -> None:
        self._hint = text
        if not self._timer.isActive():
            self._show_hint()

    def _show_hint(self) -> None:
        self.toast.hide()
        self._show(self._hint or RESTING, bad=False)

    def _show(self, text: str, bad: bool) -> None:
        (self.alarm if bad else self.line).setText(text)
        (self.alarm if bad else self.line).setToolTip(tooltip(text))
        self.alarm.setVisible(bad)
        self.line.setVisible(not bad)

    def _tell(self, text: str, bad: bool) -> None:
        self._show(text, bad)
        self._timer.start(max(COMPLAINT if bad else NEWS, READING * len(text)))
        if self.isHidden():
            self.toast.setText(text)
            self.toast.adjustSize()
            room = self.window().size() - self.toast.size()
            self.toast.move(room.width() // 2, room.height() - 70)
            self.toast.show()
            self.toast.raise_()

    def _forgive(self) -> None:
        if not self.alarm.isHidden():
            self._timer.stop()
            self._show_hint()

    def _show_busy(self) -> None:
        results = self._session.results
        if results is None or results.complete:
            self.busy.clear()
        elif results.ready_step < results.last_step:
            self.busy.setText(f"Computing step {results.ready_step:,} of {results.last_step:,}… ")
        else:
            self.busy.setText("Sharpening… ")
