"""The look of the widgets, and their icons."""

import html
from functools import lru_cache
from typing import TypeVar

from PySide6.QtCore import QObject, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QLabel

from linviz.files.resources import RESOURCES
from linviz.panels.drawing.theme import Theme, faded
from linviz.render.fonts import font_family
from linviz.render.pens import pen

W = TypeVar("W", bound=QObject)

_SHEET = """
QMainWindow::separator {{ background: {rule}; width: 1px; height: 1px; }}
QMenuBar, QStatusBar, #transport {{ background: {panel}; }}
QMenuBar {{ border-bottom: 1px solid {rule}; }}
QMenuBar::item {{ padding: 4px 9px; background: transparent; }}
QMenuBar::item:selected {{ background: {wash}; }}
#transport, QStatusBar {{ border-top: 1px solid {rule}; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {ink}; color: {paper}; border: none; padding: 4px; }}
/* Windows and macOS have a font of their own for each of these, which outranks the application's. */
QMenu, QMenuBar, QAbstractItemView, QHeaderView, QMessageBox, QStatusBar, QToolTip {{
    font-family: "DejaVu Sans"; font-size: 12px; }}
QLabel[kind="heading"] {{ color: {muted}; font-size: 11px; font-weight: bold; }}
QLabel[kind="note"] {{ color: {muted}; font-size: 11px; }}
QLabel[kind="muted"] {{ color: {muted}; }}
QLabel[kind="alarm"] {{ color: {alarm}; }}
QLineEdit, QComboBox, QPushButton, QPlainTextEdit {{
    background: {paper}; border: 1px solid {rule}; border-radius: 5px; padding: 3px 5px; }}
QComboBox {{ padding-right: 18px; combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 0; }}
QComboBox QAbstractItemView {{ background: {paper}; border: 1px solid {rule}; outline: none; }}
QPushButton {{ padding: 4px 14px; }}
QPushButton:default {{ background: {accent}; border-color: {accent}; color: {paper}; }}
QPushButton#remedy {{ color: {accent}; border-color: {accent}; font-weight: bold; padding: 3px 12px; }}
QPushButton#remedy:hover {{ background: {wash}; }}
QPushButton:disabled {{ background: {panel}; border-color: {rule}; color: {rule}; }}
QPushButton:hover, QComboBox:hover, QLineEdit:hover {{ border-color: {muted}; }}
QLineEdit:focus, QComboBox:focus, QPushButton:focus, QToolButton:focus {{ border: 1px solid {accent}; }}
QPushButton:default:focus {{ border-color: {ink}; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; }}
QToolButton:hover, QToolButton:checked {{ background: {wash}; }}
QToolButton#more {{ color: {accent}; font-size: 11px; padding: 0 3px; }}
QToolButton#compare {{ color: {accent}; font-size: 10px; padding: 0; }}
QToolButton#more:checked {{ background: transparent; }}
QToolButton#play {{ background: {accent}; color: {paper}; padding: 4px 10px; font-weight: bold; }}
QCheckBox::indicator, QTableView::indicator, QListView::indicator {{
    width: 11px; height: 11px; border: 1px solid {muted}; border-radius: 3px; background: {paper}; }}
QCheckBox::indicator:checked, QTableView::indicator:checked, QListView::indicator:checked {{
    background: {accent}; border-color: {accent}; image: url("{tick}"); }}
QCheckBox::indicator:focus {{ border-color: {ink}; }}
#toast {{ background: {ink}; color: {paper}; border-radius: 8px; padding: 10px 16px; font-size: 18px; }}
QSlider {{ min-height: 20px; }}
QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {rule}; }}
QSlider::sub-page:horizontal {{ border-radius: 2px; background: {accent}; }}
QSlider::handle:horizontal {{
    width: 10px; margin: -5px 0; border-radius: 7px; background: {paper}; border: 2px solid {accent}; }}
QSlider::handle:horizontal:focus, QSlider::handle:horizontal:pressed {{ background: {accent}; }}
QTableView, QListView {{ border: 1px solid {rule}; gridline-color: {grid}; }}
QHeaderView::section {{ background: {panel}; color: {muted}; border: none; padding: 2px 5px; }}
QTableCornerButton::section {{ background: {panel}; border: none; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {rule}; }}
QTabBar::tab {{ padding: 6px 12px; color: {muted}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {ink}; border-color: {accent}; }}
QTabBar::tab:focus {{ background: {wash}; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {rule}; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 6px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
"""


def apply_style(application: QApplication, theme: Theme) -> None:
    if application.property("theme") == theme.name:
        return
    if application.property("theme") is None:
        application.setStyle("Fusion")
        font = QFont(font_family())
        font.setPixelSize(12)
        application.setFont(font)
    application.setProperty("theme", theme.name)
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel), QColor(theme.panel))
    colours = {
        theme.ink: (role.WindowText, role.Text, role.ButtonText),
        theme.paper: (role.Base, role.HighlightedText),
        theme.accent: (role.Highlight, role.Link, role.Accent),
        theme.muted: (role.PlaceholderText,),
        theme.grid: (role.AlternateBase,),
        theme.rule: (role.Mid,),
    }
    for colour, roles in colours.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in colours[theme.ink]:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(faded(theme.muted, 0.6)))
    application.setPalette(palette)
    application.setStyleSheet(
        _SHEET.format(**vars(theme), tick=(RESOURCES / "tick.svg").as_posix(), wash=faded(theme.accent, 0.16))
    )


# Outlines on a 16 × 16 grid, as x, y, x, y, …; those of three or more points are filled.
_ICONS: dict[str, tuple[tuple[float, ...], ...]] = {
    "play": ((4, 3, 13, 8, 4, 13),),
    "pause": ((4, 3, 6, 3, 6, 13, 4, 13), (10, 3, 12, 3, 12, 13, 10, 13)),
    "start": ((3, 3.5, 3, 12.5), (12.5, 4, 6, 8, 12.5, 12)),
    "end": ((13, 3.5, 13, 12.5), (3.5, 4, 10, 8, 3.5, 12)),
    "back": ((10, 3.5, 5.5, 8), (5.5, 8, 10, 12.5)),
    "forward": ((6, 3.5, 10.5, 8), (10.5, 8, 6, 12.5)),
    "add": ((8, 3, 8, 13), (3, 8, 13, 8)),
    "remove": ((4.5, 4.5, 11.5, 11.5), (11.5, 4.5, 4.5, 11.5)),
    "dot": ((8, 8),),
}


@lru_cache(maxsize=64)
def icon(name: str, colour: str) -> QIcon:
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setPen(pen(colour, 1.8))
        painter.setBrush(QColor(colour))
        for outline in _ICONS[name]:
            points = [QPointF(x, y) for x, y in zip(outline[::2], outline[1::2], strict=True)]
            painter.drawPolygon(points) if len(points) > 1 else painter.drawEllipse(points[0], 4.5, 4.5)
    return QIcon(pixmap)


def label(text: str = "", kind: str = "", wrap: bool = False) -> QLabel:
    """Every label is made here, so that no column name or caption is ever taken for markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


def tooltip(text: str) -> str:
    """Tooltips cannot be told to stay plain, so they are escaped."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def setup(widget: W, **properties: object) -> W:
    """`widget` with these Qt properties set. Constructors take them too, but their type stubs leave most out."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    return widget
