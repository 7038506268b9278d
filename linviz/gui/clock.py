"""The timer that moves playback. It runs only while something plays, so an idle window does not wake."""

from PySide6.QtCore import QObject, Qt, QTimer

from linviz.session.playback import Playback

# Milliseconds from one frame to the next.
FRAME = 16


class Clock(QTimer):
    def __init__(self, parent: QObject, playback: Playback) -> None:
        super().__init__(parent, timerType=Qt.TimerType.PreciseTimer, interval=FRAME)
        self.timeout.connect(lambda: playback.tick())
        playback.toggled.connect(lambda: self.start() if playback.playing else self.stop())
