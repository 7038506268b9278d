"""Dates in every ordinary form give the years that pandas' calendar gives."""

import pandas as pd
import pytest
from pytest import approx

import linviz
from tests.files.cells import chosen

DAYS = pd.to_datetime(["2020-02-03 00:30", "2020-07-15 12:00", "2021-12-01 18:45"])


def table(dates):
    return "when;y\n" + "".join(f"{date};{y}.5\n" for y, date in enumerate(dates))


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m",
        "%m/%Y",
        "%b %Y",
        "%Y/%m/%d",
        "%m/%d/%Y",
        "%d/%m/%Y",
        "%d.%m.%Y %H:%M",
        "%m/%d/%Y %I:%M:%S %p",
        "%d-%b-%Y",
        "%B %d, %Y",
    ],
)
def test_dates_become_years(read, form):
    written = DAYS.strftime(form)
    days = pd.to_datetime(written, format=form)
    elapsed = days.day_of_year - 1 + (days.hour + days.minute / 60) / 24
    years = days.year + elapsed / (365 + days.is_leap_year)
    assert chosen(read(table(written)))[0] == approx(list(years), abs=1e-9)


@pytest.mark.parametrize(
    ("dates", "words"),
    [
        (["1/1/2021", "2/1/2021", "3/1/2021"], "2/1/2021, and none of them shows whether the day or the month"),
        (["13/1/2021", "1/14/2021"], r"day first \(13/1/2021\) and with the month first \(1/14/2021\)"),
        (["1/15/21", "2/15/21"], "no century"),
        (["2021-02-28", "2021-02-30"], "2021-02-30, which is no day"),
        (["2009-10", "2010-11", "2011-12"], "months or two years"),
    ],
)
def test_unclear_dates_are_refused_with_the_cause(read, dates, words):
    with pytest.raises(linviz.InputError, match=words):
        read(table(dates))


def test_a_word_before_a_year_is_a_label(read):
    assert read("x,term\n1,Fall 2020\n2,Spring 2021\n4,Fall 2020\n").positive_label == "Spring 2021"


def test_a_flawed_first_row_with_a_date_is_no_row_of_units(read):
    with pytest.raises(linviz.InputError, match="“about 5” in data row 1"):
        read("day,sales\n1/15/2021,about 5\n2/15/2021,7\n3/15/2021,8\n")


def test_a_date_is_guessed_before_a_constant(read):
    assert read("day,sales,remark\n2021-01,5,seen\n2021-02,7,seen\n2021-03,8,seen\n").target == "sales"
