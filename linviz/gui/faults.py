"""Turning an exception into a sentence, with the details in a log."""

import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QStandardPaths

from linviz.core.errors import InputError

_LOG = logging.getLogger("linviz")


def data_folder() -> Path:
    """Where linviz keeps its log and recovery files."""
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "linviz"


def explain(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    sentence, path = f"Something went wrong ({type(error).__name__}: {error!s:.150}).", data_folder() / "linviz.log"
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
