"""Telling a row of totals from a row whose class or name happens to be "total"."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from linviz.core.base.arrays import Array, Mask
from linviz.files.tables.columns import Cells
from linviz.files.tables.numbers import DecimalMarks, is_gap, read_number

_TOTAL = re.compile(r"total|gesamt", re.I)
# Nobody calls a class by one of these.
_SURE_TOTAL = re.compile(r"(grand |sub-?)totals?|totals|summe|total ?:", re.I)


def find_totals(columns: Sequence[Cells], rows: int, marks: DecimalMarks) -> Mask:
    """Rows that say so in one of the first two columns, where the table bears that out."""
    found = np.zeros(rows, dtype=bool)
    for cells in columns[:2]:
        texts = list(islice(cells.texts, 20_000))
        if sure := [text for text in texts if _SURE_TOTAL.fullmatch(text.rstrip(" :")) or _SURE_TOTAL.fullmatch(text)]:
            found |= cells.where(sure)
        for word in [text for text in texts if _TOTAL.fullmatch(text)]:
            marked = cells.where([word])
            if _stands_out(cells, marked) or _add_up(columns, marked, found, marks):
                found |= marked
    return found


def _stands_out(cells: Cells, marked: Mask) -> bool:
    """Whether the word stands among numbers, or below names, and so not among classes."""
    labels = [text for text in cells.texts if not (is_gap(text) or read_number(text))]
    labelled_rows = int((cells.where(labels) & ~marked).sum())
    other_rows = int((~marked).sum())
    if 2 * labelled_rows < other_rows:
        return True
    all_different = labelled_rows == len(labels) - 1 >= 3
    # One "Total" amid names is a name too, such as a company's. A line or two of notes may follow a true one.
    amid = marked.sum() == 1 and len(marked) - marked.argmax() > 3
    return all_different and not amid


def _add_up(columns: Sequence[Cells], marked: Mask, passed_over: Mask, marks: DecimalMarks) -> bool:
    """Whether the marked rows hold sums in at least half of their columns. The others may hold means or rates."""
    verdicts = []
    for cells in columns:
        values = cells.rough_numbers(marks.decimal or ".")
        if np.nan_to_num(values[marked]).any():
            verdicts.append(_are_sums(np.nan_to_num(values), marked, passed_over))
    return 2 * sum(verdicts) >= len(verdicts)


def _are_sums(values: Array, marked: Mask, passed_over: Mask) -> bool:
    """Of all other rows, or of the group above, or of the group below."""
    plain = ~(marked | passed_over)
    if plain.sum() < 2:
        return False
    running = np.cumsum(np.where(plain, values, 0))
    groups = np.diff([0, *running[marked], running[-1]])
    # Published totals are often rounded apart from their parts.
    whole, above, below = (
        np.isclose(values[marked], sums, rtol=0.01, atol=0) for sums in (running[-1], groups[:-1], groups[1:])
    )
    return bool((whole | above).all() or (whole | below).all())
