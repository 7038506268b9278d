"""Exported data reads back as it was."""

import codecs

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import linviz
from linviz.core.base.jobs import finish
from linviz.core.data.table import Column
from linviz.files.csv_out import write_columns


def exported(columns, folder):
    return finish(write_columns(columns, folder / "out.csv"))


def test_dates_are_written_as_dates_after_a_byte_order_mark(tmp_path):
    dates = ["2020-02-29", "2021-07-01 12:30", "", "1969-12-31 23:59:59", "2024-01-01 00:00:00.250"]
    text = "größe,y\n" + "".join(f"{date},{y}.5\n" for y, date in enumerate(dates))
    (tmp_path / "in.csv").write_text(text, "utf-8")
    path = exported(linviz.make_scene(tmp_path / "in.csv").table.columns, tmp_path)
    assert path.read_bytes() == codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


@given(st.lists(st.floats(1000, 10_000, exclude_max=True), min_size=3, max_size=3))
def test_any_dragged_date_reads_back_exactly(tmp_path, years):
    columns = [Column("day", np.array(years), dates=True), Column("y", np.array([1.5, 2, 4]))]
    read = linviz.make_scene(exported(columns, tmp_path), x="day", y="y", scale="none").table["day"]
    assert read.dates and read.values.tolist() == years


def test_a_column_that_leaves_the_calendar_stays_in_years(tmp_path):
    path = exported([Column("day", np.array([2020.5, -3.0]), dates=True)], tmp_path)
    assert path.read_text("utf-8-sig").split() == ["day", "2020.5", "-3.0"]


def test_a_trace_has_no_byte_order_mark(command, tmp_path):
    command("run", "six-points", "--trace", "trace.csv")
    assert (tmp_path / "trace.csv").read_bytes().startswith(b"run,")
