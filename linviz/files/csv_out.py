"""Traces and data as CSV, at full precision."""

import csv
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from linviz.core.base.jobs import Progress, Work
from linviz.core.data.table import Column
from linviz.core.objectives.base import EFFORT
from linviz.core.training.trace import Trace
from linviz.files.disk import replacing
from linviz.files.years import in_calendar, iso_date

_CHUNK = 2000
# Without the byte-order mark, Excel takes names and labels for Windows-1252.
FOR_EXCEL = "utf-8-sig"

Cell = str | float | None


def inert(cell: Cell) -> Cell:
    """A spreadsheet runs text that starts like a formula; a leading apostrophe keeps it text."""
    if isinstance(cell, str):
        # Not every writer quotes a bare carriage return, and what follows it would start a row.
        cell = cell.replace("\r\n", "\n").replace("\r", "\n")
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell) > 1 else cell
    return None if cell != cell else cell


def _write(
    path: Path, header: Sequence[str], chunks: Iterable[Sequence[Sequence[Cell]]], rows: int, encoding: str = "utf-8"
) -> Work[Path]:
    with replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, header))
        written = 0
        for chunk in chunks:
            writer.writerows(map(inert, row) for row in chunk)
            written += len(chunk)
            yield Progress(written / rows)
    return path


def csv_text(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


def write_rows(header: Sequence[str], rows: Sequence[Sequence[Cell]], path: Path) -> Work[Path]:
    return _write(path, header, [rows], len(rows), encoding=FOR_EXCEL)


def write_traces(variants: Mapping[str, Sequence[Trace]], path: Path) -> Work[Path]:
    """One row for each step of each run. The runs are given by their variant's label, or under "" if there is none."""
    every = [(label, run, trace) for label, traces in variants.items() for run, trace in enumerate(traces, 1)]
    names = dict.fromkeys(name for _, _, trace in every for name in trace.problem.names)
    readings = dict.fromkeys(name for _, _, trace in every for name in trace.recorded)
    compared = [] if "" in variants else ["variant"]

    def chunks() -> Iterable[Sequence[Sequence[Cell]]]:
        for label, run, trace in every:
            size = _CHUNK if trace.measured.all() else 1 + EFFORT // trace.problem.cost
            whose: list[Cell] = [*([label] if compared else []), run, trace.optimizer.name]
            for first in range(0, trace.steps + 1, size):
                rows = slice(first, first + size)
                gaps = np.full(len(trace.epochs[rows]), np.nan)
                own = dict(zip(trace.problem.names, trace.thetas[rows].T, strict=True))
                measured = trace.readings(rows)
                columns = [*(own.get(name, gaps) for name in names), *(measured.get(name, gaps) for name in readings)]
                table = np.column_stack([*columns, trace.evaluations[rows], trace.epochs[rows]])
                yield [[*whose, step, *row] for step, row in enumerate(table.tolist(), first)]

    header = [*compared, "run", "optimizer", "step", *names, *readings, "evaluations", "epochs"]
    return _write(path, header, chunks(), sum(trace.steps + 1 for _, _, trace in every))


def write_columns(columns: Sequence[Column], path: Path) -> Work[Path]:
    rows = len(columns[0].values)
    dated = [_has_dates(column) for column in columns]

    def chunks() -> Iterable[Sequence[Sequence[Cell]]]:
        for first in range(0, rows, _CHUNK):
            part = slice(first, first + _CHUNK)
            cells = [
                _date_cells(column, part) if as_dates else column.cells(part)
                for column, as_dates in zip(columns, dated, strict=True)
            ]
            yield list(zip(*cells, strict=True))

    return _write(path, [column.name for column in columns], chunks(), rows, encoding=FOR_EXCEL)


def _has_dates(column: Column) -> bool:
    """With one value outside the calendar all stay numbers, since a mixture could not be read back."""
    if not column.dates or column.missing == len(column.values):
        return False
    return in_calendar(np.nanmin(column.values)) and in_calendar(np.nanmax(column.values))


def _date_cells(column: Column, rows: slice) -> list[Cell]:
    return [None if math.isnan(years) else iso_date(years) for years in column.values[rows].tolist()]
