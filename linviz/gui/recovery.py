"""A copy of unsaved work that outlives a crash."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from linviz.core.base.jobs import at_once
from linviz.files.disk import plain_errors
from linviz.files.scene_file import SUFFIX, write_lesson
from linviz.gui.faults import data_folder
from linviz.session.session import Session

# Milliseconds from an edit to its copy.
DELAY = 1500


def _lock(path: Path) -> QLockFile:
    """Held for as long as the copy's window lives. Qt sees through a lock whose process has died."""
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)
    return lock


class Recovery(QObject):
    def __init__(self, parent: QObject, session: Session) -> None:
        super().__init__(parent)
        self._session = session
        self._path = data_folder() / "recovery" / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock = _lock(self._path)
        self._timer = QTimer(self, singleShot=True, interval=DELAY)
        self._timer.timeout.connect(self._copy)
        session.scene_changed.connect(self.schedule)

    def orphan(self) -> Path | None:
        """The newest copy that no running linviz owns."""
        with suppress(OSError):
            for path in sorted(self._path.parent.glob(f"[!.]*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
                if (lock := _lock(path)).tryLock(0):
                    lock.unlock()
                    return path
        return None

    def adopt(self, orphan: Path) -> None:
        """From now on that copy is this window's."""
        self.close()
        self._path = orphan
        self._lock = _lock(orphan)
        self._lock.tryLock(0)

    def schedule(self) -> None:
        if not self._timer.isActive() and (self._session.document.unsaved or self._lock.isLocked()):
            self._timer.start()

    def _copy(self) -> None:
        document = self._session.document
        path = self._path
        lesson = document.lesson if document.unsaved else None
        if not self._lock.isLocked():
            with suppress(OSError):
                path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.tryLock(0)

        def keep() -> Path:
            with plain_errors("remove", path):
                write_lesson(lesson, path) if lesson else path.unlink(missing_ok=True)
            return path

        self._session.runner.submit("recovery", at_once(keep), lambda _: None, self._session.complain)

    def close(self) -> None:
        self._timer.stop()
        with suppress(OSError):
            self._path.unlink(missing_ok=True)
        self._lock.unlock()
