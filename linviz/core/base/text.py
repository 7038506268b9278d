"""Numbers and lists as people read them."""

import math
import re
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from typing import SupportsFloat
from unicodedata import bidirectional

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscript(position: int) -> str:
    return str(position).translate(_SUBSCRIPTS)


def number(value: float, digits: int = 5, whole: int = 8) -> str:
    """`value` to that many significant digits, with a true minus sign. Up to `whole` whole digits are written out."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    if power and 0 < int(power) < whole:
        mantissa = f"{value:.0f}"
    elif power:
        mantissa = f"{mantissa}×10{superscript(int(power))}".replace("-1×", "-").removeprefix("1×")
    return mantissa.replace("-", "−")


def scientific(value: float, digits: int) -> str:
    """With a power of ten whatever its size, except from 1 up to 10."""
    mantissa, _, power = f"{value + 0.0:.{digits - 1}e}".partition("e")
    mantissa = mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa
    if int(power):
        ten = "10" + ("" if int(power) == 1 else superscript(int(power)))
        mantissa = mantissa.removesuffix("1") + ten if mantissa in ("1", "-1") else f"{mantissa}×{ten}"
    return mantissa.replace("-", "−")


def isolated(name: str) -> str:
    """A right-to-left name marked off for drawing, or it would reorder the numbers and signs around it."""
    right_to_left = not name.isascii() and any(bidirectional(letter) in ("R", "AL") for letter in name)
    return f"\u2068{name}\u2069" if right_to_left else name


def rounded(value: float, digits: int = 2) -> float:
    """A number that is easy to copy to a blackboard."""
    return float(f"{value:.{digits}g}")


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listing(words: Iterable[str], most: int = 24) -> str:
    every = list(words)
    return ", ".join(every[:most]) + (", …" if len(every) > most else "")


def no_such(kind: str, name: str, known: Iterable[str]) -> str:
    """The sentence for an unknown name, with the nearest known one or else all of them."""
    names = list(known)
    if near := get_close_matches(name, names, n=1, cutoff=0.75):
        return f"There is no {kind} “{name}”. Did you mean “{near[0]}”?"
    return f"There is no {kind} “{name}”." + (f" Choose from: {listing(names)}." if names else "")


def operand(value: SupportsFloat, bare: bool = False) -> str:
    """A number inside a calculation: in brackets where a sign or a power of ten could be misread."""
    text = number(float(value), 6)
    return text if bare or text.replace(".", "").isdecimal() else f"({text})"


def file_stem(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "scene"


def with_native_keys(text: str) -> str:
    """On macOS, Qt takes Ctrl to mean the command key."""
    return text.replace("Ctrl+", "⌘") if sys.platform == "darwin" else text
