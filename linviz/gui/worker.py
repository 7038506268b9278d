"""The one background thread."""

import logging
import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from linviz.core.base.jobs import Job, Work
from linviz.session.runner import Task

T = TypeVar("T")

# Seconds that the window is left in peace to take a preview and to start painting it.
HEAD_START = 0.003


class Worker(QObject):
    """Runs one task per slot, taking turns. A new task replaces its slot's old one. Callbacks run on the UI thread."""

    # Emitted only when the mailbox was empty, so a fast worker cannot flood the event loop.
    _mail = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._changed = threading.Condition()
        self._tasks: dict[str, Task] = {}
        self._dropped: list[Task] = []
        self._mailbox: dict[str, Callable[[], None]] = {}
        # Slots that were cancelled while their task had its turn.
        self._silenced: set[str] = set()
        self._stopping = False
        self._mail.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._serve, name="linviz worker", daemon=True)
        self._thread.start()

    def submit(
        self,
        slot: str,
        work: Work[T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
        preview: Callable[[T], None] | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        """What the replaced task has already posted still arrives, so that a long drag is never starved of pictures."""
        with self._changed:
            self._drop(slot)
            if not self._stopping:
                self._tasks[slot] = Task(Job(work), done, failed, preview, progress)

    def cancel(self, slot: str) -> None:
        """Nothing more is heard of the slot's task."""
        with self._changed:
            self._drop(slot)
            self._mailbox.pop(slot, None)
            self._silenced.add(slot)

    def stop(self) -> None:
        """Drop everything, and wait until it has cleaned up."""
        with self._changed:
            self._stopping = True
            for slot in list(self._tasks):
                self._drop(slot)
            self._changed.notify()
        self._thread.join()
        self._mailbox.clear()

    @property
    def idle(self) -> bool:
        with self._changed:
            return not (self._tasks or self._dropped or self._mailbox)

    def _drop(self, slot: str) -> None:
        if slot in self._tasks:
            self._dropped.append(self._tasks.pop(slot))
        self._changed.notify()

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._tasks or self._dropped or self._stopping)
                dropped = list(self._dropped)
                slots = list(self._tasks)
                if self._stopping and not dropped:
                    return
            for task in dropped:
                try:
                    task.job.close()
                except Exception:
                    logging.getLogger("linviz").exception("Cleaning up dropped work failed")
            with self._changed:
                del self._dropped[: len(dropped)]
            for slot in slots:
                self._turn(slot)

    def _turn(self, slot: str) -> None:
        with self._changed:
            if (task := self._tasks.get(slot)) is None:
                return
            self._silenced.discard(slot)
        news = task.take_turn()
        if news is not None:
            self._post(slot, task, news, last=task.over)
            if task.preview is not None and not task.over:
                with self._changed:
                    self._changed.wait(HEAD_START)

    def _post(self, slot: str, task: Task, news: Callable[[], None], last: bool) -> None:
        with self._changed:
            if last and self._tasks.get(slot) is task:
                del self._tasks[slot]
            if self._stopping or slot in self._silenced:
                return
            if not self._mailbox:
                self._mail.emit()
            self._mailbox[slot] = news

    def _deliver(self) -> None:
        with self._changed:
            # One at a time: a callback may cancel another slot.
            slot = next(iter(self._mailbox), None)
            if slot is None:
                return
            news = self._mailbox.pop(slot)
            if self._mailbox:
                self._mail.emit()
        news()
