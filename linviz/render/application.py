"""Starting Qt, with a sentence in place of an abort when it cannot start."""

import ctypes
import os
import re
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLibraryInfo

from linviz.core.base.errors import InputError
from linviz.render.qt_thread import start_on_own_thread

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_PLUGINS = {"xcb": "libqxcb.so", "wayland": "libqwayland*.so"}
_ODD_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}
_NO_WINDOW = "`linviz run` and `linviz export` work without one."
_STARTED_HEADLESS = f"Qt started without a display, so it cannot open a window. {_NO_WINDOW}"
_STARTED_ASIDE = (
    "Qt was started by an export on another thread, so it cannot open a window. "
    "Show or export something on the main thread first."
)

_starting = threading.Lock()


def application(display: bool) -> "QApplication":
    """The one application. With `display`, one that can open a window."""
    from PySide6.QtWidgets import QApplication

    with _starting:
        existing = QApplication.instance()
        if isinstance(existing, QApplication):
            if display and (obstacle := existing.property("obstacle")):
                raise InputError(obstacle)
            return existing
        if display or threading.current_thread() is threading.main_thread():
            return _start(display)
        return start_on_own_thread(lambda: _start_offscreen(_STARTED_ASIDE))


def _start(display: bool) -> "QApplication":
    """Even for an export a display is used if there is one, since a window may be wanted later in the same process."""
    from PySide6.QtWidgets import QApplication

    if sys.platform != "linux":
        return QApplication(["linviz"])
    with ExitStack() as probes:
        try:
            platform = _platform(probes)
        except InputError:
            if display:
                raise
            return _start_offscreen(_STARTED_HEADLESS)
        return QApplication(["linviz", "-platform", platform])


def _start_offscreen(obstacle: str) -> "QApplication":
    """`obstacle` is what to tell whoever wants a window later."""
    from PySide6.QtWidgets import QApplication

    created = QApplication(["linviz", "-platform", "offscreen"])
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


def missing_library(error: str) -> str:
    """The remedy for the dynamic loader's complaint."""
    if (found := re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", error)) is None:
        return f"Qt cannot start: {error}"
    stem = found[1].lower()
    version = found[2]
    library = f"{found[1]}.so.{version}"
    package = _ODD_PACKAGES.get(library, f"{stem}{'-' if stem[-1].isdigit() else ''}{version}")
    return f"Qt needs the system library {library}. On Debian or Ubuntu: sudo apt install {package}"
