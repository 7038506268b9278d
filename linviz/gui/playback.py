"""The current step, and the clock that moves it."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from linviz.core.limits import MAX_STEPS

# At normal speed a run plays in about this many seconds, but at no fewer than so many steps a second.
DURATION, SLOWEST = 6.0, 3.0
SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0)


class Playback(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.speed, self.last = 1.0, 0
        # Kept apart from the step shown, so that it comes back after a drag through a run that diverges early.
        self._wanted, self._ready, self._ticked = 0.0, 0, 0.0
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer, interval=16)
        self._timer.timeout.connect(self._tick)

    @property
    def step(self) -> int:
        return min(int(self._wanted), self._ready)

    @property
    def wanted(self) -> int:
        return int(self._wanted)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_range(self, ready: int, last: int) -> None:
        """Steps up to `ready` can be shown; the run will end at `last`."""
        self._ready, self.last = ready, last
        self.changed.emit()

    def open_at(self, step: int, play: bool = False) -> None:
        """For a scene whose results are yet to come."""
        self._wanted, self._ready, self.last, self._ticked = step, 0, MAX_STEPS, perf_counter()
        self._timer.start() if play else self._timer.stop()

    def seek(self, step: int) -> None:
        self._timer.stop()
        self._wanted = max(step, 0)
        self.changed.emit()

    def move(self, steps: int) -> None:
        self.seek(min(self.step + steps, self.last))

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.step)
            return
        self._wanted, self._ticked = 0 if self.step >= self.last else self.step, perf_counter()
        self._timer.start()
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def shift_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)])

    def _tick(self) -> None:
        now, before = perf_counter(), self.step
        gained = self.speed * max(self.last / DURATION, SLOWEST) * min(now - self._ticked, 0.1)
        self._wanted, self._ticked = max(self._wanted, min(self._wanted + gained, self._ready)), now
        if self.step >= self.last:
            self.seek(self.last)
        elif self.step != before:
            self.changed.emit()
