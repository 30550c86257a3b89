"""Page sizes from image headers, so that a huge image is refused before it is decoded."""

import struct
from collections.abc import Iterator

from layoutcli.geometry import Size

WIDTH, HEIGHT, COMPRESSION, ORIENTATION, SAMPLES = 256, 257, 259, 274, 277


def tiff_directories(data: memoryview) -> Iterator[dict[int, int]]:
    """The whole-number tags of each directory of a TIFF, a BigTIFF or an EXIF block."""
    order = "<" if data[0] == ord("I") else ">"
    big = struct.unpack_from(order + "H", data, 2)[0] == 43
    pointer, counter, step = ("Q", "Q", 20) if big else ("I", "H", 12)
    (offset,) = struct.unpack_from(order + pointer, data, 8 if big else 4)
    seen = set()
    while offset and offset not in seen:
        seen.add(offset)
        (count,) = struct.unpack_from(order + counter, data, offset)
        first, tags = offset + struct.calcsize(counter), {}
        for entry in range(first, first + count * step, step):
            tag, kind = struct.unpack_from(order + "HH", data, entry)
            if code := {3: "H", 4: "I", 16: "Q"}.get(kind):
                tags[tag] = struct.unpack_from(order + code, data, entry + (12 if big else 8))[0]
        yield tags
        (offset,) = struct.unpack_from(order + pointer, data, first + count * step)


def _jpeg_size(data: memoryview) -> Size:
    at = 2
    while True:
        marker = data[at + 1]
        if data[at] != 0xFF or marker == 0xFF:
            at += 1
        elif 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
            height, width = struct.unpack_from(">HH", data, at + 5)
            return width, height
        else:
            at += 2 + struct.unpack_from(">H", data, at + 2)[0]


def _webp_size(data: memoryview) -> Size:
    chunk = bytes(data[12:16])
    if chunk == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if chunk == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def png_clear_grey(data: memoryview) -> int | None:
    """The level that a grey PNG marks as transparent, on the scale that it is decoded to."""
    depth, colour_type, at = data[24], data[25], 8
    while colour_type == 0 and (name := bytes(data[at + 4 : at + 8])) not in (b"IDAT", b""):
        if name == b"tRNS":
            return int.from_bytes(data[at + 8 : at + 10]) * max(1, 255 // ((1 << depth) - 1))
        at += 12 + int.from_bytes(data[at : at + 4])
    return None


def stored_sizes(data: memoryview, kind: str) -> list[Size]:
    """Raises struct.error or LookupError when the header is damaged."""
    if kind == "tiff":
        sizes = []
        try:
            for tags in tiff_directories(data):
                sizes.append((tags[WIDTH], tags[HEIGHT]))
        except (struct.error, LookupError, OverflowError):
            if not sizes:
                raise
            sizes.append((0, 0))  # the page where the file breaks off fails alone
        return sizes
    if kind == "png":
        width, height = struct.unpack_from(">II", data, 16)
        return [(width, height)]
    return [_jpeg_size(data) if kind == "jpeg" else _webp_size(data)]
