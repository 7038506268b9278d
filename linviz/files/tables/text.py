"""Delimited and space-aligned text."""

import io
import re
from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from linviz.core.base.errors import ChoiceNeeded, InputError
from linviz.files.reading import HEAD_ROWS, SEPARATORS, Reading
from linviz.files.tables.grid import Frame, Grid, GridSource
from linviz.files.tables.layout import Layout, is_comment
from linviz.files.tables.numbers import GAPS, DecimalMarks, read_number
from linviz.files.tables.separators import find_separator, split
from linviz.files.tables.spaces import Spacing

if TYPE_CHECKING:
    from pandas import DataFrame

_SAMPLE = 1_000_000
_BLOCK = 3_000_000


class TextGrid(Grid):
    kind = "a text file"
    endings = ("csv", "tsv", "txt", "dat", "data")
    has_encoding = True

    @classmethod
    def recognizes(cls, source: GridSource) -> bool:
        return True

    def __init__(self, source: GridSource, reading: Reading) -> None:
        text, self.notes = source.text(reading.encoding)
        if text.count("\0", 0, 4000) > 3:
            remedy = "Save it as CSV or xlsx; or, if it is UTF-16 text, set the encoding."
            raise InputError(f"{source.name} is neither a text table nor a workbook. {remedy}")
        if "\0" in text:
            text = text.replace("\0", "")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        lines = text[:_SAMPLE].split("\n", 2 * HEAD_ROWS)
        lines = lines[:-1] if len(lines) > 2 * HEAD_ROWS or len(text) > _SAMPLE else lines
        self.separator = SEPARATORS[reading.separator] if reading.separator else find_separator(lines)
        self._mark = self.separator
        self._text = text
        self._lines = lines
        # Skipping spaces slows the parser by a fifth, and matters only before a quote.
        self._padded = any(' "' in line for line in lines)
        self.quoted = any('"' in line for line in lines)
        self._spacing = Spacing(lines) if self.separator == " " else None
        if self._spacing is None:
            self.head, self._ends = split(lines, self._mark)
        else:
            self._mark = " " if self._spacing.plain else "\t"
            self.head, self._ends = split(["\t".join(self._spacing.cells(line)) for line in lines], "\t")

    def _with_tabs(self, text: str) -> str:
        """Space-separated rows of data, with one tab between each two cells."""
        assert self._spacing is not None
        return "\n".join("\t".join(self._spacing.data_cells(line)) for line in text.split("\n"))

    def _body_start(self, layout: Layout) -> int:
        return sum(len(line) + 1 for line in self._lines[: self._ends[layout.first - 1] if layout.first else 0])

    def body(self, layout: Layout, marks: DecimalMarks) -> Iterator[tuple[Frame, float]]:
        edges = [self._body_start(layout)]
        columns = list(zip_longest(*self.head[layout.first :], fillvalue=""))[: layout.named]
        # pandas counts a column of a few labels without making a string for each cell.
        labels: dict[Hashable, str] = {
            at: "category" if _few_labels(cells) else "str" for at, cells in enumerate(columns) if _wordy(cells)
        }
        pending: deque[tuple[Future[DataFrame], int]] = deque()
        # The parser lets go of the interpreter, so two blocks are read at once.
        with ThreadPoolExecutor(2, "reader") as readers:
            while pending or edges[-1] < len(self._text):
                while len(pending) < 3 and edges[-1] < len(self._text):
                    edges.append(_block_end(self._text, edges[-1]))
                    pending.append(
                        (readers.submit(self._parse, edges[-2], edges[-1], layout, marks, labels), edges[-1])
                    )
                frame, end = pending.popleft()
                yield frame.result(), end / len(self._text)

    def _parse(
        self, start: int, end: int, layout: Layout, marks: DecimalMarks, labels: dict[Hashable, str]
    ) -> "DataFrame":
        import pandas as pd

        mark = self._mark
        width = len(layout.names)
        rows = self._text[start:end]
        if self._spacing is not None and not self._spacing.plain:
            rows = self._with_tabs(rows)
        # Among labels NA may be a class, so there it stays text for now.
        gaps: dict[Any, Sequence[str]] = {at: [""] if at in labels else GAPS for at in range(width)}
        # A first row of gaps fixes the width. pandas would otherwise cut a first row that is too long, with a warning.
        block = f"{mark.join(['NA'] * width)}\n{rows}".encode(errors="replace")
        try:
            frame: DataFrame = pd.read_csv(
                io.BytesIO(without_asides(block, mark, layout.hashes)),
                sep=r"\s+" if mark == " " else mark,
                header=None,
                dtype=labels,
                # With a mark that no number has, all but whole numbers stay text.
                decimal="\b" if marks.points_in_doubt else "," if marks.decimal == "," != mark else ".",
                skipinitialspace=self._padded,
                keep_default_na=False,
                na_values=gaps,
                low_memory=False,
                **exact_floats(),
            )[1:]
        except (pd.errors.ParserError, OverflowError):
            raise ChoiceNeeded(self._fault(start, end, layout)) from None
        too_long = any(frame[at].notna().any() for at in range(layout.named, width))
        too_short = self.separator == " " and frame[layout.named - 1].isna().any()
        if (too_long or too_short) and (fault := self._slipped(start, end, layout)):
            raise ChoiceNeeded(fault)
        return frame

    def _slipped(self, start: int, end: int, layout: Layout) -> str | None:
        """The sentence for the first row whose cells cannot be matched with the columns."""
        text = self._text[start:end]
        mark = self._mark
        if self._spacing is not None:
            text = self._with_tabs(text)
            mark = "\t"
        rows, ends = split(text.split("\n"), mark, most=None)
        for row, line in zip(rows, ends, strict=True):
            short = self.separator == " " and 0 < len(row) < layout.named
            if (short or any(row[layout.named :])) and any(map(read_number, row)) and not is_comment(row):
                where = f"Line {self._text.count(chr(10), 0, start) + line:,} has {len(row)} cells"
                remedy = "Write NA in its gaps" if short else "Quote any cell that holds the separator"
                return f"{where} where {layout.named} are expected. {remedy}, or set the separator or header row."
        return None

    def _fault(self, start: int, end: int, layout: Layout) -> str:
        line = self._text.count("\n", 0, start) + 1
        unclosed = f"The table cannot be read after line {line:,}: a quote is never closed, or a row is too long."
        return self._slipped(start, end, layout) or unclosed


def exact_floats() -> dict[str, Any]:
    """What makes `read_csv` give the nearest float64. From pandas 3.1 on it does by itself, and warns of the option."""
    import pandas as pd

    older = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)
    return {"float_precision": "round_trip"} if older else {}


def _wordy(cells: Sequence[str]) -> bool:
    """Whether a column that starts with these cells is likely to hold labels."""
    some = [cell for cell in cells if cell][:20]
    return 2 * sum(read_number(cell) is None for cell in some) > len(some)


def _few_labels(cells: Sequence[str]) -> bool:
    return len(set(cells)) < len(cells) / 4


def without_asides(block: bytes, mark: str, hashes: bool) -> bytes:
    """Without comments, and without rows of empty cells, which would count as rows with gaps."""
    data = np.frombuffer(block, np.uint8)
    firsts = data[np.flatnonzero(data[:-1] == ord("\n")) + 1].tobytes()
    if not any(first in firsts for first in f'{mark}"#/'.encode()):
        return block
    comments = r"|(?:#[# ]|//).*" if hashes else r"|(?:#(?![A-Z/0]+[!?]?(?:[,;|\s]|$))|//).*"
    return re.sub(rf'\n(?:[{mark}" ]*{comments})(?=\n|$)'.encode(), b"\n", block)


def _block_end(text: str, start: int) -> int:
    """A line's end about a block further on, and not inside quotes."""
    end = start + _BLOCK
    quotes = text.count('"', start, end) if text.find('"', start, end) >= 0 else 0
    for _ in range(1000):
        stop = text.find("\n", end) + 1 or len(text)
        quotes = quotes + text.count('"', end, stop)
        end = stop
        if quotes % 2 == 0 or end == len(text):
            break
    return end
