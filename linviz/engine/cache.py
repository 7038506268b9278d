"""Results and unfinished work, kept for as long as the inputs that they came from are asked for."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from linviz.core.base.jobs import Job, Work

T = TypeVar("T")


class Cache:
    """Keys are compared with ==, so they may hold anything."""

    def __init__(self) -> None:
        self._old: list[tuple[Any, Any]] = []
        self._new: list[tuple[Any, Any]] = []
        self._kept: list[tuple[Any, Any]] = []

    def value(self, key: tuple[Any, ...], make: Callable[[], T]) -> T:
        for entries in (self._new, self._old):
            for entry in entries:
                if entry[0] == key:
                    if entries is self._old:
                        self._new.append(entry)
                    return entry[1]  # type: ignore[no-any-return]
        made = make()
        self._new.append((key, made))
        return made

    def job(self, function: Callable[..., Work[T]], *arguments: Any) -> Job[T]:
        """The job for this call. Array arguments are compared by content."""
        key = (function, *(item.tobytes() if isinstance(item, np.ndarray) else item for item in arguments))
        return self.value(key, lambda: Job(function(*arguments)))

    def sweep(self, thorough: bool) -> None:
        """Forget whatever has not been asked for since the last sweep.

        After a turn that ended before it could ask for all that it needs, what the last `thorough` one kept stays too.
        """
        self._kept = self._new if thorough else self._kept
        self._old = self._new if thorough else [*self._new, *self._kept]
        self._new = []
