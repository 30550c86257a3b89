"""Rules out rare features of a file by its bytes, which spares each page the search for them."""

import io
import re
import zlib
from pathlib import Path
from typing import BinaryIO

USER_UNIT, LAYERS = b"/UserUnit", b"/OCG"
NAMES = frozenset({USER_UNIT, LAYERS})
OBJECT_STREAM = b"/ObjStm"
CHUNK = 2**20
STREAM_HEAD = 1024  # bytes from an object stream's type to its data, at most
_WANTED = re.compile(b"|".join([USER_UNIT, LAYERS, OBJECT_STREAM]))
_DATA = re.compile(rb"stream\r?\n")


def _in_object_stream(file: BinaryIO, offset: int) -> frozenset[bytes]:
    file.seek(offset)
    start = _DATA.search(file.read(STREAM_HEAD))
    if start is None:
        return NAMES
    file.seek(offset + start.end())
    inflater = zlib.decompressobj()
    try:
        objects = inflater.decompress(file.read(CHUNK // 8), 8 * CHUNK)
    except zlib.error:  # encrypted, or packed in another way
        return NAMES
    return frozenset(name for name in NAMES if name in objects or not inflater.eof)


def possible_names(data: Path | bytes) -> set[bytes]:
    """Those of `NAMES` that the file may hold. For nearly every file there are none."""
    names, offset = set[bytes](), 0
    with io.BytesIO(data) if isinstance(data, bytes) else data.open("rb") as file:
        while chunk := file.read(CHUNK + len(USER_UNIT)):
            for found in _WANTED.finditer(chunk):
                is_stream = found[0] == OBJECT_STREAM
                names |= _in_object_stream(file, offset + found.end()) if is_stream else {found[0]}
                if names == NAMES:
                    return names
            if len(chunk) <= CHUNK:
                break
            offset = file.seek(offset + CHUNK)
    return names
