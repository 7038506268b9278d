"""From starting Python to the first painted heatmap, against a bare pyqtgraph window."""

import compileall

import linviz
from tests.benchmarks.timing import best, python, row

BARE = """
import os, PySide6.QtWidgets, pyqtgraph as pg
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
app = pg.mkQApp()
plot = Plot()
plot.resize(1280, 720)
plot.show()
app.exec()
"""
OURS = """
import os, sys
from linviz.cli import main
import gc; gc.disable()  # As `linviz` does before it imports the window.
from linviz.render.figure import FigurePainter
paint = FigurePainter.paint
def painted(figures, painter, figure, *arguments):
    paint(figures, painter, figure, *arguments)
    if figure.panel("model").results.heatmap is not None:
        os._exit(0)
    return True
FigurePainter.paint = painted
main()
"""


def main():
    # As an installation has it, and pyqtgraph too.
    compileall.compile_dir(linviz.__path__[0], quiet=1)
    row(
        "launch to painted heatmap",
        best(lambda: python("-c", OURS), 5),
        best(lambda: python("-c", BARE), 5),
        at_most=1.25,
    )
