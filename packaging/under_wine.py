"""`python packaging/under_wine.py ARGUMENT ...` runs a Windows Python on Linux, with linviz's Windows libraries.

The first call makes it in build/wine, or in $LINVIZ_WINE. It needs wine, micromamba and binutils.
"""

import getpass
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from platformdirs import user_cache_path

ROOT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("LINVIZ_WINE", ROOT / "build" / "wine"))
PYTHON, LIBRARIES, PREFIX = HOME / "python", HOME / "libraries", HOME / "prefix"
SYSTEM = PREFIX / "drive_c" / "windows" / "system32"
VERSION, ICU = "3.12", 78
# pip reads environment markers for the system that it runs on, so what only Windows needs is named here too.
FOR_TESTS = ["hypothesis", "matplotlib", "openpyxl", "pytest", "pytest-qt", "scikit-learn", "colorama", "tzdata"]
ENVIRONMENT = os.environ | {
    "LANG": "C.UTF-8",
    "WINEDEBUG": "-all",
    "WINEPREFIX": str(PREFIX),
    "WINEPATH": ";".join(f"Z:{folder}" for folder in (PYTHON, PYTHON / "Library" / "bin")),
    # No installers or debugger pop up, and the C runtime is Microsoft's.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe=d;ucrtbase,mscms=n,b",
}


def call(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.check_output(words, env=ENVIRONMENT, stdin=subprocess.DEVNULL, text=True)


def from_conda_forge(folder: Path, *what: str) -> None:
    call("micromamba", "create", "--yes", "--platform", "win-64", "--channel", "conda-forge", "--prefix", folder, *what)


def install_python() -> None:
    from_conda_forge(PYTHON, f"python={VERSION}")
    # Wine 8 cannot answer WMI queries; and micromamba leaves a `lib` that would hide `Lib`.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", LIBRARIES]
    call(*pip, "--platform", "win_amd64", "--python-version", VERSION, "--only-binary", ":all:", *needed, *FOR_TESTS)
    # For its metadata. The code is then taken from the checkout.
    call(*pip, "--no-deps", ROOT)
    shutil.rmtree(LIBRARIES / "linviz")
    (PYTHON / "Lib" / "site-packages" / "linviz.pth").write_text(f"Z:{ROOT}\nZ:{LIBRARIES}\n")


def stand_in(library: str, functions: dict[str, str]) -> None:
    """A DLL that passes each of its functions on to one in another DLL."""
    definition = HOME / f"{library}.def"
    definition.write_text("\n".join(["EXPORTS", *(f"{own}={other}" for own, other in functions.items()), ""]))
    (made := SYSTEM / f"{library}.dll").unlink(missing_ok=True)
    call("ld", "--shared", "-m", "i386pep", "--entry", "0", "--output", made, definition)


def complete_windows() -> None:
    """What Windows 10 has and Wine 8 lacks: ICU for Qt, random numbers for Rust, and colour profiles for Pillow."""
    call("wineboot", "--init")
    call("wine", "winecfg", "-v", "win10")
    from_conda_forge(HOME / "icu", "--no-deps", f"icu={ICU}")
    for part in ("uc", "dt"):
        shutil.copy(HOME / "icu" / "Library" / "bin" / f"icu{part}{ICU}.dll", SYSTEM)
    imported = set(re.findall(r"\bucnv_\w+", call("objdump", "-p", LIBRARIES / "PySide6" / "Qt6Core.dll"), re.I))
    stand_in("icuuc", {name: f"icuuc{ICU}.{name}_{ICU}" for name in imported})
    stand_in("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    profiles = ("OpenColorProfileW", "CloseColorProfile", "GetColorProfileFromHandle", "WcsCreateIccProfile")
    stand_in("mscms", dict.fromkeys(profiles, "kernel32.IsDebuggerPresent"))


def share_the_pages_runtime() -> None:
    """There is no Node.js on that side to build it with, and it is the same on every system."""
    subprocess.run([sys.executable, "-m", "linviz.web.runtime"], cwd=ROOT, check=True)
    (cache := PREFIX / "drive_c" / "users" / getpass.getuser() / "AppData" / "Local" / "linviz").mkdir(exist_ok=True)
    if not (cache / "Cache").is_symlink():
        shutil.rmtree(cache / "Cache", ignore_errors=True)
        (cache / "Cache").symlink_to(user_cache_path("linviz"))


def main() -> int:
    if not (done := HOME / "complete").exists():
        HOME.mkdir(parents=True, exist_ok=True)
        install_python()
        complete_windows()
        done.touch()
    share_the_pages_runtime()
    # Under Wine, Python starts only if its output is a pipe.
    command = ["wine", str(PYTHON / "python.exe"), *sys.argv[1:]]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=ENVIRONMENT, **streams) as process:
        while output := process.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
