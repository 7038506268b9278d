"""From mixed cells to a column of numbers or labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import islice
from numbers import Real
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from linviz.core.base.arrays import Array, Indices, Mask
from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Subwork
from linviz.core.data.table import MAX_LABELS, Column
from linviz.files.tables.dates import looks_like_date, read_years
from linviz.files.tables.numbers import DecimalMarks, Number, is_gap, is_gap_among, read_number

if TYPE_CHECKING:
    from pandas import Series

# How many ways of writing a gap a column remembers, in case one is named as a class.
_GAP_SPELLINGS = 20

_WITH_UNIT = re.compile(r"(.*\d)\s*([^\W\d][^\s\d]{0,7}\d?|°[CF]?)")
# Capitals beside a long number, as in PC 17599 or 85123A. Not so 12O5 or 120K, which are numbers badly written.
_CODE = re.compile(r"(?=.*\d{3})(?=.*[A-HJ-NP-Z])(?![\d.,]+ ?(?:[KMB]|[A-Z]{2,})$)[A-Z\d][A-Z\d ./-]*")
_CODES_DOUBT = "so it holds codes, which can be neither a feature nor the target."


@dataclass
class Cells:
    """A column's cells: a number, or else (where `codes` is not −1) one of `texts`."""

    name: str
    categorical: bool = False
    numbers: list[Array] = field(default_factory=list)
    codes: list[NDArray[np.int32] | None] = field(default_factory=list)
    texts: dict[str, int] = field(default_factory=dict)
    prose: bool = False

    def add(self, series: "Series[Any] | list[str]") -> None:
        if isinstance(series, list):
            self.numbers.append(np.full(len(series), np.nan))
            self.codes.append(np.array([self._code(cell) if cell else -1 for cell in series], np.int32))
            return
        if self.prose or series.dtype.kind in "iuf":
            self.numbers.append(np.full(len(series), np.nan) if self.prose else series.to_numpy(float))
            self.codes.append(None)
            return
        counted = series.dtype.name == "category"
        positions, distinct = (series.cat.codes.to_numpy(), series.cat.categories) if counted else series.factorize()
        # Position −1, a gap, picks the last entry.
        numbers = np.full(len(distinct) + 1, np.nan)
        codes = np.full(len(distinct) + 1, -1, np.int32)
        for at, cell in enumerate(distinct.tolist()):
            if isinstance(cell, Real | Decimal) and not isinstance(cell, bool):
                numbers[at] = cell
            else:
                codes[at] = self._code(str(cell))
        self.numbers.append(numbers[positions])
        self.codes.append(codes[positions])
        if len(self.texts) > 10 * MAX_LABELS:
            some = [str(cell) for cell in distinct[:20]]
            self.prose = not any(read_number(text) or looks_like_date(text) for text in some)

    def _code(self, text: str) -> int:
        return self.texts.setdefault(normalize("NFC", text.strip()), len(self.texts))

    @cached_property
    def _joined(self) -> tuple[Array, NDArray[np.int32] | None]:
        """For when the last cell has been added."""
        numbers = np.concatenate([np.empty(0), *self.numbers])
        if not self.texts:
            return numbers, None
        pairs = zip(self.numbers, self.codes, strict=True)
        return numbers, np.concatenate([np.full(len(n), -1, np.int32) if c is None else c for n, c in pairs])

    def where(self, texts: Sequence[str]) -> Mask:
        codes = self._joined[1]
        assert codes is not None
        return np.isin(codes, [self.texts[text] for text in texts])

    def text(self, row: int) -> str:
        numbers, codes = self._joined
        if codes is not None and codes[row] >= 0:
            return next(islice(self.texts, int(codes[row]), None))
        return "" if np.isnan(numbers[row]) else str(numbers[row])

    def rough_numbers(self, decimal: str) -> Array:
        """Whatever reads as a number under this mark, with none of the checks that `column` makes."""
        numbers, codes = self._joined
        if codes is None:
            return numbers
        read = [read_number(text) for text in self.texts]
        values = np.array([number and number.under(decimal) for number in read], dtype=float)
        return np.where(codes < 0, numbers, values[codes])

    def column(self, marks: DecimalMarks, rows: Mask | slice = slice(None)) -> Subwork[Column]:
        numbers, codes = self._joined
        if self.prose:
            return _unusable(self.name, len(numbers[rows]), _too_many(self.name))
        if codes is None:
            column = _numeric(self.name, numbers[rows])
        else:
            column = yield from _mixed(self.name, numbers[rows], codes[rows], _without_unit(list(self.texts)), marks)
        return replace(column, categorical=True) if self.categorical and column.numeric else column


def column_notes(columns: Sequence[Column]) -> list[str]:
    """About columns that look like features, and that a guess passes over."""
    notes = []
    for column in columns:
        if column.all_ones:
            notes.append(f"“{column.name}” is all ones, so it is not needed as a feature: the model has a bias b.")
        if column.doubt and column.doubt.endswith(_CODES_DOUBT):
            notes.append(column.doubt)
    return notes


def _without_unit(texts: list[str]) -> list[str]:
    """2 kg, 3 kg and 5 kg are numbers; 1st, 2nd and 3rd are labels."""
    matches = [_WITH_UNIT.fullmatch(text) for text in texts[:200] if not is_gap(text)]
    units = {match[2] if match and read_number(match[1]) else None for match in matches}
    if len(matches) < 3 or len(units) != 1 or (unit := units.pop()) is None:
        return texts
    return [text.removesuffix(unit).rstrip() for text in texts]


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
    name: str, numbers: Array, codes: NDArray[np.int32], texts: list[str], marks: DecimalMarks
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
            if _are_codes([texts[code] for code in words], [texts[code] for code in read], numbers):
                return _unusable(name, len(numbers), f"“{name}” has {cell(words[0])}, {_CODES_DOUBT}")
            return flawed(f"{cell(words[0])}, which is not a number. Correct or empty that cell.")
        return _wordy(name, numbers, codes, texts, words, uses)
    units = {number.unit: code for code, number in read.items()}
    if len(units.keys() - {""}) > 1 or ("%" in units and any(n.point for n in read.values() if not n.unit)):
        first, second = list(units.values())[:2]
        return flawed(f"{cell(first)} but {cell(second)}. Write them all in one unit.")
    proofs = {number.proves: code for code, number in read.items() if number.proves}
    unsure = [code for code, number in read.items() if not number.proves and number.point != number.comma]
    mark = marks.decimal if marks.named else next(iter(proofs), None)
    if mark is None:
        whole = [abs(number.point or 0) for number in read.values() if number.point == number.comma]
        mark = marks.assumed(
            [(texts[code], read[code]) for code in unsure], [*whole, np.nanmax(np.abs(numbers), initial=0)]
        )
    if mark is None:
        return flawed(f"{cell(unsure[0])}, where the mark could be for decimals or thousands. Set the decimal mark.")
    if misfit := [code for proof, code in proofs.items() if proof != mark]:
        return flawed(f"{cell(misfit[0])}, though its decimal mark is “{mark}”. Correct the cell or set the mark.")
    values = np.full(len(texts) + 1, np.nan)
    values[list(read)] = [number.under(mark) for number in read.values()]
    return _numeric(name, np.where(codes < 0, numbers, values[codes]))


def _are_codes(words: list[str], written_numbers: list[str], numbers: Array) -> bool:
    """Whether a column's words are of a kind with its numbers, as on tickets, and not slips among measurements."""
    whole = all(text.isdecimal() for text in written_numbers) and not np.nan_to_num(numbers % 1).any()
    return whole and 2 * sum(_CODE.fullmatch(word) is not None for word in words) > len(words)


def _wordy(
    name: str, numbers: Array, codes: NDArray[np.int32], texts: list[str], words: list[int], uses: Indices
) -> Column:
    values = np.full(len(texts) + 1, np.nan)
    if all(looks_like_date(texts[code]) for code in words[:MAX_LABELS]):
        try:
            values[words] = read_years(name, [texts[code] for code in words])
        except InputError as error:
            return _unusable(name, len(codes), str(error))
        return Column(name, values[codes], dates=True)
    if len(words) > MAX_LABELS:
        return _unusable(name, len(codes), _too_many(name))
    # "Yes" and "yes" are one class, shown as it is most often written; "a" and "A" may well be two.
    cells = [
        texts[code] for code in np.argsort(uses, kind="stable") if uses[code] and not is_gap_among(texts[code], texts)
    ]
    plain = {value: repr(value).removesuffix(".0") for value in np.unique(numbers[~np.isnan(numbers)]).tolist()}
    usual = {_folded(cell): cell for cell in [*plain.values(), *cells]}
    labels = sorted(usual.values())
    position = {_folded(label): index for index, label in enumerate(labels)}
    values[:-1] = [position.get(_folded(text), np.nan) for text in texts]
    column = values[codes]
    for value, label in plain.items():
        column[numbers == value] = position[label]
    gaps = [code for code, text in enumerate(texts) if text and uses[code] and np.isnan(values[code])]
    gap_rows = {texts[code]: np.flatnonzero(codes == code) for code in gaps[:_GAP_SPELLINGS]}
    return Column(name, column, tuple(labels), gap_rows=gap_rows)


def _folded(label: str) -> str:
    return label.casefold() if len(label) > 1 else label
