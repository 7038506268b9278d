"""Numbers as people write them."""

import re
from calendar import isleap
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

# Missing in any column; and what else is missing among numbers, though it could be a label.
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


def likely_decimal(rows: Iterable[Iterable[str]], separator: str | None) -> str | None:
    """The decimal mark that the rows prove, if they prove just one."""
    proofs = {number.proves for row in rows for cell in row if (number := read_number(cell))} - {None}
    if proofs == {","} and separator == ",":
        # Quoted decimal commas say nothing about the columns that are not quoted.
        return ",."
    return proofs.pop() if len(proofs) == 1 else None


def decimal_year(moment: datetime) -> float:
    """1 July 2020 is about 2020.5."""
    start = datetime(moment.year, 1, 1, tzinfo=moment.tzinfo)
    return moment.year + (moment - start).total_seconds() / (86400 * (365 + isleap(moment.year)))
