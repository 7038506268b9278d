"""The bar with Play, the scrubber and the lesson's pages."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QSizePolicy, QToolButton

from linviz.core.base.text import with_native_keys
from linviz.gui.style import icon, label, setup, tooltip
from linviz.gui.widgets.inputs import Choice, Slider
from linviz.panels.drawing.theme import Theme
from linviz.session.playback import SPEEDS
from linviz.session.run_commands import remedy_on_show
from linviz.session.session import Session

_ICONS = {"start": "start", "back": "back", "step": "forward", "end": "end", "previous": "back", "next": "forward"}


class Transport(QFrame):
    def __init__(self, session: Session, actions: Mapping[str, QAction]) -> None:
        super().__init__()
        self.setObjectName("transport")
        self._session = session
        self.buttons = {name: _button(actions[name]) for name in ("play", *_ICONS)}
        self.play = self.buttons["play"]
        self.play.setObjectName("play")
        self.play.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.play.setFixedWidth(92)
        self.scrubber = Slider("Step")
        self.speed = Choice("Speed")
        self._page = label()
        self.scrubber.moved.connect(lambda step, _: session.playback.seek(step))
        self.scrubber.sliderReleased.connect(self._show_step)
        self.speed.fill([(f"{speed:g}× speed", speed) for speed in SPEEDS])
        self.speed.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.speed.setFixedWidth(106)
        self.speed.chosen.connect(session.playback.set_speed)
        self.remedy = setup(QPushButton(), objectName="remedy", focusPolicy=Qt.FocusPolicy.NoFocus, visible=False)
        self.remedy.clicked.connect(actions["remedy"].trigger)
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 6, 12, 6)
        row.setSpacing(4)
        for name in ("play", "start", "back", "step", "end"):
            row.addWidget(self.buttons[name])
        row.addSpacing(6)
        row.addWidget(self.scrubber, 1)
        row.addSpacing(6)
        for widget in (self.remedy, self.speed, self.buttons["previous"], self._page, self.buttons["next"]):
            row.addWidget(widget)
        session.playback.changed.connect(self._show_step)
        session.scene_changed.connect(self._show_page)
        self._show_page()

    def set_theme(self, theme: Theme) -> None:
        self._icons = {"Play": icon("play", theme.paper), "Pause": icon("pause", theme.paper)}
        for name, picture in _ICONS.items():
            self.buttons[name].setIcon(icon(picture, theme.ink))
        self.play.setText("")
        self._show_step()

    def _show_step(self) -> None:
        playback = self._session.playback
        if (text := "Pause" if playback.playing else "Play") != self.play.text():
            self.play.setText(text)
            self.play.setIcon(self._icons[text])
        self.scrubber.setMaximum(playback.last)
        self.scrubber.setValue(playback.step)
        self.speed.select(playback.speed)
        # Not under a drag of the scrubber, which would change its length beneath the pointer.
        if not self.scrubber.isSliderDown():
            self._show_remedy()

    def _show_remedy(self) -> None:
        results = self._session.results
        remedy = remedy_on_show(self._session)
        self.remedy.setVisible(remedy is not None)
        if results is not None and remedy is not None:
            self.remedy.setText(results.scene.letters.spelled(remedy.label))
            reason = next(each.trace.note for each in results.variants if each.trace.remedy == remedy)
            note = f"{reason} ({with_native_keys('Ctrl+M')})"
            self.remedy.setToolTip(tooltip(results.scene.letters.spelled(note)))

    def _show_page(self) -> None:
        lesson, position, *_ = self._session.document.state
        self._page.setText(f"Scene {position + 1} of {len(lesson.scenes)}")
        for widget in (self._page, self.buttons["previous"], self.buttons["next"]):
            widget.setVisible(len(lesson.scenes) > 1)


def _button(action: QAction) -> QToolButton:
    button = setup(QToolButton(), focusPolicy=Qt.FocusPolicy.NoFocus, iconSize=QSize(16, 16))
    button.setAccessibleName(action.iconText())
    button.setToolTip(tooltip(f"{action.iconText()} ({action.shortcut().toString()})"))
    button.clicked.connect(action.trigger)
    return button
