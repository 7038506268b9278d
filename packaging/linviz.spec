# The PyInstaller recipe, in one-folder mode. build_app.py runs it.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

root = Path(SPECPATH).parent
icon = str(root / "resources" / "icon.png")

analysis = Analysis(
    [str(root / "linviz" / "__main__.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "linviz/resources"),
        (str(root / "build" / "runtime"), "linviz/resources/runtime"),
        (str(root / "linviz" / "web" / "front"), "linviz/web/front"),
        *copy_metadata("linviz"),
        *copy_metadata("latex2mathml"),
        *(data for package in ("ziamath", "ziafont", "latex2mathml") for data in collect_data_files(package)),
    ],
    # The registries find their members by listing packages; isal imports from C; fonts are found by package name.
    hiddenimports=[*collect_submodules("linviz", lambda name: name != "linviz.web.widget"), "isal.igzip_lib", "ziamath.fonts", "ziafont.fonts"],
    # readline is GPL. The rest are optional imports of libraries, which the development environment happens to have.
    excludes=["readline", "tkinter", "matplotlib", "sklearn", "pytest", "hypothesis", "mypy", "openpyxl", "setuptools",
              "rich", "pygments", "IPython", "anywidget", "linviz.web.widget", "PySide6.QtNetwork", "PySide6.QtTest"],
)

# Qt's translations and unused plugins; and the graphics drivers' own libraries, which must be the machine's.
unused = re.compile(
    r"Qt[/\\]translations|plugins[/\\](egl|generic|tls|networkinformation|platforms[/\\].*(eglfs|linuxfb|vnc|vkkhr))"
    r"|Qt6(Network|EglF|Qml|Quick|Pdf|VirtualKeyboard)|pyqtgraph[/\\](icons|examples)|^lib(stdc\+\+|gcc_s|drm|gbm)\."
    r"|imageformats[/\\](lib)?q(?!svg)|platformthemes[/\\]libqgtk|^lib(gtk|gdk|atk|atspi|cairo|pango|epoxy)"
)
binaries, datas = ([entry for entry in part if not unused.search(entry[0])] for part in (analysis.binaries, analysis.datas))

program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="linviz", icon=icon, hide_console="hide-early")
folder = COLLECT(program, binaries, datas, name="linviz")

if sys.platform == "darwin":
    scenes = {"CFBundleTypeName": "linviz scene", "CFBundleTypeExtensions": ["linviz"], "CFBundleTypeRole": "Editor"}
    BUNDLE(folder, name="linviz.app", icon=icon,
           info_plist={"CFBundleDocumentTypes": [scenes], "NSHighResolutionCapable": True, "LSBackgroundOnly": False})
