"""GIF and MP4. Both take their frames one at a time, so memory does not grow with the length."""

import errno
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from linviz.core.base.errors import InputError
from linviz.exporting.png import rgb

Sink = Callable[[QImage], None]

NO_FFMPEG = (
    "MP4 needs ffmpeg on the PATH. Install it with `sudo apt install ffmpeg`, `brew install ffmpeg` or "
    "`winget install ffmpeg`; or export a GIF."
)
# An app that is started from the Finder does not get the shell's PATH, and so would miss Homebrew's and MacPorts'.
_ALSO_SEARCHED = "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin" if sys.platform == "darwin" else ""
# How long a GIF rests on its last frame before it loops, in milliseconds.
PAUSE = 1200


@contextmanager
def gif(path: Path, fps: float, samples: Sequence[QImage]) -> Iterator[Sink]:
    """All frames share one palette, made from `samples`, so that nothing flickers. Only what changes is stored."""
    from PIL import GifImagePlugin, Image

    entries = _palette(samples)
    nearest = _nearest_entries(entries)
    previous: NDArray[np.uint32] | None = None
    # The newest frame waits for the next, since the last one gets the pause.
    waiting: NDArray[np.uint8] | None = None
    frames = 0

    with path.open("wb") as file:

        def flush(pause: int) -> None:
            if waiting is not None:
                # A GIF counts in hundredths of a second; the rounding is carried from frame to frame.
                duration = 10 * max(2, round(100 * frames / fps) - round(100 * (frames - 1) / fps)) + pause
                frame = Image.fromarray(waiting)
                file.writelines(GifImagePlugin.getdata(frame, duration=duration, transparency=255, disposal=1))

        def add(image: QImage) -> None:
            nonlocal previous, waiting, frames
            now = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()
            if previous is None:
                screen = Image.new("P", (image.width(), image.height()))
                screen.putpalette(np.resize(entries, (256, 3)).astype(np.uint8).tobytes())
                file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
            changed = np.ones(now.shape, bool) if previous is None else now != previous
            indices = np.full(now.shape, 255, np.uint8)
            indices[changed] = nearest(now[changed])
            flush(0)
            previous = now
            waiting = indices
            frames = frames + 1

        yield add
        flush(PAUSE)
        file.write(b";")


def _palette(samples: Sequence[QImage]) -> NDArray[np.int_]:
    """At most 255 colours as rows of red, green and blue. The last index is kept for "unchanged"."""
    from PIL import Image

    pixels = np.vstack([rgb(sample)[::2] for sample in samples]).reshape(-1, 3)
    packed, areas = np.unique(pixels @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    colours = (packed[:, None] >> (16, 8, 0)).astype(np.uint8)
    # Each colour counts by the root of its area, or the heatmap would leave none for thin lines and small marks.
    weighted = np.repeat(colours, np.ceil(np.sqrt(areas)).astype(int), axis=0)
    reduced = Image.fromarray(weighted[None]).quantize(254, Image.Quantize.MEDIANCUT, kmeans=2)
    # Quantizing averages neighbouring colours, and the paper must match the slide that it is put on exactly.
    paper = pixels[0]
    return np.vstack([paper, np.reshape(reduced.getpalette() or [], (-1, 3))[:254]])


def _nearest_entries(entries: NDArray[np.int_]) -> Callable[[NDArray[np.uint32]], NDArray[np.uint8]]:
    """Pillow's own look-up drops two bits of each channel, which turns white grey. This one is exact, and learns."""
    known = np.full(1 << 24, 255, np.uint8)

    def nearest(pixels: NDArray[np.uint32]) -> NDArray[np.uint8]:
        colours = pixels & 0xFFFFFF
        if len(new := np.unique(colours[known[colours] == 255])):
            channels = (new[:, None] >> np.array([16, 8, 0], np.uint32) & 255).astype(np.float32)
            known[new] = ((entries**2).sum(axis=1) - 2 * channels @ entries.T.astype(np.float32)).argmin(axis=1)
        return np.take(known, colours)

    return nearest


@contextmanager
def mp4(path: Path, fps: float, size: tuple[int, int]) -> Iterator[Sink]:
    if (program := shutil.which("ffmpeg") or shutil.which("ffmpeg", path=_ALSO_SEARCHED)) is None:
        raise InputError(NO_FFMPEG)
    source = ["-f", "rawvideo", "-pix_fmt", "bgr0", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "pipe:0"]
    # Players want yuv420p, which needs even sides: an odd one repeats its last line. The tags say that it is sRGB.
    even = f"pad=ceil(iw/2)*2:ceil(ih/2)*2,format=gbrp,fillborders=right={size[0] % 2}:bottom={size[1] % 2}:mode=smear,"
    tags = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1"
    filters = f"{even if size[0] % 2 or size[1] % 2 else ''}scale=out_color_matrix=bt709,format=yuv420p,{tags}"
    codec = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-movflags", "+faststart"]
    # With "file:", no name can be taken for an option or a protocol.
    command = [program, "-y", "-loglevel", "error", *source, "-vf", filters, *codec, "-f", "mp4", f"file:{path}"]
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log)
        pipe = process.stdin
        assert pipe is not None
        try:
            # Once ffmpeg has ended, its own words tell more than the pipe's error.
            try:
                yield lambda image: pipe.writelines([image.constBits()])
                pipe.close()
            except OSError as error:
                # On Windows a broken pipe is an invalid argument.
                if error.errno not in (errno.EPIPE, errno.EINVAL):
                    raise
            if process.wait() or not pipe.closed:
                log.seek(0)
                complaint = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise InputError(f"ffmpeg failed: {complaint or f'exit status {process.returncode}'}")
        finally:
            process.kill()
            process.wait()
            with suppress(OSError):
                pipe.close()
