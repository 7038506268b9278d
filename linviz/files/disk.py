"""Reading with plain errors, and writing that never leaves half a file."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from linviz.core.base.errors import InputError
from linviz.core.base.limits import MAX_FILE_BYTES


@contextmanager
def plain_errors(action: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Windows reports a file that is open elsewhere as access denied (5) or as a sharing violation (32).
        in_use = getattr(error, "winerror", None) in (5, 32)
        remedy = " If another program has it open, close it there." if in_use else ""
        raise InputError(f"Cannot {action} {path}: {(error.strerror or str(error)).lower()}.{remedy}") from None


def read_bytes(path: Path) -> bytes:
    with plain_errors("read", path):
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is larger than 1 GB, which is the limit.")
        return path.read_bytes()


class Stamp(NamedTuple):
    """What changes when a file is written to or replaced."""

    inode: int
    size: int
    modified: int


def stamp_of(path: Path) -> Stamp | None:
    """None where there is no file to be seen."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns)


def beside(path: Path) -> Path:
    """An unused hidden name in the same folder, from which a rename is atomic."""
    return path.with_name(f".linviz-{secrets.token_hex(4)}{path.suffix}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a name to write to. `path` is replaced in one move if the block succeeds, and is untouched otherwise."""
    with plain_errors("write", path):
        # Writing through a link changes the file that it points to.
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not an ordinary file.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        draft = beside(target)
        try:
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
