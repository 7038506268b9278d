"""The main window: it puts the parts together."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QStatusTipEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QTabWidget, QWidget

from linviz.files.lessons import lessons
from linviz.gui.actions import commands
from linviz.gui.clock import Clock
from linviz.gui.dialogs.exercise import ExerciseDialog
from linviz.gui.dialogs.help import show_about, show_help
from linviz.gui.dialogs.speaker_notes import SpeakerNotes
from linviz.gui.docks.controls import ControlsView
from linviz.gui.docks.dock import Dock
from linviz.gui.docks.explain import Explain
from linviz.gui.docks.lesson_editor import LessonEditor
from linviz.gui.faults import explain, guarded
from linviz.gui.files.exports import Exports
from linviz.gui.files.opening import Opening
from linviz.gui.files.saving import Saving
from linviz.gui.menus import Menus
from linviz.gui.preferences import Preferences
from linviz.gui.style import apply_style
from linviz.gui.widgets.exercise_bar import ExerciseBar
from linviz.gui.widgets.figure_view import FigureView
from linviz.gui.widgets.form import column
from linviz.gui.widgets.status import StatusBar
from linviz.gui.widgets.transport import Transport
from linviz.gui.widgets.typed import accepts_typed
from linviz.gui.worker import Worker
from linviz.panels.arrangement import slots, wants_solids
from linviz.render.fonts import MEASURE
from linviz.render.mesh import Renderer
from linviz.scene import Lesson
from linviz.scene.edits import with_view
from linviz.scene.points import blank_scene
from linviz.session.controls.controls import Controls
from linviz.session.document import Document
from linviz.session.lesson_commands import begin_trial
from linviz.session.session import Session
from linviz.session.stage import Stage

# The width from which on there is room for a dock on each side.
WIDE = 1500


@guarded
class Window(QMainWindow):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.preferences = Preferences(self)
        self._style()
        self.worker = Worker(self)
        self.renderer = Renderer(self)
        self.session = session = Session(document, self.worker, explain)
        self.stage = Stage(session, MEASURE, self.renderer.ready)
        self._clock = Clock(self, session.playback)
        self.view = FigureView(self.stage, self.renderer)
        self.status = StatusBar(session, self)
        controls = Controls(self.stage, MEASURE)
        self.controls = ControlsView(session, controls)
        self.explain = Explain(session)
        self.lesson_editor = LessonEditor(session)
        self.saving = Saving(self, session, self.preferences)
        self.opening = Opening(self, session, self.preferences, self.saving)
        self.exports = Exports(self, session, self.preferences, self.saving, self.renderer)
        self.docks = {
            "controls": self._dock("Controls", self.controls, Qt.DockWidgetArea.LeftDockWidgetArea),
            "explain": self._dock("Explanations", self.explain, Qt.DockWidgetArea.RightDockWidgetArea),
            "lesson": self._dock("Lesson", self.lesson_editor, Qt.DockWidgetArea.RightDockWidgetArea),
        }
        self.menus = Menus(self, session, commands(self))
        self.menus.add_recent(self.preferences, self.opening.open_path)
        self.transport = Transport(session, self.menus.actions)
        self.exercise_bar = ExerciseBar(session, self.view)
        self.speaker_notes: SpeakerNotes | None = None
        centre = QWidget()
        column(centre, self.view, self.exercise_bar, self.transport, spacing=0).setStretch(0, 1)
        self.setCentralWidget(centre)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setStatusBar(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self._may_close = False
        # Whether the explanations have taken the lesson editor's place.
        self._editor_waits = False
        self._before_presenting = (QByteArray(), QByteArray())
        self.stage.hinted.connect(self.status.hint)
        controls.data.table_wanted.connect(self.opening.use_table)
        controls.data.test_wanted.connect(self.opening.use_test_table)
        self.lesson_editor.exercise_wanted.connect(self.edit_exercise)
        self.lesson_editor.borrowing_wanted.connect(self.borrow_page)
        self.exercise_bar.trial_wanted.connect(self._try_as_a_student)
        session.opened.connect(self._lock_exercises)
        self.preferences.look_changed.connect(self._show_look)
        session.scene_changed.connect(self._show_scene)
        session.results_changed.connect(lambda: self.menus.refresh("remedy"))
        session.edited.connect(self._check_solids)
        self._check_solids()
        self._restore_layout()
        self._lock_exercises()
        self._show_look()
        self._show_scene()
        self.view.setFocus()

    def _dock(self, title: str, content: QWidget, area: Qt.DockWidgetArea) -> Dock:
        dock = Dock(title, content, self.view)
        self.addDockWidget(area, dock)
        dock.setVisible(content is self.controls)
        return dock

    def _restore_layout(self) -> None:
        geometry, state = (self.preferences.store.value(key) for key in ("geometry", "state"))
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableGeometry().size()
            self.resize((room * 0.85).expandedTo(QSize(1280, 720)).boundedTo(room))
            if room.width() < 1400 or room.height() < 800:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if isinstance(state, QByteArray):
            self.restoreState(state)
            # Left open unnoticed, it would make every change in the next lecture a part of the page.
            self.docks["lesson"].hide()

    def _try_as_a_student(self) -> None:
        self.toggle_dock("lesson", False)
        begin_trial(self.session)

    def _lock_exercises(self) -> None:
        """An editor that was left open would let a student change what is fixed, and be marked down for it."""
        self._editor_waits = False
        if self.session.document.lesson.task_pages and not self.docks["lesson"].isHidden():
            self.docks["lesson"].hide()

    def _style(self) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        apply_style(application, self.preferences.theme)

    def _show_look(self) -> None:
        theme = self.preferences.theme
        self._style()
        self.stage.set_look(theme, self.stage.presenting)
        self.transport.set_theme(theme)
        self.controls.refresh()
        self.explain.refresh()

    def _show_scene(self) -> None:
        document = self.session.document
        scene = self.session.scene
        name = document.path.name if document.path else document.lesson.title or (scene.formula and "Formula")
        self.setWindowTitle(f"{name or scene.table.title}{' •' * document.unsaved} – linviz".replace("[*]", "[*][*]"))
        if not self.session.continuing:
            self.menus.refresh()

    def in_front(self, name: str) -> bool:
        # Qt moves a dock that is behind another's tab out of the window.
        dock = self.docks[name]
        return dock.isVisible() and (dock.isFloating() or self.rect().intersects(dock.geometry()))

    def toggle_dock(self, name: str, shown: bool | None = None) -> None:
        """The explanations and the lesson editor take turns: on the right or, if narrow, as a tab on the left."""
        dock = self.docks[name]
        shown = not self.in_front(name) if shown is None else shown
        if name == "explain" and not shown and self._editor_waits:
            self.toggle_dock("lesson", True)
            return
        if name != "controls":
            self._editor_waits = name == "explain" and (self._editor_waits or not self.docks["lesson"].isHidden())
            for other in ("explain", "lesson"):
                self.removeDockWidget(self.docks[other])
            self.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, dock)
            if self.width() < WIDE and not self.stage.presenting:
                self.tabifyDockWidget(self.docks["controls"], dock)
        dock.setVisible(shown)
        (dock if shown else self.docks["controls"]).raise_()
        if not shown:
            self.resizeDocks([self.docks["controls"]], [self.controls.minimumWidth()], Qt.Orientation.Horizontal)

    def toggle_solid(self, slot: str) -> None:
        solid = {slot} ^ set(self.session.scene.view.solid)
        if slot not in solid or self.renderer.ready():
            self.session.edit("3D", lambda scene: with_view(scene, solid=sorted(solid)))
        else:
            self.menus.actions[f"solid-{slot}"].setText(f"{slots()[slot].title()} in 3D (no OpenGL here)")
            self._tell_why_flat()

    def _check_solids(self) -> None:
        if wants_solids(self.session.scene) and not self.renderer.ready():
            # Later, or the status bar would take the edit for having put it right.
            QTimer.singleShot(0, self, self._tell_why_flat)

    def _tell_why_flat(self) -> None:
        self.session.told.emit(self.renderer.obstacle or "", True)

    def start_blank(self, classes: int) -> None:
        def start() -> None:
            self.session.open(Document(Lesson(scenes=(blank_scene(classes),))))
            self.stage.set_tool("draw")

        self.saving.after_asking(start)

    def turn_page(self, by: int) -> None:
        """Past the end of a built-in lesson comes the next one."""
        document = self.session.document
        names = [entry.name for entry in lessons()]
        if 0 <= (position := document.state.position + by) < len(document.lesson.scenes):
            self.session.show_scene(position, play=by > 0 and self.stage.presenting)
        elif (name := self._built_in()) and 0 <= names.index(name) + by < len(names):
            self.opening.open_lesson(names[names.index(name) + by])

    def _built_in(self) -> str | None:
        document = self.session.document
        untouched = document.path is None and not document.state.own
        return next((entry.name for entry in lessons() if untouched and entry.title == document.lesson.title), None)

    def edit_data(self) -> None:
        self.toggle_dock("explain", True)
        self.explain.tabs.setCurrentWidget(self.explain.data)
        self.explain.data.start_typing()

    def toggle_presenting(self) -> None:
        presenting = not self.stage.presenting
        if presenting:
            self._before_presenting = self.saveGeometry(), self.saveState()
            for dock in self.docks.values():
                dock.hide()
        else:
            self.restoreState(self._before_presenting[1])
        self.menuBar().setVisible(not presenting)
        self.status.setVisible(not presenting)
        self.explain.set_large(presenting and self.screen().size().width() >= WIDE)
        self.stage.set_look(self.preferences.theme, presenting)
        state = self.windowState() & ~Qt.WindowState.WindowFullScreen
        self.setWindowState(state | Qt.WindowState.WindowFullScreen if presenting else state)
        self.view.setFocus()

    def show_gallery(self) -> None:
        from linviz.gui.dialogs.gallery import Gallery

        Gallery(self, self.session, self.preferences.theme, self.opening.open_lesson, self._built_in()).open()

    def borrow_page(self) -> None:
        from linviz.gui.dialogs.borrow import BorrowDialog

        self.toggle_dock("lesson", True)
        BorrowDialog(self, self.session, self.preferences.theme).open()

    def edit_exercise(self) -> None:
        self.toggle_dock("lesson", True)
        ExerciseDialog(self, self.session).open()

    def toggle_speaker_notes(self) -> None:
        self.speaker_notes = self.speaker_notes or SpeakerNotes(self, self.session)
        self.speaker_notes.toggle()

    def show_help(self) -> None:
        show_help(self, self.menus.actions.values())

    def show_about(self) -> None:
        show_about(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif not self.stage.escape() and self.stage.presenting:
            self.toggle_presenting()

    def focusNextPrevChild(self, forward: bool) -> bool:
        if not (self.view.hasFocus() and forward):
            return super().focusNextPrevChild(forward)
        if self.in_front("lesson") and not self.in_front("controls"):
            self.lesson_editor.caption.setFocus()
        elif unfilled := self.exercise_bar.to_fill_in():
            unfilled[0].setFocus(Qt.FocusReason.TabFocusReason)
        else:
            self.toggle_dock("controls", True)
            self.controls.enter()
        return True

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QStatusTipEvent):
            self.status.hint(event.tip())
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls() or event.mimeData().hasText())

    def dropEvent(self, event: QDropEvent) -> None:
        self.opening.receive(event.mimeData())

    def open_given(self, path: Path) -> None:
        self.opening.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not accepts_typed(self.session, self):
            event.ignore()
            return
        if self.saving.at_risk and not self._may_close:
            event.ignore()
            self.saving.after_asking(self._close_anyway)
            return
        layout = self._before_presenting if self.stage.presenting else (self.saveGeometry(), self.saveState())
        for key, value in zip(("geometry", "state"), layout, strict=True):
            self.preferences.store.setValue(key, value)
        # Gone at once, though the worker may need a moment to finish its turn.
        self.hide()
        self.stop()
        self.saving.recovery.close()

    def stop(self) -> None:
        """End all that goes on in the background."""
        self.session.seek(0)
        self.renderer.close()
        self.worker.stop()

    def _close_anyway(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)
