"""The page's speaker notes, in a window of their own for the screen that the class does not see."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from linviz.engine.report import page_titles
from linviz.gui.dialogs.base import resize_within_screen
from linviz.gui.style import label, setup
from linviz.gui.widgets.form import column
from linviz.render.fonts import font
from linviz.session.session import Session


class SpeakerNotes(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        # As a tool window it leaves the main window's keys at work.
        super().__init__(parent, Qt.WindowType.Tool)
        self.setWindowTitle("Speaker Notes")
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self._session = session
        self.page = label(kind="heading")
        self.notes = setup(QPlainTextEdit(readOnly=True), accessibleName="Speaker notes", font=font(20))
        self.notes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.notes.setPlaceholderText("This page has no notes. Lesson > Edit Lesson has a field for them.")
        self.coming = label(kind="muted", wrap=True)
        column(self, self.page, self.notes, self.coming, spacing=8, margin=12)
        resize_within_screen(self, 520, 360)
        session.scene_changed.connect(self._refresh)

    def toggle(self) -> None:
        """It opens on another screen than the window's, if there is one."""
        window = self.parentWidget()
        others = [screen for screen in self.screen().virtualSiblings() if window and screen != window.screen()]
        if others and not self.isVisible():
            self.move(others[0].availableGeometry().center() - self.rect().center())
        self.setVisible(not self.isVisible())
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        document = self._session.document
        titles = page_titles(document.lesson)
        self.page.setText(f"SCENE {document.position + 1} OF {len(titles)}")
        if self.notes.toPlainText() != document.scene.speaker_notes:
            self.notes.setPlainText(document.scene.speaker_notes)
        self.coming.setText("".join(f"Next: {title:.200}" for title in titles[document.position + 1 :][:1]))
