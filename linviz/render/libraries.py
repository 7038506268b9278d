"""The system libraries that Qt needs."""

import ctypes
import re
import sys
from contextlib import suppress

_ODD_PACKAGES = {"libglib-2.0.so.0": "libglib2.0-0", "libgthread-2.0.so.0": "libglib2.0-0"}
_SEARCH_SYSTEM32 = 0x800


def prefer_system_icu() -> None:
    """On Windows Qt is built against the system's ICU. Anaconda has another by the same name, which would win."""
    if sys.platform == "win32":
        with suppress(OSError):
            ctypes.WinDLL("icuuc.dll", winmode=_SEARCH_SYSTEM32)


def missing_library(error: str) -> str:
    """The remedy for the dynamic loader's complaint."""
    if (found := re.search(r"(lib[\w.+-]+?)\.so\.(\d+): cannot open", error)) is None:
        return f"Qt cannot start: {error}"
    stem = found[1].lower()
    version = found[2]
    library = f"{found[1]}.so.{version}"
    package = _ODD_PACKAGES.get(library, f"{stem}{'-' if stem[-1].isdigit() else ''}{version}")
    return f"Qt needs the system library {library}. On Debian or Ubuntu: sudo apt install {package}"
