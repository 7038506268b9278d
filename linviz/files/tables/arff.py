"""Weka's ARFF files.

The rows are CSV, and pandas reads them. scipy's reader refuses string attributes and labels beyond ASCII.
"""

import io
import re
from collections.abc import Hashable
from typing import TYPE_CHECKING

from linviz.core.base.errors import InputError
from linviz.files.reading import Reading
from linviz.files.tables.frames import FrameGrid
from linviz.files.tables.grid import GridSource
from linviz.files.tables.text import exact_floats

if TYPE_CHECKING:
    from pandas import DataFrame

_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.I)
_ATTRIBUTE = re.compile(r"""^[ \t]*@attribute[ \t]+('(?:\\.|[^'\\])*'|"[^"]*"|[^\s{]+)\s*(\{|\w*)""", re.I | re.M)
_DATA = re.compile(r"^[ \t]*@data\b.*$", re.I | re.M)
_QUOTE = re.compile(r"""(?:^|[,\t ])(['"])""", re.M)
_NOMINAL = "{"
_NUMERIC = ("numeric", "real", "integer")


class ArffGrid(FrameGrid):
    kind = "an ARFF file"
    endings = ("arff",)
    has_encoding = True

    @classmethod
    def recognizes(cls, source: GridSource) -> bool:
        return source.ending == "arff" or _START.match(source.data) is not None

    def __init__(self, source: GridSource, reading: Reading) -> None:
        text, self.notes = source.text(reading.encoding)
        try:
            self.hold(_frame(text.replace("\r\n", "\n").replace("\r", "\n")))
        except InputError as error:
            raise InputError(f"{source.name} cannot be read as ARFF. {error}") from None


def _frame(text: str) -> "DataFrame":
    header, *rest = _DATA.split(text, maxsplit=1)
    attributes = _ATTRIBUTE.findall(header)
    if not attributes or not rest:
        raise InputError("It needs @attribute lines, and a @data line below them.")
    kinds = [kind.lower() for _, kind in attributes]
    if "relational" in kinds:
        raise InputError("It has a relational attribute, which is a table in each row.")
    lines = [line.strip() for line in rest[0].split("\n")]
    rows = [line for line in lines if line and not line.startswith("%")]
    if not rows:
        raise InputError("It has no rows of data.")
    if any(row.startswith("{") for row in rows):
        raise InputError("Its rows are sparse. Save it from Weka as CSV.")
    frame = _cells(rows, kinds)
    return frame.set_axis([name.strip("'\"") for name, _ in attributes], axis="columns")


def _cells(rows: list[str], kinds: list[str]) -> "DataFrame":
    import pandas as pd

    body = "\n".join(rows)
    quote = _QUOTE.search(body)
    texts: dict[Hashable, str] = {
        at: "category" if kind == _NOMINAL else "str" for at, kind in enumerate(kinds) if kind not in _NUMERIC
    }
    expected = f"Each row needs {len(kinds)} cells, one for each attribute, with ? for a gap"
    try:
        frame: DataFrame = pd.read_csv(
            io.StringIO(body),
            sep="," if "," in rows[0] else r"\s+",
            header=None,
            dtype=texts,
            quotechar=quote[1] if quote else "'",
            escapechar="\\",
            comment="%",
            skipinitialspace=True,
            keep_default_na=False,
            low_memory=False,
            **exact_floats(),
            na_values=["?"],
        )
    except (pd.errors.ParserError, OverflowError):
        raise InputError(f"{expected}, but one has more, or a quote that is never closed.") from None
    if frame.shape[1] != len(kinds):
        raise InputError(f"{expected}, but the first has {frame.shape[1]}.")
    # pandas fills a short row with empty text.
    short = (frame[len(kinds) - 1] == "").to_numpy()
    if short.any() and kinds[-1] != "string":
        raise InputError(f"{expected}, but data row {short.argmax() + 1:,} has fewer.")
    return frame
