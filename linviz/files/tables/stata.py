"""Stata's dta files."""

import io
import re
import warnings
from typing import TYPE_CHECKING

from linviz.core.base.errors import InputError
from linviz.files.reading import Reading
from linviz.files.tables.frames import FrameGrid
from linviz.files.tables.grid import GridSource

if TYPE_CHECKING:
    from pandas import DataFrame

# A tag from Stata 13 on. Before that, three bytes: the format's number, the byte order, and 1.
_START = re.compile(rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01")


class StataGrid(FrameGrid):
    kind = "a Stata file"
    endings = ("dta",)

    @classmethod
    def recognizes(cls, source: GridSource) -> bool:
        return _START.match(source.data) is not None

    def __init__(self, source: GridSource, reading: Reading) -> None:
        try:
            frame = _read(source, labels=True)
        except InputError:
            # pandas refuses value labels that repeat. If the fault lies elsewhere, this raises it again.
            frame = _read(source, labels=False)
            self.notes = ("The value labels cannot be used, so the columns hold their codes.",)
        self.hold(frame)


def _read(source: GridSource, labels: bool) -> "DataFrame":
    import pandas as pd

    try:
        with warnings.catch_warnings(action="ignore", category=UnicodeWarning):
            return pd.read_stata(io.BytesIO(source.data), convert_categoricals=labels)
    # A damaged file fails in pandas with errors of all kinds.
    except Exception as error:
        raise InputError(f"{source.name} cannot be read as a Stata file: {str(error).rstrip('.'):.200}.") from None
