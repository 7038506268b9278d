"""What the front end is told beside the figure and the controls: a line of status, and things to do once."""

import logging
from time import perf_counter
from typing import Any

from linviz.core.base.errors import InputError
from linviz.session import Stage

RESTING = "Space plays · paste or drop a table of your own"
# Seconds for which news outranks the pointer's hints.
NEWS = 6.0


def explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    logging.getLogger("linviz").error("A fault of linviz", exc_info=error)
    return f"Something went wrong ({type(error).__name__}: {error!s:.150})."


class Notices:
    def __init__(self, stage: Stage) -> None:
        # The text, and whether it is bad news.
        self.status = (RESTING, False)
        self._news_until = 0.0
        self._once: dict[str, Any] = {}
        stage.hinted.connect(self._hint)
        stage.cursor_changed.connect(lambda cursor: self.once(cursor=cursor))
        stage.session.told.connect(self._tell)
        stage.session.edited.connect(self._forgive)

    def once(self, **orders: Any) -> None:
        self._once |= orders

    def answer(self, call: int, refusal: str | None) -> None:
        """To a script that waits for its edit."""
        self._once.setdefault("answers", []).append([call, refusal])

    def take(self) -> dict[str, Any]:
        orders = self._once
        self._once = {}
        return orders

    def _hint(self, text: str) -> None:
        if perf_counter() > self._news_until:
            self.status = (text or RESTING, False)

    def _tell(self, text: str, bad: bool) -> None:
        self.status = (text, bad)
        self._news_until = perf_counter() + NEWS

    def _forgive(self) -> None:
        if self.status[1]:
            self.status = (RESTING, False)
            self._news_until = 0.0
