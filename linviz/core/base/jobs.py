"""Long computations are generators, so that whoever drives one can pause or drop it at any yield."""

import threading
from collections.abc import Callable, Generator
from dataclasses import dataclass
from time import perf_counter
from typing import Generic, TypeAlias, TypeVar

import numpy as np

from linviz.core.base.cores import serial_algebra

T = TypeVar("T")

# The window holds this while it paints, and jobs wait at their next yield. Drawing lets go of the interpreter
# hundreds of times, and beside a busy thread would have to queue for it each time.
right_of_way = threading.RLock()


@dataclass(frozen=True)
class Progress:
    fraction: float


# Yields a preview of its result, its progress, or None just to give way; returns the result.
Work: TypeAlias = Generator[T | Progress | None, None, T]
# A part of a larger work: it only gives way.
Subwork: TypeAlias = Generator[None, None, T]


class Job(Generic[T]):
    """Work under way. `latest` is the newest preview until `done`, and then the result."""

    def __init__(self, work: Work[T]) -> None:
        self._work = work
        self._error: Exception | None = None
        self.latest: T | None = None
        self.fraction = 0.0
        self.done = False

    def advance(self, seconds: float, content: bool = False) -> None:
        """Work until done, or until the first yield after `seconds`; if `content`, only until there is a preview.

        A job that failed raises the same error again.
        """
        if self._error is not None:
            raise self._error
        deadline = perf_counter() + seconds
        # Diverging runs and poles overflow by design; results are checked for finiteness instead.
        with np.errstate(all="ignore"), serial_algebra():
            while not self.done:
                with right_of_way:
                    pass
                self._resume()
                if perf_counter() >= deadline or (content and self.latest is not None):
                    break

    def _resume(self) -> None:
        try:
            news = next(self._work)
        except StopIteration as stop:
            self.latest = stop.value
            self.done = True
        except Exception as error:
            self._error = error
            raise
        else:
            if isinstance(news, Progress):
                self.fraction = news.fraction
            elif news is not None:
                self.latest = news

    def close(self) -> None:
        """Drop the work, letting it clean up."""
        self._work.close()

    @property
    def result(self) -> T:
        assert self.latest is not None
        return self.latest


def finish(work: Work[T]) -> T:
    job = Job(work)
    job.advance(np.inf)
    return job.result


def quietly(work: Work[T]) -> Subwork[T]:
    """`work` as a part of another, which has no use for its previews."""
    while True:
        try:
            next(work)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        yield


def at_once(compute: Callable[[], T]) -> Work[T]:
    """A plain call as work."""
    yield None
    return compute()
