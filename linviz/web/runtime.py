"""What a page carries to run linviz: Python and the libraries as WebAssembly, and linviz compiled for that Python.

A wheel and the frozen app have it among their resources. Any other installation builds it in the user's cache, from
downloads that are pinned in `runtime.toml`. `python -m linviz.web.runtime [FOLDER]` does that, and copies it there.
"""

import gzip
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import tomllib
import zipfile
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path

from platformdirs import user_cache_path

from linviz.core.base.errors import InputError
from linviz.core.base.jobs import Progress, Subwork, finish
from linviz.files.disk import plain_errors
from linviz.files.resources import RESOURCES
from linviz.web.widths import WIDTHS_FILE, width_table

BUNDLED = RESOURCES / "runtime"
# In the order in which a page needs them. Each is a file of that name with .gz after it.
PARTS = ("loader", "module", "lock", "wasm", "stdlib", "libraries", "linviz")
# So that two installations do not keep undoing each other.
KEPT_VERSIONS = 3
_HERE = Path(__file__).parent
# What a page has no use for.
_NOT_IN_LINVIZ = re.compile(r"(gui|render|exporting)/|(cli|__main__|web/(page|runtime|widget|svg))\.py")
_NOT_IN_LIBRARIES = re.compile(
    r".*(\.dist-info/(?!METADATA)|/tests/|\.(pyi|pxd|h|a|pc|ini|typed|md)$)|numpy/(f2py|testing|fft|_pyinstaller|random/_examples)/"
    r"|numpy/(_core/_(multiarray|umath|rational|struct_ufunc|operand_flag)_tests|_core/_simd|linalg/lapack_lite)"
    r"|pydantic/(v1/|mypy)"
)
_NOT_IN_STDLIB = re.compile(
    r"(_pyrepl|unittest|xmlrpc|wsgiref|multiprocessing|dbm|sqlite3|xml/dom)/|encodings/(mac_|cp(?!125|437))"
    r"|(pdb|bdb|doctest|pydoc|imaplib|smtplib|ftplib|poplib|mailbox|pickletools|_pydecimal|_pydatetime|_pyio|optparse)\.py"
)
_PYODIDE_LICENCE = """Pyodide is under the Mozilla Public License 2.0: https://www.mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide. It holds Python, under the PSF License:
https://docs.python.org/3/license.html"""

Files = dict[str, bytes]


def runtime() -> Generator[Progress | None, None, dict[str, Path]]:
    """Each part's file."""
    if BUNDLED.is_dir():
        return {part: BUNDLED / f"{part}.gz" for part in PARTS}
    cache = user_cache_path("linviz", appauthor=False)
    own = dict(_own_files())
    recipe = {name: (_HERE / name).read_bytes() for name in ("runtime.toml", "runtime.py", "compile.mjs")}
    fetched = cache / f"fetched-{_digest({'pins': recipe['runtime.toml']})}"
    base = cache / f"base-{_digest(recipe)}"
    compiled = cache / f"linviz-{_digest(recipe | own)}"
    stages = {
        fetched: _fetch,
        base: lambda draft: _build_base(fetched, draft),
        compiled: lambda draft: _build_linviz(fetched, own, draft),
    }
    for done, (folder, build) in enumerate(stages.items()):
        if not folder.is_dir():
            yield Progress(done / len(stages))
            yield from _once(folder, build)
    return {part: (compiled if part == "linviz" else base) / f"{part}.gz" for part in PARTS}


def _once(folder: Path, build: Callable[[Path], Subwork[None]]) -> Subwork[None]:
    """The folder appears whole or not at all, and replaces those of other versions."""
    with plain_errors("write", folder.parent):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / "draft"
            draft.mkdir()
            yield from build(draft)
            # Another process may have been quicker.
            if not folder.is_dir():
                draft.rename(folder)
    others = sorted(folder.parent.glob(f"{folder.name.partition('-')[0]}-*"), key=lambda each: each.stat().st_mtime)
    for other in others[:-KEPT_VERSIONS]:
        shutil.rmtree(other, ignore_errors=True)


def _digest(files: Files) -> str:
    hashes = [(name, hashlib.sha256(data).hexdigest()) for name, data in sorted(files.items())]
    return hashlib.sha256(json.dumps(hashes).encode()).hexdigest()[:16]


def _own_files() -> Iterator[tuple[str, bytes]]:
    package = _HERE.parent
    for path in package.rglob("*.py"):
        if not _NOT_IN_LINVIZ.match(name := path.relative_to(package).as_posix()):
            yield f"linviz/{name}", path.read_bytes()
    for path in (*RESOURCES.glob("datasets/*"), *RESOURCES.glob("lessons/*")):
        yield f"linviz/resources/{path.relative_to(RESOURCES).as_posix()}", path.read_bytes()


def _run(program: str, arguments: Sequence[str | Path], folder: Path) -> Subwork[None]:
    needs = "A page needs Python for the browser, which this installation of linviz fetches once"
    if (found := shutil.which(program)) is None:
        raise InputError(f"{needs}; that takes Node.js, and “{program}” is not installed.")
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen([found, *arguments], cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        try:
            while process.poll() is None:
                time.sleep(0.003)
                yield
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()
            cause = next(
                (line for line in lines if re.search("error|No module", line, re.IGNORECASE)), "".join(lines[-1:])
            )
            raise InputError(f"{needs}, and that failed: {cause:.200}")


def _fetch(folder: Path) -> Subwork[None]:
    pins = tomllib.loads((_HERE / "runtime.toml").read_text(encoding="utf-8"))
    yield from _run("npm", ["pack", "--silent", "--loglevel=error", "--fetch-retries=0", *pins["npm"]], folder)
    target = ["--python-version", pins["python"], "--platform", pins["platform"], "--only-binary=:all:"]
    yield from _run(sys.executable, ["-m", "pip", "download", "--quiet", "--no-deps", *target, *pins["pip"]], folder)
    for path in folder.iterdir():
        if hashlib.sha256(path.read_bytes()).hexdigest() not in (*pins["npm"].values(), *pins["pip"].values()):
            raise InputError(f"The download {path.name} is not the file that linviz expects, so it was not used.")
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        for member in archive:
            if (content := archive.extractfile(member)) is not None:
                (folder / Path(member.name).name).write_bytes(content.read())


def _unzipped(path: Path) -> Files:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _zipped(files: Files) -> bytes:
    """Not compressed, since the browser unpacks the whole far sooner than Python would each file."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), data)
    return buffer.getvalue()


def _packed(files: Files) -> bytes:
    """A line of JSON with each file's name and length, and then the files."""
    index = json.dumps([[name, len(data)] for name, data in sorted(files.items())])
    return b"".join([index.encode(), b"\n", *(data for _, data in sorted(files.items()))])


def _compiled(fetched: Path, files: Files, docstrings: bool) -> Subwork[Files]:
    """With bytecode in place of each source. Only the page's own Python can make that."""
    with tempfile.TemporaryDirectory() as scratch:
        archive = Path(scratch) / "files.zip"
        archive.write_bytes(_zipped(files))
        yield from _run("node", [_HERE / "compile.mjs", fetched, archive, "0" if docstrings else "2"], fetched)
        return _unzipped(archive)


def _write(folder: Path, parts: Files) -> Subwork[None]:
    for name, data in parts.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))
        yield


def _build_base(fetched: Path, folder: Path) -> Subwork[None]:
    stdlib = {
        name: data for name, data in _unzipped(fetched / "python_stdlib.zip").items() if not _NOT_IN_STDLIB.match(name)
    }
    wheels = {name: data for wheel in sorted(fetched.glob("*.whl")) for name, data in _unzipped(wheel).items()}
    licences = [
        f"{name}\n\n{data.decode(errors='replace')}"
        for name, data in wheels.items()
        if re.search(r"dist-info/.*(LICEN|COPYING)", name)
    ]
    font = (RESOURCES / "fonts" / "LICENSE").read_text(encoding="utf-8")
    notices = f"\n\n{'=' * 80}\n\n".join(["linviz is under the MIT License.", _PYODIDE_LICENCE, font, *licences])
    (folder / "NOTICES.txt").write_text(notices, encoding="utf-8")
    libraries = {name: data for name, data in wheels.items() if not _NOT_IN_LIBRARIES.match(name)}
    libraries = yield from _compiled(fetched, libraries, docstrings=False)
    libraries["linviz/resources/NOTICES.txt"] = notices.encode()
    libraries[f"linviz/resources/{WIDTHS_FILE}"] = width_table().astype("<f4").tobytes()
    parts = {
        "wasm": (fetched / "pyodide.asm.wasm").read_bytes(),
        "loader": (fetched / "pyodide.mjs").read_bytes(),
        "module": (fetched / "pyodide.asm.mjs").read_bytes(),
        # Without the list of packages that could be fetched.
        "lock": json.dumps({**json.loads((fetched / "pyodide-lock.json").read_bytes()), "packages": {}}).encode(),
        "stdlib": _zipped((yield from _compiled(fetched, stdlib, docstrings=False))),
        "libraries": _packed(libraries),
    }
    yield from _write(folder, parts)


def _build_linviz(fetched: Path, own: Files, folder: Path) -> Subwork[None]:
    # A member's docstring is its tip.
    yield from _write(folder, {"linviz": _packed((yield from _compiled(fetched, own, docstrings=True)))})


def main(arguments: Sequence[str]) -> None:
    try:
        parts = finish(runtime())
    except InputError as error:
        sys.exit(str(error))
    for folder in map(Path, arguments):
        folder.mkdir(parents=True)
        for path in (*parts.values(), parts["wasm"].with_name("NOTICES.txt")):
            shutil.copy(path, folder)


if __name__ == "__main__":
    main(sys.argv[1:])
