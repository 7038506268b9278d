"""Traces and data as CSV, at full precision."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from linviz.core.objective import EFFORT
from linviz.core.table import Column
from linviz.core.trace import Trace
from linviz.core.work import Progress, Work
from linviz.files.disk import replacing

_CHUNK = 2000

Cell = str | float | None


def inert(cell: Cell) -> Cell:
    """A spreadsheet runs text that starts like a formula; a leading apostrophe keeps it text."""
    if isinstance(cell, str):
        return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) and len(cell) > 1 else cell
    return None if cell != cell else cell


def _write(path: Path, header: Sequence[str], chunks: Iterable[Sequence[Sequence[Cell]]], rows: int) -> Work[Path]:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, header))
        written = 0
        for chunk in chunks:
            writer.writerows(map(inert, row) for row in chunk)
            written += len(chunk)
            yield Progress(written / rows)
    return path


def write_traces(traces: Sequence[Trace], names: Sequence[str], path: Path) -> Work[Path]:
    """One row for each step of each run."""

    def chunks() -> Iterable[Sequence[Sequence[Cell]]]:
        for run, trace in enumerate(traces, 1):
            size = _CHUNK if trace.measured.all() else 1 + EFFORT // trace.problem.cost
            for first in range(0, trace.steps + 1, size):
                rows = slice(first, first + size)
                parts = [
                    trace.thetas[rows],
                    *trace.readings(rows).values(),
                    trace.evaluations[rows],
                    trace.epochs[rows],
                ]
                yield [
                    [run, trace.optimizer.name, n, *row] for n, row in enumerate(np.column_stack(parts).tolist(), first)
                ]

    header = ["run", "optimizer", "step", *names, *traces[0].recorded, "evaluations", "epochs"]
    return _write(path, header, chunks(), sum(trace.steps + 1 for trace in traces))


def write_columns(columns: Sequence[Column], path: Path) -> Work[Path]:
    rows = len(columns[0].values)
    chunks = (
        list(zip(*(column.cells(slice(first, first + _CHUNK)) for column in columns), strict=True))
        for first in range(0, rows, _CHUNK)
    )
    return _write(path, [column.name for column in columns], chunks, rows)
