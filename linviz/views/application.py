"""Starting Qt, with a sentence in place of an abort when it cannot start."""

import ctypes
import os
import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLibraryInfo

from linviz.core.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

_PLUGINS = {"xcb": "libqxcb.so", "wayland": "libqwayland*.so"}
_ODD_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}
_NO_WINDOW = "`linviz run` and `linviz export` work without one."


def application(display: bool) -> "QApplication":
    """The one application. With `display`, one that can open a window."""
    from PySide6.QtWidgets import QApplication

    if isinstance(existing := QApplication.instance(), QApplication):
        if display and existing.property("headless"):
            raise InputError(f"Qt started without a display, so it cannot open a window. {_NO_WINDOW}")
        return existing
    # Even for an export a display is used if there is one, since a window may be wanted later in the same process.
    arguments, headless = ["linviz"], False
    with ExitStack() as probes:
        if sys.platform == "linux":
            try:
                arguments += ["-platform", _platform(probes)]
            except InputError:
                if display:
                    raise
                arguments, headless = [*arguments, "-platform", "offscreen"], True
        created = QApplication(arguments)
    created.setProperty("headless", headless)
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
    stem, version = found[1].lower(), found[2]
    library = f"{found[1]}.so.{version}"
    package = _ODD_PACKAGES.get(library, f"{stem}{'-' if stem[-1].isdigit() else ''}{version}")
    return f"Qt needs the system library {library}. On Debian or Ubuntu: sudo apt install {package}"
