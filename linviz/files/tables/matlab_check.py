"""Finding damage in a level 5 mat file before scipy reads it.

scipy trusts the type that each element states. A wrong one does not raise an error, but ends the whole process.
"""

import struct
import zlib
from collections.abc import Iterator

from linviz.core.base.limits import MAX_FILE_BYTES

_HEADER_BYTES = 128
_MATRIX = 14
_COMPRESSED = 15
_NUMBER_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
# By a matrix's class, how many elements it has: flags, shape and name, and then its values.
_ELEMENT_COUNTS = {4: 4, 5: 6, **dict.fromkeys(range(6, 16), 4)}
_COMPLEX_FLAG = 0x800


def check_elements(data: bytes) -> None:
    """Raises an error of any kind if the file is damaged."""
    if b"\0" in data[:4]:
        # Level 4, which scipy reads in plain Python.
        return
    order = "<" if data[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"IM" else ">"
    _check_all(memoryview(data)[_HEADER_BYTES:], order)


def _check_all(data: memoryview, order: str) -> None:
    for kind, content in _elements(data, order):
        if kind == _COMPRESSED:
            unpacker = zlib.decompressobj()
            unpacked = unpacker.decompress(content, MAX_FILE_BYTES)
            if unpacker.unconsumed_tail:
                raise ValueError("a variable unpacks to more than 1 GB, which is the limit")
            _check_all(memoryview(unpacked), order)
        elif kind == _MATRIX and len(content):
            _check_matrix(content, order)
        elif kind != _MATRIX and kind not in _NUMBER_TYPES:
            raise ValueError("it is damaged")


def _check_matrix(data: memoryview, order: str) -> None:
    elements = list(_elements(data, order))
    (flags,) = struct.unpack_from(f"{order}I", elements[0][1])
    expected = _ELEMENT_COUNTS.get(flags & 0xFF)
    if expected is None:
        # Cells and structures hold other matrices.
        _check_all(data, order)
        return
    if flags & _COMPLEX_FLAG:
        expected += 1
    if len(elements) != expected or any(kind not in _NUMBER_TYPES for kind, _ in elements):
        raise ValueError("it is damaged")
    _, shape = elements[1]
    if len(shape) < 8:
        raise ValueError("a matrix has fewer than two dimensions")


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """The type and content of each."""
    at = 0
    while at + 8 <= len(data):
        kind, length = struct.unpack_from(f"{order}II", data, at)
        if short_length := kind >> 16:
            # Up to four bytes share eight with their type and length.
            yield kind & 0xFFFF, data[at + 4 : at + 4 + short_length]
            at += 8
        else:
            yield kind, data[at + 8 : at + 8 + length]
            padding = 0 if kind == _COMPRESSED else -length % 8
            at += 8 + length + padding
