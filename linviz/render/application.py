"""Starting Qt, with a sentence in place of an abort when it cannot start."""

import ctypes
import os
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from linviz.core.base.errors import InputError
from linviz.render.libraries import missing_library
from linviz.render.qt_thread import start_on_own_thread

_PLUGINS = {"xcb": "libqxcb.so", "wayland": "libqwayland*.so"}
_NO_WINDOW = "`linviz run` and `linviz export` work without one."
_STARTED_HEADLESS = f"Qt started without a display, so it cannot open a window. {_NO_WINDOW}"
_STARTED_ASIDE = (
    "Qt was started by an export on another thread, so it cannot open a window. "
    "Show or export something on the main thread first."
)

_starting = threading.Lock()


class Application(QApplication):
    # macOS hands over a file that is double-clicked, or dropped on the icon, as an event and not as an argument.
    file_given = Signal(Path)

    def __init__(self, arguments: list[str]) -> None:
        # It also repeats the arguments as such events, and those have been dealt with.
        self._arguments = {Path(argument).absolute() for argument in sys.argv[1:]}
        super().__init__(arguments)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if (path := Path(event.file())) in self._arguments:
            self._arguments.remove(path)
        else:
            self.file_given.emit(path)
        return True


def application(display: bool) -> QApplication:
    """The one application. With `display`, one that can open a window."""
    with _starting:
        existing = QApplication.instance()
        if isinstance(existing, QApplication):
            if display and (obstacle := existing.property("obstacle")):
                raise InputError(obstacle)
            return existing
        if display or threading.current_thread() is threading.main_thread():
            return _start(display)
        return start_on_own_thread(lambda: _start_offscreen(_STARTED_ASIDE))


def _start(display: bool) -> QApplication:
    """Even for an export a display is used if there is one, since a window may be wanted later in the same process."""
    if sys.platform != "linux":
        return Application(["linviz"])
    with ExitStack() as probes:
        try:
            platform = _platform(probes)
        except InputError:
            if display:
                raise
            return _start_offscreen(_STARTED_HEADLESS)
        return Application(["linviz", "-platform", platform])


def _start_offscreen(obstacle: str) -> QApplication:
    """`obstacle` is what to tell whoever wants a window later."""
    created = Application(["linviz", "-platform", "offscreen"])
    created.setProperty("obstacle", obstacle)
    return created


def _platform(probes: ExitStack) -> str:
    """A platform that is known to start. Qt itself aborts the process if one does not."""
    named = os.environ.get("QT_QPA_PLATFORM", "")
    if named and named not in ("xcb", "wayland"):
        return named
    faults = []
    for platform, variable in (("wayland", "WAYLAND_DISPLAY"), ("xcb", "DISPLAY")):
        if os.environ.get(variable) and named in ("", platform):
            if (fault := _fault(platform, probes)) is None:
                return platform
            faults.append(fault)
    raise InputError(faults[-1] if faults else f"There is no display to open a window on. {_NO_WINDOW}")


def _fault(platform: str, probes: ExitStack) -> str | None:
    folder = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)) / "platforms"
    try:
        for plugin in sorted(folder.glob(_PLUGINS[platform]))[:1]:
            ctypes.CDLL(str(plugin))
        answers = _x_answers(probes) if platform == "xcb" else _wayland_socket().exists()
    except OSError as error:
        return missing_library(str(error))
    return None if answers else f"The display does not answer; check DISPLAY or WAYLAND_DISPLAY. {_NO_WINDOW}"


def _wayland_socket() -> Path:
    return Path(os.environ.get("XDG_RUNTIME_DIR", "")) / os.environ["WAYLAND_DISPLAY"]


def _x_answers(probes: ExitStack) -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    # Held until Qt has connected: a bare X server resets when its last client leaves, and meanwhile refuses others.
    probes.callback(xcb.xcb_disconnect, connection)
    return not xcb.xcb_connection_has_error(connection)
