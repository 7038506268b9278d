"""Telling whoever listens that something has happened."""

from collections.abc import Callable
from typing import Any, Generic, TypeVarTuple

Arguments = TypeVarTuple("Arguments")


class Notifier(Generic[*Arguments]):
    """Listeners are called at once, in the order in which they were connected."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[*Arguments], Any]] = []

    def connect(self, listener: Callable[[*Arguments], Any]) -> None:
        self._listeners.append(listener)

    def emit(self, *arguments: *Arguments) -> None:
        for listener in tuple(self._listeners):
            listener(*arguments)
