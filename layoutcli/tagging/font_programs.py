"""Adds a glyph without shape or width to a font program, and changes no other glyph.

Each function raises one of FAULTS for a program that it cannot read.
"""

import re
import struct
from collections.abc import Sequence
from itertools import accumulate, pairwise

FAULTS = (ValueError, LookupError, struct.error)

# Type 1
PRIVATE_KEY, CHARSTRING_KEY = 55665, 4330
EMPTY_CHARSTRING = bytes([139, 139, 13, 14])  # 0 0 hsbw endchar
_FIRST_CHARSTRING = re.compile(rb"(/CharStrings\s+)(\d+)([^/]*)(?=/\S+\s+(\d+)\s+(\S+) )")
_DEFINITION = re.compile(rb"\s*(noaccess def|\S+)")

# CFF. The operators of its dictionaries:
CHARSET, ENCODING, CHARSTRINGS, PRIVATE, NOMINAL_WIDTH = b"\x0f", b"\x10", b"\x11", b"\x12", b"\x15"
FD_ARRAY, FD_SELECT = b"\x0c\x24", b"\x0c\x25"
STANDARD_STRINGS, LAST_PREDEFINED = (
    391,
    2,
)  # a smaller "offset" names a standard charset or encoding
SHORT_NUMBER, LONG_NUMBER, END_CHARACTER = b"\x1c", b"\x1d", b"\x0e"
_CFF_TOKEN = re.compile(
    rb"(\x0c.|[\x00-\x15])|\x1c..|\x1d....|\x1e.*?[\x0f\x1f\x2f\x3f\x4f\x5f\x6f\x7f\x8f\x9f\xaf\xbf"
    rb"\xcf\xdf\xef\xff]|[\xf7-\xfe].|.",
    re.DOTALL,
)
CffDictionary = dict[bytes, list[bytes]]  # operands by operator, all as they are written

# TrueType
PER_GLYPH_TABLES = (b"hdmx", b"LTSH", b"vmtx", b"vhea", b"DSIG")  # a PDF viewer needs none of them
GLYPH_COUNT, WIDTH_COUNT, OFFSET_FORMAT = 4, 34, 50  # where they are in maxp, hhea and head


def _ciphered(data: bytes, key: int, decrypts: bool) -> bytes:
    result = bytearray()
    for byte in data:
        result.append(other := byte ^ key >> 8)
        key = ((byte if decrypts else other) + key) * 52845 + 22719 & 0xFFFF
    return bytes(result)


def type_1_with(name: str, encrypted: bytes) -> bytes:
    """Takes and gives the encrypted part of the program."""
    private = _ciphered(encrypted, PRIVATE_KEY, decrypts=True)
    first = _FIRST_CHARSTRING.search(private)
    # The program has names of its own for the operators that read and define a glyph.
    define = first and _DEFINITION.match(private, first.end(5) + 1 + int(first[4]))
    if not first or not define or f"/{name} ".encode() in private:
        raise ValueError("no place for the glyph")
    padding = re.search(rb"/lenIV\s+(\d+)", private)
    plain = bytes(int(padding[1]) if padding else 4) + EMPTY_CHARSTRING
    glyph = _ciphered(plain, CHARSTRING_KEY, decrypts=False)
    heading = b"%b%d%b" % (first[1], int(first[2]) + 1, first[3])
    added = b"/%b %d %b %b %b\n" % (name.encode(), len(glyph), first[5], glyph, define[1])
    changed = private[: first.start()] + heading + added + private[first.end() :]
    return _ciphered(changed, PRIVATE_KEY, decrypts=False)


def _short(data: bytes, at: int) -> int:
    return int(struct.unpack_from(">H", data, at)[0])


def _read_index(data: bytes, at: int) -> tuple[list[bytes], int]:
    """The items of a CFF INDEX, and where it ends."""
    if not (count := _short(data, at)):
        return [], at + 2
    size = data[at + 2]
    start = at + 3 + size * (count + 1)
    ends = [start - 1 + int.from_bytes(data[n : n + size]) for n in range(at + 3, start, size)]
    return [data[begin:end] for begin, end in pairwise(ends)], ends[-1]


def _index(items: Sequence[bytes]) -> bytes:
    offsets = accumulate(map(len, items), initial=1)
    head = struct.pack(f">HB{len(items) + 1}I", len(items), 4, *offsets)
    return head + b"".join(items) if items else bytes(2)


def _read_dictionary(data: bytes) -> CffDictionary:
    entries, operands = {}, list[bytes]()
    for token in _CFF_TOKEN.finditer(data):
        if token[1]:
            entries[token[1]], operands = operands, []
        else:
            operands.append(token[0])
    return entries


def _number(entries: CffDictionary, key: bytes, place: int = -1) -> int:
    """A whole operand, or 0 if the key is missing."""
    if key not in entries:
        return 0
    first, *rest = operand = entries[key][place]
    if operand.startswith((SHORT_NUMBER, LONG_NUMBER)):
        return int.from_bytes(rest, signed=True)
    if first < 32:
        raise ValueError("not a whole number")
    if not rest:
        return first - 139
    return (
        (first - 247) * 256 + rest[0] + 108 if first < 251 else (251 - first) * 256 - rest[0] - 108
    )


def _dictionary(entries: CffDictionary, offsets: dict[bytes, int]) -> bytes:
    """With these as the last operands. Each takes five bytes, whatever its value."""
    changed = entries | {
        key: [*entries.get(key, [])[:-1], LONG_NUMBER + offset.to_bytes(4)]
        for key, offset in offsets.items()
    }
    return b"".join(b"".join(operands) + key for key, operands in changed.items())


def _shifted(entries: CffDictionary, shift: int) -> dict[bytes, int]:
    offsets = {key: _number(entries, key) for key in (ENCODING, PRIVATE)}
    return {key: offset + shift for key, offset in offsets.items() if offset > LAST_PREDEFINED}


def _charset(data: bytes, at: int, count: int) -> list[int]:
    """The string's or the CID's number of each glyph after the first."""
    if not at:
        return list(range(1, count))
    if at <= LAST_PREDEFINED:
        raise ValueError("an expert charset")
    numbers, length_size, at = list[int](), data[at], at + 1  # each format has longer runs
    while len(numbers) < count - 1:
        first, more = _short(data, at), int.from_bytes(data[at + 2 : at + 2 + length_size])
        numbers += range(first, first + more + 1)
        at += 2 + length_size
    return numbers[: count - 1]


def _font_numbers(data: bytes, at: int, count: int) -> bytes:
    """For each glyph of a CID font, which of its dictionaries serves it."""
    if data[at] == 0:
        return data[at + 1 : at + 1 + count]
    runs = range(at + 3, at + 3 + 3 * _short(data, at + 1), 3)
    return b"".join(data[n + 2 : n + 3] * (_short(data, n + 3) - _short(data, n)) for n in runs)


def cff_with(name: str, data: bytes) -> tuple[bytes, int]:
    """Also gives the glyph's CID, or else its number. The tables that grow are put at the end."""
    _, top_start = _read_index(data, data[2])
    [top_data], strings_start = _read_index(data, top_start)
    strings, rest_start = _read_index(data, strings_start)
    top = _read_dictionary(top_data)
    glyphs, glyphs_end = _read_index(data, glyphs_start := _number(top, CHARSTRINGS))
    charset = _charset(data, _number(top, CHARSET), len(glyphs))
    fonts, tables = list[CffDictionary](), dict[bytes, bytes]()
    if FD_ARRAY in top:
        fonts = list(map(_read_dictionary, _read_index(data, _number(top, FD_ARRAY))[0]))
        tables[FD_SELECT] = (
            b"\0" + _font_numbers(data, _number(top, FD_SELECT), len(glyphs)) + b"\0"
        )
        charset.append(number := max(charset, default=0) + 1)
    elif name.encode() in strings:
        raise ValueError("no place for the glyph")
    else:
        charset.append(STANDARD_STRINGS + len(strings))
        strings, number = [*strings, name.encode()], len(glyphs)
    size, start = (_number([*fonts, top][0], PRIVATE, place) for place in (0, 1))
    nominal_width = _number(_read_dictionary(data[start : start + size]), NOMINAL_WIDTH)
    empty = SHORT_NUMBER + struct.pack(">h", -nominal_width) + END_CHARACTER
    tables[CHARSTRINGS] = _index([*glyphs, empty])
    tables[CHARSET] = struct.pack(f">B{len(charset)}H", 0, *charset)
    rest = data[rest_start:glyphs_start] + bytes(glyphs_end - glyphs_start) + data[glyphs_end:]

    def written(shift: int) -> tuple[bytes, bytes]:
        moved = {FD_ARRAY: _index([_dictionary(font, _shifted(font, shift)) for font in fonts])}
        added = tables | moved if fonts else tables
        starts = accumulate(map(len, added.values()), initial=len(data) + shift)
        offsets = _shifted(top, shift) | dict(zip(added, starts, strict=False))
        head = data[:top_start] + _index([_dictionary(top, offsets)]) + _index(strings)
        return head, b"".join(added.values())

    head, tail = written(shift=len(written(0)[0]) - rest_start)
    return head + rest + tail, number


def _sfnt(version: bytes, tables: dict[bytes, bytes]) -> bytes:
    power = len(tables).bit_length() - 1
    directory = version + struct.pack(
        ">4H", len(tables), 16 << power, power, 16 * len(tables) - (16 << power)
    )
    body, start = b"", len(directory) + 16 * len(tables)
    for tag, table in sorted(tables.items()):
        whole = table + bytes(-len(table) % 4)
        checksum = sum(struct.unpack(f">{len(whole) // 4}I", whole)) % 2**32
        directory += struct.pack(">4s3I", tag, checksum, start + len(body), len(table))
        body += whole
    return directory + body


def true_type_with_glyph(data: bytes) -> tuple[bytes, int]:
    """Also gives the glyph's number."""
    records = struct.iter_unpack(">4s3I", data[12 : 12 + 16 * _short(data, 4)])
    tables = {
        tag: data[at : at + size] for tag, _, at, size in records if tag not in PER_GLYPH_TABLES
    }
    maxp, hhea, metrics = tables[b"maxp"], tables[b"hhea"], tables[b"hmtx"]
    count, widths_end = _short(maxp, GLYPH_COUNT), 4 * _short(hhea, WIDTH_COUNT)
    offset_size = 4 if _short(tables[b"head"], OFFSET_FORMAT) else 2
    offsets = tables[b"loca"][: offset_size * (count + 1)]
    if len(offsets) < offset_size * (count + 1) or not 0 < widths_end <= min(
        len(metrics), 4 * count
    ):
        raise ValueError("the tables are cut short")
    # Glyphs after the last width share that one, and list only their bearings.
    last_width, bearings = (
        metrics[widths_end - 4 : widths_end - 2],
        metrics[widths_end:] + bytes(2 * count),
    )
    others = (last_width + bearings[2 * n : 2 * n + 2] for n in range(count - widths_end // 4))
    total = struct.pack(">H", count + 1)
    tables[b"loca"] = offsets + offsets[-offset_size:]
    tables[b"hmtx"] = metrics[:widths_end] + b"".join(others) + bytes(4)
    tables[b"maxp"] = maxp[:GLYPH_COUNT] + total + maxp[GLYPH_COUNT + 2 :]
    tables[b"hhea"] = hhea[:WIDTH_COUNT] + total
    return _sfnt(data[:4], tables), count
