"""Numbers as people write them."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

# The commonest gaps, for the parser; and all of them.
GAPS = ("", "NA", "N/A", "n/a", "na", "NaN", "nan", "NAN", "NULL", "null", "?", "#N/A", "<NA>", ".")
_GAP = re.compile(r"[-–—*?._]*|n\.?\s?[/.]?[ad]\.?|nan|null|nil|none|missing|unknown|<na>|\\n|#[a-z/0]+[!?]?", re.I)
_UNIT = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺%]|EUR|USD|GBP|CHF|kr\.?|zł)"
_NUMBER = re.compile(
    rf"""'?(?P<open>\()?(?P<sign>[-+])?\s*(?P<before>{_UNIT})?\s*(?P<inner>[-+(])?
    (?P<digits>[.,]?\d[\d.,]*(?:[\s'’]\d{{3}}(?!\d)[\d.,]*)*)(?P<power>[eE][-+]?\d+)?
    (?P<trail>-)?\s*(?P<after>{_UNIT})?\s*(?P<close>\))?""",
    re.VERBOSE,
)
_SPACERS = re.compile(r"[\s'’]")
_PLAIN = str.maketrans("−–－＋．，０１２３４５６７８９", "---+.,0123456789")


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of three, or India's twos before the last three.
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return re.compile(rf"(?:{whole})(?:[{decimal}]\d*)?")


_WRITTEN = {".": _pattern(".", ","), ",": _pattern(",", ".")}


class Number(NamedTuple):
    # What the text means with a decimal point and with a decimal comma; None where it cannot be read that way.
    point: float | None
    comma: float | None
    unit: str

    def under(self, decimal: str) -> float | None:
        return self.point if decimal == "." else self.comma

    @property
    def proves(self) -> str | None:
        """The decimal mark, if only one makes sense of the text."""
        return "." if self.comma is None else "," if self.point is None else None


def is_gap(text: str) -> bool:
    return _GAP.fullmatch(text) is not None


def is_gap_among(text: str, labels: Container[str]) -> bool:
    """In a column of labels, "None" and "unknown" are classes, and so is "-" beside "+"."""
    return text in GAPS or (is_gap(text) and not text.isalpha() and not (text == "-" and "+" in labels))


@lru_cache(maxsize=4096)
def read_number(text: str) -> Number | None:
    match = _NUMBER.fullmatch(text.translate(_PLAIN))
    if match is None or bool(match["close"]) != bool(match["open"] or match["inner"] == "("):
        return None
    digits = _SPACERS.sub("", match["digits"])
    sign = "-" if match["close"] or "-" in (match["sign"], match["inner"], match["trail"]) else ""
    point, comma = (
        float(sign + digits.replace(group, "").replace(",", ".") + (match["power"] or ""))
        if _WRITTEN[decimal].fullmatch(digits)
        else None
        for decimal, group in (".,", ",.")
    )
    return None if point is None and comma is None else Number(point, comma, match["before"] or match["after"] or "")


class DecimalMarks(NamedTuple):
    """What a file as a whole says about its decimal mark."""

    # Named by the user, or proved by the first rows.
    decimal: str | None = None
    named: bool = False
    separator: str | None = None
    # Whether 1.234 may well be more than a thousand here, so that no parser may take it for granted.
    points_in_doubt: bool = False

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]], separator: str | None, named: str | None) -> "DecimalMarks":
        numbers = [number for row in rows for cell in row if (number := read_number(cell))]
        proofs = {number.proves for number in numbers} - {None}
        if named or len(proofs) == 1:
            return cls(named or proofs.pop(), named is not None, separator)
        hundreds = any(number.point == number.comma and 100 <= abs(number.point or 0) < 1000 for number in numbers)
        return cls(None, False, separator, not proofs and (separator == ";" or (separator != "," and hundreds)))

    def assumed(self, unsure: Sequence[tuple[str, Number]], whole: Sequence[float]) -> str | None:
        """The mark for a column that proves none: its numbers are all like 12, or `unsure` like 1,234 or 1.234."""
        commas = any("," in text for text, _ in unsure)
        units = {number.unit for _, number in unsure}
        if self.decimal == self.separator == ",":
            # Quoted decimal commas say nothing about the columns that are not quoted.
            return "," if commas else "."
        if self.decimal is not None or not unsure:
            return self.decimal or "."
        # 987 beside 1,234 is a count that has passed a thousand.
        smallest = max(min(abs(number.point or 0), abs(number.comma or 0)) for _, number in unsure)
        counts = smallest < 100 <= max(whole, default=0) < 1000
        if commas:
            return "." if counts or units & {"$", "£"} else None
        return (
            "." if self.separator == "," else "," if counts else None if self.separator == ";" or "€" in units else "."
        )
