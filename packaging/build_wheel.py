"""Build the sdist, and from it a wheel that carries what a page runs on. Usage: build_wheel.py [FOLDER]"""

import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from linviz.web import runtime

ROOT = Path(__file__).resolve().parents[1]


def build(kind: str, source: Path, out: Path) -> None:
    subprocess.run(
        [sys.executable, "-m", "build", kind, "--outdir", out, source], check=True, stdout=subprocess.DEVNULL
    )


def main(out: Path) -> None:
    build("--sdist", ROOT, out)
    # From the sdist, so that a file which that leaves out is missed at once.
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(max(out.glob("*.tar.gz"))) as sdist:
        sdist.extractall(scratch, filter="data")
        (source,) = Path(scratch).iterdir()
        runtime.main([str(source / "resources" / "runtime")])
        build("--wheel", source, out)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist")
