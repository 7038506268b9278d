"""Numbers as they are typed into fields, and shown in them."""

import re

import numpy as np

from linviz.core.table import Column


def typed_number(text: str) -> str:
    """For pydantic: 0,5 and −1/2 become 0.5 and -0.5. A comma that could mark thousands is left to fail."""
    text = text.replace("−", "-").replace(" ", "")
    if fraction := re.fullmatch(r"(-?\d{1,15})/([1-9]\d{0,14})", text):
        return repr(int(fraction[1]) / int(fraction[2]))
    return text if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+", text) else text.replace(",", ".")


def shown_number(value: float) -> str:
    return repr(value).removesuffix(".0") if len(repr(value)) < 12 else f"{value:.6g}"


def narrow_number(value: float) -> str:
    """For a narrow field: 3e-5 rather than 0.00003."""
    text = shown_number(value)
    brief = np.format_float_scientific(float(text), trim="-", exp_digits=1).replace("+", "")
    return brief if len(text) > 6 and len(brief) < len(text) and isinstance(value, float) else text


def shown_cell(column: Column, row: int) -> str:
    (value,) = column.cells(slice(row, row + 1))
    return "" if value is None else value if isinstance(value, str) else shown_number(value)
