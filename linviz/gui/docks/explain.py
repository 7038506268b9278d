"""The dock that explains the numbers: the objective, this step's arithmetic, and each row's share."""

from functools import lru_cache

from PySide6.QtCore import QByteArray, QRectF, QSizeF, Qt
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent, QShowEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QScrollArea, QTabWidget, QWidget

from linviz.core.base.jobs import Work
from linviz.core.data.inputs import is_category
from linviz.engine.explanation import Ledger, ledger, objective_latex, worked_step
from linviz.gui.docks.data_editor import DataEditor
from linviz.gui.faults import guarded
from linviz.gui.style import label, setup
from linviz.gui.widgets.form import column
from linviz.gui.widgets.tables import SheetView
from linviz.gui.widgets.worked_step import SetStep, WorkedStepView, set_step
from linviz.scene import Scene
from linviz.session.controls.numerals import computed_number, shown_cell, shown_number
from linviz.session.controls.parts import Sheet
from linviz.session.session import Session

# The most room that the objective may take, in pixels.
TALLEST = 220
_NO_ROWS = "There are no rows."

# The objective's lines, the worked step, the table of rows and the lines below that.
Explanation = tuple[list[bytes], SetStep, Sheet, str]


@lru_cache(maxsize=32)
def typeset(latex: str, colour: str) -> bytes:
    from ziamath.config import config
    from ziamath.zmath import Latex

    # Qt draws nothing from SVG 2's <symbol>.
    config.svg2 = False
    return str(Latex(latex, size=17, color=colour).svg()).encode()


@guarded
class Formula(QWidget):
    """Lines of typeset mathematics, shrunk if they are too wide or too tall."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Objective")
        self._lines: list[bytes] = []
        self._height = 0.0
        self._renderers: list[QSvgRenderer] = []

    def show_lines(self, lines: list[bytes]) -> None:
        if lines != self._lines:
            self._lines = lines
            self._renderers = [QSvgRenderer(QByteArray(line)) for line in lines]
            self._height = sum(line.viewBoxF().height() + 8 for line in self._renderers)
            self.setFixedHeight(round(min(self._height, TALLEST)))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            y = 0.0
            shrink = TALLEST / max(self._height, TALLEST)
            for line in self._renderers:
                size: QSizeF = line.viewBoxF().size() * min(shrink, self.width() / max(line.viewBoxF().width(), 1))
                line.render(painter, QRectF((self.width() - size.width()) / 2, y + 4, size.width(), size.height()))
                y += size.height() + 8 * shrink


@guarded
class Explain(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(minimumWidth=384)
        self._session = session
        self.formula = Formula()
        self.tabs = setup(QTabWidget(), accessibleName="Explanations")
        self.step = WorkedStepView()
        self.step.width_changed.connect(self.refresh)
        self._type_size = 13
        scrolling = setup(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.TabFocus)
        scrolling.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Or its coming and going would change the width, and so what needs it.
        scrolling.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        scrolling.setWidget(self.step)
        self.points = SheetView("Each row's loss", fitted=True)
        self.totals = label(wrap=True)
        self.data = DataEditor(session)
        self.copy_step = QPushButton("Copy")
        self.copy_points = QPushButton("Copy")
        self.copy_step.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.step.text))
        self.copy_points.clicked.connect(
            lambda: QGuiApplication.clipboard().setText(f"{self.points.text()}\n\n{self.totals.text()}")
        )
        self.tabs.addTab(_page(scrolling, label(), self.copy_step), "This step")
        self.tabs.addTab(_page(self.points, self.totals, self.copy_points), "Points")
        self.tabs.addTab(self.data, "Data")
        self.tabs.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        column(self, self.formula, self.tabs, margin=8)
        session.playback.changed.connect(self.refresh)

    def set_large(self, large: bool) -> None:
        self._type_size = 19 if large else 13
        self.setMinimumWidth(520 if large else 384)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        results = self._session.results
        step = self._session.playback.step
        if not self.isVisible():
            return
        if results is None:
            self._session.runner.cancel("explain")
            self._show(([], SetStep(), Sheet(), _NO_ROWS))
            return
        colour = self.palette().text().color().name()
        width = self.step.width()
        size = self._type_size

        def explanation() -> Work[Explanation]:
            lines = [typeset(line, colour) for line in objective_latex(results.scene)]
            worked = yield from set_step(worked_step(results, step), width, size, colour)
            found = ledger(results, step)
            if found is None:
                return lines, worked, Sheet(), _NO_ROWS
            return lines, worked, _sheet(found, results.scene), "\n".join(found.lines)

        self._session.runner.submit("explain", explanation(), self._show, self._session.complain)

    def _show(self, explanation: Explanation) -> None:
        lines, worked, rows, totals = explanation
        self.formula.show_lines(lines)
        self.step.show_step(worked)
        self.totals.setText(totals)
        self.points.show_sheet(rows)


def _sheet(found: Ledger, scene: Scene) -> Sheet:
    headings = list(found.columns)
    first, last = scene.features[0], scene.features[-1]
    sources = {"x": first, "x1": first, "x2": last, "y": scene.target}

    def cell(row: int, position: int) -> str:
        heading = headings[position]
        source = scene.table[sources[heading]] if sources.get(heading) in scene.table.names else None
        if source is not None and (source.dates or is_category(source)):
            return shown_cell(source, found.origin[row])
        value = float(found.columns[heading][row])
        # The data reads as in its own table, except that labels stay the 0 and 1 that the model sees.
        text = computed_number(value) if source is None else shown_number(value)
        return text.replace("-", "−")

    return Sheet(headings, len(found.origin), cell, lambda row: str(found.origin[row] + 1))


def _page(body: QWidget, footer: QWidget, button: QPushButton) -> QWidget:
    page = QWidget()
    row = QHBoxLayout()
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    row.addWidget(footer, 1)
    row.addWidget(button, 0, Qt.AlignmentFlag.AlignBottom)
    layout = column(page, body)
    layout.setContentsMargins(0, 6, 0, 0)
    layout.addLayout(row)
    return page
