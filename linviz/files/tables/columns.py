"""From frames of mixed cells to columns of numbers or labels."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from linviz.core.arrays import Array, Indices, Mask
from linviz.core.table import Column
from linviz.core.wording import count
from linviz.core.work import Subwork
from linviz.files.tables.layout import Layout
from linviz.files.tables.numbers import GAPS, Number, decimal_year, is_gap, read_number

if TYPE_CHECKING:
    from pandas import DataFrame, Series

# A text column with more different values is names or comments, which no model here can use.
MAX_LABELS = 1000

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum(me)?|mean|average|avg|median|gesamt)\b.{0,12}", re.I)
_DATE = re.compile(r"\d{1,4}([-/.])(\d{1,2}|[A-Za-z]{3})\1\d{1,4}([ T].*)?|\d{1,2}:\d\d.*|.*[A-Za-z]{3,}.* \d{4}")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d.*")


@dataclass
class _Cells:
    """A column's cells: a number, or else (where `codes` is not −1) one of `texts`."""

    numbers: list[Array] = field(default_factory=list)
    codes: list[NDArray[np.int32] | None] = field(default_factory=list)
    texts: dict[str, int] = field(default_factory=dict)
    prose: bool = False

    def add(self, series: "Series[Any]") -> None:
        if self.prose or series.dtype.kind in "iuf":
            self.numbers.append(np.full(len(series), np.nan) if self.prose else series.to_numpy(float))
            self.codes.append(None)
            return
        counted = series.dtype.name == "category"
        positions, distinct = (series.cat.codes.to_numpy(), series.cat.categories) if counted else series.factorize()
        # Position −1, a gap, picks the last entry.
        numbers, codes = np.full(len(distinct) + 1, np.nan), np.full(len(distinct) + 1, -1, np.int32)
        for at, cell in enumerate(distinct.tolist()):
            if type(cell) in (int, float):
                numbers[at] = cell
            else:
                codes[at] = self.texts.setdefault(normalize("NFC", str(cell).strip()), len(self.texts))
        self.numbers.append(numbers[positions])
        self.codes.append(codes[positions])
        if len(self.texts) > 10 * MAX_LABELS:
            some = [str(cell) for cell in distinct[:20]]
            self.prose = not any(read_number(text) or _ISO_DATE.fullmatch(text) for text in some)

    def joined(self) -> tuple[Array, NDArray[np.int32] | None]:
        numbers = np.concatenate([np.empty(0), *self.numbers])
        if not self.texts:
            return numbers, None
        pairs = zip(self.numbers, self.codes, strict=True)
        return numbers, np.concatenate([np.full(len(n), -1, np.int32) if c is None else c for n, c in pairs])


class Gatherer:
    # How many rows at the end may be totals or notes.
    FOOTER_ROWS = 12

    def __init__(self, layout: Layout) -> None:
        self._names, self._cells, self.rows = layout.names, [_Cells() for _ in layout.names], 0

    def add(self, frame: "DataFrame") -> None:
        for position, cells in enumerate(self._cells):
            cells.add(frame[position])
        self.rows += len(frame)

    def columns(self, decimal: str | None, insist: bool) -> Subwork[tuple[tuple[Column, ...], list[str]]]:
        """`decimal` is the file's decimal mark, if known; with `insist`, the user named it."""
        joined = [(*cells.joined(), list(cells.texts)) for cells in self._cells]
        keep = ~self._repeated_headers(joined)
        keep[self.rows - self._footer(joined) :] = False
        asides = self.rows - int(keep.sum())
        notes = [f"Passed over {count(asides, 'row')} of totals, notes or repeated names."] if asides else []
        columns = []
        for name, cells, (numbers, codes, texts) in zip(self._names, self._cells, joined, strict=True):
            numbers = numbers[keep] if asides else numbers
            if cells.prose:
                column = _unusable(name, len(numbers), _too_many(name))
            elif codes is None:
                column = _numeric(name, numbers)
            else:
                column = yield from _mixed(name, numbers, codes[keep] if asides else codes, texts, decimal, insist)
            if column.doubt or column.missing < len(numbers) or not re.fullmatch(r"column \d+", name):
                columns.append(column)
            yield
        return tuple(columns) if keep.any() else (), notes

    def _repeated_headers(self, joined: list[tuple[Array, Any, list[str]]]) -> Mask:
        matches = [
            codes == cells.texts[name]
            for name, cells, (_, codes, _) in zip(self._names, self._cells, joined, strict=True)
            if name in cells.texts
        ]
        return np.asarray(np.sum(matches, axis=0) >= 2) if len(matches) > 1 else np.zeros(self.rows, dtype=bool)

    def _footer(self, joined: list[tuple[Array, Any, list[str]]]) -> int:
        for length in range(min(self.FOOTER_ROWS, self.rows)):
            row = self.rows - 1 - length
            cells = [
                texts[codes[row]] if codes is not None and codes[row] >= 0 else "" if np.isnan(numbers[row]) else "0"
                for numbers, codes, texts in joined
            ]
            filled = [cell for cell in cells if cell]
            note = bool(filled) and not any(read_number(cell) or is_gap(cell) for cell in filled)
            if not (note and len(filled) < max(len(cells), 3)) and not (filled and _TOTAL.fullmatch(filled[0])):
                return length
        return 0


def _unusable(name: str, rows: int, doubt: str, flawed: bool = False) -> Column:
    return Column(name, np.full(rows, np.nan), (), doubt, flawed)


def _too_many(name: str) -> str:
    return f"“{name}” holds more than {MAX_LABELS:,} different texts, so it can be neither a feature nor classes."


def _numeric(name: str, numbers: Array) -> Column:
    if (infinite := np.isinf(numbers)).any():
        doubt = f"“{name}” is infinite in data row {infinite.argmax() + 1:,}. Correct or empty that cell."
        return _unusable(name, len(numbers), doubt, flawed=True)
    return Column(name, numbers)


def _mixed(
    name: str, numbers: Array, codes: NDArray[np.int32], texts: list[str], decimal: str | None, insist: bool
) -> Subwork[Column]:
    uses = np.bincount(codes + 1, minlength=len(texts) + 1)[1:]
    read: dict[int, Number] = {}
    words: list[int] = []
    for code in np.flatnonzero(uses).tolist():
        if number := read_number(texts[code]):
            read[code] = number
        elif not is_gap(texts[code]):
            words.append(code)
        if code % 1000 == 0:
            yield

    def cell(code: int) -> str:
        return f"“{texts[code]:.40}” in data row {int((codes == code).argmax()) + 1:,}"

    def flawed(doubt: str) -> Column:
        return _unusable(name, len(numbers), f"“{name}” has {doubt}", flawed=True)

    if words:
        if uses[words].sum() <= uses[list(read)].sum() + (~np.isnan(numbers)).sum():
            return flawed(f"{cell(words[0])}, which is not a number. Correct or empty that cell.")
        return _wordy(name, numbers, codes, texts, words, uses)
    units = {number.unit: code for code, number in read.items()}
    if len(units.keys() - {""}) > 1 or ("%" in units and any(n.point for n in read.values() if not n.unit)):
        first, second = list(units.values())[:2]
        return flawed(f"{cell(first)} but {cell(second)}. Write them all in one unit.")
    proofs = {number.proves: code for code, number in read.items() if number.proves}
    unsure = [code for code, number in read.items() if not number.proves and number.point != number.comma]
    mark = decimal if insist else next(iter(proofs), None) or _assumed(decimal, read, unsure, texts)
    if mark is None:
        return flawed(f"{cell(unsure[0])}, where the comma could mark decimals or thousands. Set the decimal mark.")
    if misfit := [code for proof, code in proofs.items() if proof != mark]:
        return flawed(f"{cell(misfit[0])}, though its decimal mark is “{mark}”. Correct the cell or set the mark.")
    values = np.full(len(texts) + 1, np.nan)
    values[list(read)] = [number.under(mark) for number in read.values()]
    return _numeric(name, np.where(codes < 0, numbers, values[codes]))


def _assumed(decimal: str | None, read: dict[int, Number], unsure: list[int], texts: list[str]) -> str | None:
    """The decimal mark of a column that proves none itself: all its numbers look like 12, 1,234 or 1.234."""
    commas = any("," in texts[code] for code in unsure)
    if decimal == ",.":
        return "," if commas else "."
    if decimal is not None or not commas:
        return decimal or "."
    # Dollars and pounds are written with a point; and 987 beside 1,234 is a count that has passed a thousand.
    whole = [abs(number.point or 0) for number in read.values() if number.point == number.comma]
    dollars = any(number.unit in ("$", "£") for number in read.values())
    return "." if dollars or (whole and max(whole) > max(abs(read[code].comma or 0) for code in unsure)) else None


def _wordy(
    name: str, numbers: Array, codes: NDArray[np.int32], texts: list[str], words: list[int], uses: Indices
) -> Column:
    values = np.full(len(texts) + 1, np.nan)
    if all(_DATE.fullmatch(texts[code]) or _ISO_DATE.fullmatch(texts[code]) for code in words[:MAX_LABELS]):
        try:
            values[words] = [decimal_year(datetime.fromisoformat(texts[code])) for code in words]
        except ValueError:
            doubt = f"“{name}” holds dates or times, such as {texts[words[0]]:.40}. Write them as YYYY-MM-DD to use it."
            return _unusable(name, len(codes), doubt)
        return Column(name, values[codes], dates=True)
    if len(words) > MAX_LABELS:
        return _unusable(name, len(codes), _too_many(name))
    # "Yes" and "yes" are one class, shown as it is most often written; "a" and "A" may well be two.
    cells = [texts[code] for code in np.argsort(uses, kind="stable") if uses[code] and texts[code] not in GAPS]
    plain = {value: repr(value).removesuffix(".0") for value in np.unique(numbers[~np.isnan(numbers)]).tolist()}
    usual = {_folded(cell): cell for cell in [*plain.values(), *cells]}
    labels = sorted(usual.values())
    position = {_folded(label): index for index, label in enumerate(labels)}
    values[:-1] = [position.get(_folded(text), np.nan) for text in texts]
    column = values[codes]
    for value, label in plain.items():
        column[numbers == value] = position[label]
    return Column(name, column, tuple(labels))


def _folded(label: str) -> str:
    return label.casefold() if len(label) > 1 else label
