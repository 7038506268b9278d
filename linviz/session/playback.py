"""The current step, and how it moves with time."""

from time import perf_counter

from linviz.core.base.limits import MAX_STEPS
from linviz.session.notifier import Notifier

# At normal speed a run plays in about this many seconds, but at no fewer than so many steps a second.
DURATION, SLOWEST = 6.0, 3.0
SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 10.0)


class Playback:
    """While it is `playing`, its owner calls `tick` for every frame."""

    def __init__(self) -> None:
        self.changed = Notifier[()]()
        # It has begun or ceased to play.
        self.toggled = Notifier[()]()
        self.playing = False
        self.speed = 1.0
        self.last = 0
        # Kept apart from the step shown, so that it comes back after a drag through a run that diverges early.
        self._wanted = 0.0
        self._ready = 0
        self._ticked = 0.0

    @property
    def step(self) -> int:
        return min(int(self._wanted), self._ready)

    @property
    def wanted(self) -> int:
        return int(self._wanted)

    def set_range(self, ready: int, last: int) -> None:
        """Steps up to `ready` can be shown; the run will end at `last`."""
        self._ready = ready
        self.last = last
        self.changed.emit()

    def open_at(self, step: int, play: bool = False) -> None:
        """For a scene whose results are yet to come."""
        self._wanted = step
        self._ready = 0
        self.last = MAX_STEPS
        self._set_playing(play)

    def seek(self, step: int) -> None:
        self._set_playing(False)
        self._wanted = max(step, 0)
        self.changed.emit()

    def move(self, steps: int) -> None:
        self.seek(min(self.step + steps, self.last))

    def toggle(self) -> None:
        if self.playing:
            self.seek(self.step)
            return
        self._wanted = 0 if self.step >= self.last else self.step
        self._set_playing(True)
        self.changed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def shift_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)])

    def _set_playing(self, playing: bool) -> None:
        self.playing = playing
        self._ticked = perf_counter()
        self.toggled.emit()

    def tick(self, seconds: float | None = None) -> None:
        """Move on by so many seconds; by default by the time since the last tick, but without a jump after a stall."""
        now = perf_counter()
        seconds = min(now - self._ticked, 0.1) if seconds is None else seconds
        self._ticked = now
        before = self.step
        gained = self.speed * max(self.last / DURATION, SLOWEST) * seconds
        self._wanted = max(self._wanted, min(self._wanted + gained, self._ready))
        if self.step >= self.last:
            self.seek(self.last)
        elif self.step != before:
            self.changed.emit()
