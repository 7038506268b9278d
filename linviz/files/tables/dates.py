"""Dates as people write them, in years."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from linviz.core.base.errors import InputError
from linviz.files.years import decimal_year

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>(?:{'|'.join(_MONTHS)})(?:r?uary|ch|il|e|y|ust|t|t?ember|ober)?)\.?"
_TIME = r"(?:,?[ T](?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[AP]M)?)?"
_YEAR = r"(?P<year>\d{4})"

_ISO = re.compile(r"\d{4}-\d\d-\d\d.*")
# Forms that say which part is the month.
_PLAIN_FORMS = [
    re.compile(form + _TIME, re.I)
    for form in (
        rf"{_YEAR}[-/](?P<month>\d\d?)",
        rf"(?P<month>\d\d?)/{_YEAR}",
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        rf"(?:(?P<day>\d\d?)\.?[-/ ])?{_MONTH}[-/ ]{_YEAR}",
        rf"{_MONTH} (?P<day>\d\d?),? {_YEAR}",
    )
]
_DAY_FIRST = re.compile(rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}{_TIME}", re.I)
_MONTH_FIRST = re.compile(rf"(?P<month>\d\d?)[-/.](?P<day>\d\d?)[-/.]{_YEAR}{_TIME}", re.I)
_SHORT_YEAR = re.compile(rf"\d\d?[-/.](?:\d\d?|[a-z]{{3}})[-/.]\d\d(?:[ T].*)?|{_MONTH}-\d\d", re.I)
_TIME_ALONE = re.compile(r"\d\d?:\d\d.*")
_ODD_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T].*)?")
_SEASON = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_REMEDY = "Write them as YYYY-MM-DD to use it."


def looks_like_date(text: str) -> bool:
    """Or like a time. It may still be one that `read_years` refuses."""
    forms = (_ISO, *_PLAIN_FORMS, _DAY_FIRST, _SHORT_YEAR, _TIME_ALONE, _ODD_DATE)
    return any(form.fullmatch(text) for form in forms)


def read_years(name: str, texts: Sequence[str]) -> list[float]:
    """The dates of the column `name`. One day past the 12th proves whether all have the day or the month first."""
    if all(map(_is_season, texts)):
        raise InputError(f"“{name}” holds dates such as {texts[0]}, which could be months or two years. {_REMEDY}")
    day_first = [_year(text, _DAY_FIRST) for text in texts]
    open_order = any(_DAY_FIRST.fullmatch(text) for text in texts)
    month_first = [_year(text, _MONTH_FIRST) for text in texts] if open_order else day_first
    whole_readings = [years for years in (day_first, month_first) if None not in years]
    if not whole_readings or whole_readings[0] != whole_readings[-1]:
        raise InputError(f"“{name}” holds dates {_obstacle(texts, day_first, month_first)}. {_REMEDY}")
    return [year for year in whole_readings[0] if year is not None]


def _obstacle(texts: Sequence[str], day_first: list[float | None], month_first: list[float | None]) -> str:
    for text, one, other in zip(texts, day_first, month_first, strict=True):
        if one is None and other is None:
            if _SHORT_YEAR.fullmatch(text):
                return f"such as {text:.40}, whose year has no century"
            return f"or times such as {text:.40}, which is no day of the calendar"
    if None in day_first:
        month_proof = texts[day_first.index(None)]
        day_proof = texts[month_first.index(None)]
        return f"with the day first ({day_proof}) and with the month first ({month_proof})"
    unsure = next(text for text, one, other in zip(texts, day_first, month_first, strict=True) if one != other)
    return f"such as {unsure}, and none of them shows whether the day or the month comes first"


def _is_season(text: str) -> bool:
    """As in 2010-11, 2011-12."""
    match = _SEASON.fullmatch(text)
    return match is not None and int(match[2]) == (int(match[1]) + 1) % 100


def _year(text: str, order: re.Pattern[str]) -> float | None:
    try:
        if _ISO.fullmatch(text) and not text.upper().endswith("M"):
            return decimal_year(datetime.fromisoformat(text))
        for form in (order, *_PLAIN_FORMS):
            if match := form.fullmatch(text):
                return decimal_year(_moment(match.groupdict()))
    except (ValueError, OverflowError):
        return None
    return None


def _moment(parts: dict[str, str]) -> datetime:
    month = int(parts["month"]) if parts["month"].isdecimal() else _MONTHS.index(parts["month"][:3].lower()) + 1
    day = int(parts.get("day") or 1)
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    minute = datetime(int(parts["year"]), month, day, hour, int(parts["minute"] or 0))
    return minute + timedelta(seconds=float(parts["second"] or 0))
