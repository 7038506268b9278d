"""Numbers as they are typed into fields, and shown in them."""

import math
import re
from collections.abc import Callable

import numpy as np

from linviz.core.base.errors import InputError
from linviz.core.base.text import no_such, rounded
from linviz.core.data.table import Column
from linviz.files.years import in_calendar, iso_date

# From here on, rounding to a few digits would hide whole ones.
_LARGE = 1e5
# In a field.
_MOST_DIGITS = 10


def typed_number(text: str) -> str:
    """For pydantic: 0,5 and −1/2 become 0.5 and -0.5. A comma that could mark thousands is left to fail."""
    text = text.replace("−", "-").replace(" ", "")
    if fraction := re.fullmatch(r"(-?\d{1,15})/([1-9]\d{0,14})", text):
        return repr(int(fraction[1]) / int(fraction[2]))
    return text if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", text) else text.replace(",", ".")


def typed_cell(column: Column, text: str) -> float:
    """What `column` holds for this text: a number, a date's years or a label's position. Nothing is a gap."""
    # The readers are not needed for the first picture, so they are not imported before it.
    from linviz.files.tables.dates import looks_like_date, read_years

    if not text:
        return math.nan
    if not column.numeric:
        return _typed_class(column, text)
    if column.dates and looks_like_date(text):
        return read_years(column.name, [text])[0]
    try:
        value = float(typed_number(text))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        wanted = "a date such as 2020-07-01" if column.dates else "a number"
        raise InputError(f"“{text}” is not {wanted}.")
    return value


def _typed_class(column: Column, text: str) -> float:
    if text in column.classes:
        return column.classes[text]
    for name, value in column.classes.items():
        if name.casefold() == text.casefold():
            return value
    raise InputError(no_such("class", text, column.classes))


def exact_number(value: float) -> str:
    return repr(value).removesuffix(".0")


def shown_number(value: float) -> str:
    """Six digits of a long fraction; but all of a large number, since timestamps differ only in their last ones."""
    short = rounded(value, 12) == value
    return exact_number(value) if short or abs(value) >= _LARGE else f"{value:.6g}"


def computed_number(value: float) -> str:
    """Five digits, or else all the whole ones, up to the size of a timestamp in milliseconds."""
    if _LARGE <= abs(value) < 1e14:
        return f"{value:.0f}"
    return f"{value + 0.0:.5g}"


def narrow_number(value: float, fits: Callable[[str], bool]) -> str:
    """With as many digits as fit a field, and as 3e-5 where that is shorter than 0.00003."""
    if isinstance(value, int):
        return str(value)
    for digits in range(_MOST_DIGITS, 0, -1):
        text = _briefest(rounded(value, digits))
        if fits(text):
            break
    return text


def _briefest(value: float) -> str:
    plain = exact_number(value)
    scientific = np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")
    return scientific if len(plain) > 6 and len(scientific) < len(plain) else plain


def shown_cell(column: Column, row: int) -> str:
    (value,) = column.cells(slice(row, row + 1))
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return iso_date(value) if column.dates and in_calendar(value) else shown_number(value)
