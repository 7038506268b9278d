"""Where a session's long computations run."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import perf_counter
from typing import Any, Protocol, TypeVar

from linviz.core.base.jobs import Job, Work

T = TypeVar("T")

# Seconds that one task may run before the next gets its turn.
TURN = 0.002
# Seconds between two previews of the same work. Each costs a full repaint.
PREVIEW_PERIOD = 0.15


class Runner(Protocol):
    """It has one task per slot, and a new task replaces its slot's old one. The window's runs them on a thread."""

    def submit(
        self,
        slot: str,
        work: Work[T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
        preview: Callable[[T], None] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> None: ...

    def cancel(self, slot: str) -> None:
        """Nothing more is heard of the slot's task."""


@dataclass(eq=False)
class Task:
    job: Job[Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    preview: Callable[[Any], None] | None
    progress: Callable[[float], None] | None
    over: bool = False
    # When its news was last passed on.
    reported_at: float = 0.0

    def take_turn(self) -> Callable[[], None] | None:
        """Work for a moment. The result is the call that tells the news, if there is any and it is time for it."""
        news = self._work()
        if news is None or not (self.over or perf_counter() > self.reported_at + PREVIEW_PERIOD):
            return None
        self.reported_at = perf_counter()
        return news

    def _work(self) -> Callable[[], None] | None:
        job = self.job
        try:
            job.advance(TURN)
        except Exception as error:
            self.over = True
            return partial(self.failed, error)
        self.over = job.done
        if job.done:
            return partial(self.done, job.latest)
        if self.preview and job.latest is not None:
            return partial(self.preview, job.latest)
        return partial(self.progress, job.fraction) if self.progress else None


class ManualRunner:
    """Runs its tasks on the caller's thread, and only when told to."""

    def __init__(self) -> None:
        self._tasks: dict[str, Task] = {}

    def submit(
        self,
        slot: str,
        work: Work[T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
        preview: Callable[[T], None] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        self.cancel(slot)
        self._tasks[slot] = Task(Job(work), done, failed, preview, progress)

    def cancel(self, slot: str) -> None:
        if slot in self._tasks:
            self._tasks.pop(slot).job.close()

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def take_turn(self) -> None:
        """For the task that has waited longest."""
        slot = next(iter(self._tasks))
        task = self._tasks.pop(slot)
        news = task.take_turn()
        if not task.over:
            self._tasks[slot] = task
        if news is not None:
            news()

    def finish(self) -> None:
        """Run until no task is left."""
        while self.busy:
            self.take_turn()
