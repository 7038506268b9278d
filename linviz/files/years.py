"""Dates as the numbers that a column holds for them, and back."""

import math
from calendar import isleap
from datetime import MAXYEAR, MINYEAR, datetime, timedelta

_DAY = timedelta(days=1)
# The parts of a day that a time can be written to, coarsest first, by `isoformat`'s names for them.
_PRECISIONS = {
    "minutes": timedelta(minutes=1),
    "seconds": timedelta(seconds=1),
    "milliseconds": timedelta(milliseconds=1),
    "microseconds": timedelta(microseconds=1),
}


def decimal_year(moment: datetime) -> float:
    """1 July 2020 is about 2020.5."""
    start = datetime(moment.year, 1, 1, tzinfo=moment.tzinfo)
    return moment.year + (moment - start) / _length_of(moment.year)


def in_calendar(years: float) -> bool:
    """A point can be dragged to where there is no date."""
    return MINYEAR <= years < MAXYEAR + 1


def iso_date(years: float) -> str:
    """The shortest ISO date, with a time if it needs one, that is read as this very number."""
    year = math.floor(years)
    start = datetime(year, 1, 1)
    elapsed = (years - year) * _length_of(year)
    # Rounding up would leave the calendar on its last day.
    room = datetime.max - start

    def nearest(unit: timedelta) -> datetime:
        units = min(round(elapsed / unit), room // unit)
        return start + units * unit

    day = nearest(_DAY)
    if decimal_year(day) == years:
        return day.date().isoformat()
    exact = (name for name, unit in _PRECISIONS.items() if decimal_year(nearest(unit)) == years)
    precision = next(exact, "microseconds")
    # Spreadsheets take a space between date and time, but not a T.
    return nearest(_PRECISIONS[precision]).isoformat(" ", precision)


def _length_of(year: int) -> timedelta:
    return (365 + isleap(year)) * _DAY
