"""A folder of frames that is never a mix of old and new."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from linviz.files.disk import beside, plain_errors

_FRAME = re.compile(r"frame_\d{5,}\.png")


def frame_name(index: int) -> str:
    return f"frame_{index:05d}.png"


def frames_in(folder: Path) -> list[Path]:
    with plain_errors("read", folder):
        return sorted(path for path in folder.iterdir() if _FRAME.fullmatch(path.name)) if folder.is_dir() else []


@contextmanager
def replacing_frames(folder: Path) -> Iterator[Path]:
    """Gives a folder to write to. Only if the block succeeds do its frames take the place of those in `folder`."""
    with plain_errors("write to", folder):
        made = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        new, old = beside(folder / "new"), beside(folder / "old")
        try:
            new.mkdir()
            yield new
            old.mkdir()
            _swap(folder, new, old)
            shutil.rmtree(old)
        finally:
            shutil.rmtree(new, ignore_errors=True)
            # Each goes only if it is empty: earlier frames that could not be put back are not thrown away.
            for leftover in (old, folder) if made else (old,):
                with suppress(OSError):
                    leftover.rmdir()


def _swap(folder: Path, new: Path, old: Path) -> None:
    """All the old frames leave before any new one arrives; on failure they come back."""
    moves = [(path, old / path.name) for path in frames_in(folder)]
    moves += [(path, folder / path.name) for path in frames_in(new)]
    done = 0
    try:
        for source, target in moves:
            source.replace(target)
            done += 1
    except BaseException:
        for source, target in reversed(moves[:done]):
            target.replace(source)
        raise
