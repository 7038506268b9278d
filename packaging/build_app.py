"""Build dist/linviz, a folder that runs without Python, with its licence notices and desktop files."""

import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

import PyInstaller.__main__

from linviz.web import runtime

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
RUNTIME = ROOT / "build" / "runtime"
QT = """Qt and Qt for Python are used under the GNU Lesser General Public License, version 3. They are the separate
shared libraries in _internal/PySide6, which you may replace. Their source is at https://download.qt.io/official_releases/
and the licence is at https://www.gnu.org/licenses/lgpl-3.0.html."""


def dependencies(name: str, found: dict[str, metadata.Distribution]) -> None:
    """Add a distribution, and all that it needs on this platform."""
    try:
        distribution = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return
    if found.setdefault(distribution.name, distribution) is distribution:
        for requirement in distribution.requires or ():
            if "extra ==" not in requirement:
                dependencies(re.split(r"[^\w.-]", requirement)[0], found)


def system_notices(folder: Path) -> list[str]:
    """On Debian and Ubuntu, the copyright files of the system libraries that were bundled."""
    if not shutil.which("dpkg"):
        return []
    libraries = [f"*/{path.name}" for path in folder.glob("lib*.so*") if not path.is_symlink()]
    owners = subprocess.run(["dpkg", "--search", *libraries], capture_output=True, text=True, check=False).stdout
    packages = sorted({line.partition(":")[0] for line in owners.splitlines()})
    files = [Path("/usr/share/doc") / package / "copyright" for package in packages]
    files += [Path("/usr/share/common-licenses") / name for name in ("LGPL-2.1", "LGPL-3", "GPL-3")]
    return [f"{path}\n\n{path.read_text(errors='replace')}" for path in files if path.is_file()]


def notices(folder: Path) -> str:
    found: dict[str, metadata.Distribution] = {}
    dependencies("linviz", found)
    parts = [QT, (RUNTIME / "NOTICES.txt").read_text(encoding="utf-8")]
    for name, distribution in found.items():
        files = [file for file in distribution.files or () if re.search("LICEN[CS]E|COPYING|NOTICE", file.name.upper())]
        texts = [
            Path(file.locate()).read_text(encoding="utf-8", errors="replace") for file in files if file.suffix != ".pyc"
        ]
        stated = distribution.metadata.get("License-Expression") or distribution.metadata.get("License") or ""
        parts.append("\n\n".join([f"{name} {distribution.version}", *(texts or [stated])]))
    python = Path(sysconfig.get_path("stdlib")) / "LICENSE.txt"
    parts.append("Python\n\n" + (python.read_text(encoding="utf-8") if python.is_file() else "PSF License"))
    return f"\n\n{'=' * 80}\n\n".join([*parts, *system_notices(folder / "_internal")])


def main() -> None:
    shutil.rmtree(RUNTIME, ignore_errors=True)
    runtime.main([str(RUNTIME)])
    places = ["--distpath", str(ROOT / "dist"), "--workpath", str(ROOT / "build")]
    PyInstaller.__main__.run(["--noconfirm", "--log-level", "WARN", *places, str(HERE / "linviz.spec")])
    folder = ROOT / "dist" / "linviz"
    text = notices(folder)
    for place in (folder, *ROOT.glob("dist/linviz.app/Contents/Resources")):
        (place / "NOTICES.txt").write_text(text, encoding="utf-8")
    for name in {"linux": ("linviz.desktop", "linviz.xml", "install.sh"), "win32": ("install.cmd",)}.get(
        sys.platform, ()
    ):
        shutil.copy(HERE / name, folder)
    with tempfile.TemporaryDirectory() as scratch:
        # A module that the analysis missed shows only when the app runs.
        (table := Path(scratch) / "table.csv").write_text("x;y\n1;0,5\n2;3\n")
        matlab = ROOT / "tests/files/ordinary/octave.mat"
        for source, out in (
            (table, "frames"),
            (matlab, "a.png"),
            ("parabola", "a.gif"),
            ("iris", "a.svg"),
            ("exercises", "a.html"),
        ):
            subprocess.run(
                [folder / "linviz", "export", source, "--frames", "2", "--out", out], cwd=scratch, check=True
            )
    print(f"Built {folder}")


if __name__ == "__main__":
    main()
