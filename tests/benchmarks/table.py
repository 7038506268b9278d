"""Opening a million-row CSV, against pandas."""

import tempfile
from pathlib import Path

import pandas as pd

import linviz
from tests.benchmarks.timing import best, data, row


def write_table(path, rows=1_000_000, **options):
    X, y = data(rows, 2)
    frame = pd.DataFrame({"length": X[:, 0], "width": X[:, 1], "mass": y, "kind": ["ash", "elm"] * (rows // 2)})
    frame.to_csv(path, index=False, float_format="%.6f", **options)


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for what, options in {"plain": {}, "semicolons and decimal commas": {"sep": ";", "decimal": ","}}.items():
            write_table(path, **options)
            baseline = best(lambda options=options: pd.read_csv(path, **options))
            row(f"1,000,000 rows, {what}", best(lambda: linviz.make_scene(path)), baseline, at_most=2)
