"""Turning an exception into a sentence, with the details in a log."""

import logging
import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QStandardPaths

from linviz.core.base.errors import InputError

T = TypeVar("T")

_LOG = logging.getLogger("linviz")


def data_folder() -> Path:
    """Where linviz keeps its log and recovery files."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "linviz"


def explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    sentence = f"Something went wrong ({type(error).__name__}: {error!s:.150})."
    path = data_folder() / "linviz.log"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8")
    except OSError:
        _LOG.error(sentence, exc_info=error)
        return sentence
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    _LOG.addHandler(handler)
    _LOG.error(sentence, exc_info=error)
    _LOG.removeHandler(handler)
    handler.close()
    return f"{sentence} The details are in {path}"


def _overrides_qt(widget: type, name: str) -> bool:
    return any(base.__module__.startswith("PySide6") and name in vars(base) for base in widget.__mro__)


def guarded(widget: type[T]) -> type[T]:
    """Report an exception in any of the class's overrides of Qt methods. Left to escape, it can crash the binding."""

    def guard(method: Callable[..., Any], fallback: bool | None) -> Callable[..., Any]:
        @wraps(method)
        def safely(*arguments: Any, **named: Any) -> Any:
            try:
                return method(*arguments, **named)
            except Exception:
                sys.excepthook(*sys.exc_info())
                return fallback

        return safely

    for name, method in list(vars(widget).items()):
        if isfunction(method) and not name.startswith("_") and _overrides_qt(widget, name):
            setattr(widget, name, guard(method, False if method.__annotations__.get("return") is bool else None))
    return widget
