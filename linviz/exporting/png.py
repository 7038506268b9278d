"""A PNG encoder tuned to plots. It is several times faster than Qt's, and lets other threads run meanwhile."""

import struct

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

try:
    from isal import isal_zlib as zlib
except ImportError:
    # On Windows on ARM, for which isal has no wheel.
    import zlib  # type: ignore[no-redef]


def rgb(image: QImage) -> NDArray[np.uint8]:
    """(height, 3 × width)."""
    packed = image.convertToFormat(QImage.Format.Format_RGB888)
    rows = np.frombuffer(packed.constBits(), np.uint8).reshape(packed.height(), -1)
    return rows[:, : 3 * packed.width()].copy()


def encode_png(image: QImage) -> bytes:
    pixels = rgb(image)
    # Every row is stored as its difference from the one above (filter 2), which leaves a plot mostly zeros.
    rows = np.empty((len(pixels), pixels.shape[1] + 1), np.uint8)
    rows[:, 0] = 2
    rows[0, 1:] = pixels[0]
    np.subtract(pixels[1:], pixels[:-1], out=rows[1:, 1:])
    header = struct.pack(">IIBBBBB", image.width(), image.height(), 8, 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, 2), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
