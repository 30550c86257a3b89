"""A content stream as operations that can be marked, without the marks of earlier tags."""

import re
from dataclasses import dataclass
from decimal import Decimal

import pikepdf
from pikepdf import ContentStreamInlineImage, Dictionary, Name

from layoutcli.pages.dictionaries import PdfObject, entry, members

# Besides PDF's own operators, an operation is named one of these:
PAINTED_PATH, CLIP, PAINTED_CLIP, INLINE_IMAGE = "path", "clip", "path and clip", "inline image"
SHOW_TEXT, OLD_MARK = "TJ", "old mark"

_PATH_PARTS = frozenset("m l c v y h re".split())
_PATH_ENDS = frozenset("S s f F f* B B* b b* n".split())
_NEVER_IN_A_PATH = frozenset("q Q cm BT ET BMC BDC EMC Do sh Tj TJ ' \" Tf Tc".split())
_CLIPPING = re.compile(rb"^W\*?$", re.MULTILINE)  # pikepdf writes an operator to a line
_WORDING = ("/ActualText", "/Alt", "/E", "/Lang")  # what a mark says of its content, tagged or not


@dataclass(frozen=True, slots=True)
class Operation:
    """An operator with its operands, or all the operators of one path."""

    name: str
    data: bytes
    operands: PdfObject = ()  # of SHOW_TEXT: strings as bytes, and the shifts between them
    outline: bytes = b""  # of a path: `data` without its painting and clipping


def number_bytes(value: int | float | Decimal) -> bytes:
    """The number as PDF writes it, without an exponent."""
    return b"%d" % value if isinstance(value, int) else format(value, "f").encode()


def _shown_text(name: str, operands: PdfObject, data: bytes) -> list[Operation]:
    """All four operators that show text, as TJ and what comes before it."""
    last = operands[-1] if len(operands) else None
    items = [
        bytes(item) if isinstance(item, pikepdf.String) else item
        for item in (members(last) if name == "TJ" else [last])
        if isinstance(item, pikepdf.String | int | Decimal | float)
    ]
    if name in ("Tj", "TJ") or not isinstance(last, pikepdf.String):
        return [Operation(SHOW_TEXT, data, items)]
    spacings = zip(("Tw", "Tc"), list(operands)[:-1], strict=False) if name == '"' else ()
    return [
        *(Operation(op, b"%b %b" % (number_bytes(n), op.encode()), [n]) for op, n in spacings),
        Operation("T*", b"T*"),
        Operation(SHOW_TEXT, last.unparse() + b" Tj", items),
    ]


def _kept_mark(operands: PdfObject, data: bytes, resources: PdfObject) -> bytes | None:
    """A layer's mark stays as it is. Of a tag or an artifact, only its wording stays."""
    padded: list[PdfObject] = [*operands, None, None]
    tag, properties = padded[:2]
    if isinstance(properties, Name):
        properties = entry(resources, "/Properties", str(properties))
    if tag != Name.Artifact and entry(properties, "/MCID") is None:
        return data
    wording = {key: properties[key] for key in _WORDING if entry(properties, key) is not None}
    return b"/Span %b BDC" % Dictionary(wording).unparse() if "/ActualText" in wording else None


def _path(parts: list[PdfObject], end: str) -> Operation:
    data = pikepdf.unparse_content_stream(parts)
    shape, clips = _CLIPPING.subn(b"", data)
    data += b" " + end.encode()
    if end == "n":
        return Operation(CLIP if clips else end, data, outline=shape)
    return Operation(PAINTED_CLIP if clips else PAINTED_PATH, data, outline=shape)


def operations_of(holder: PdfObject, resources: PdfObject) -> list[Operation]:
    """Of a page or a form. Every mark that is left is closed, and none is closed twice."""
    operations: list[Operation] = []
    path: list[PdfObject] = []
    is_kept: list[bool] = []  # for each mark that is open
    for instruction in pikepdf.parse_content_stream(holder):
        name = str(instruction.operator)
        if name in _PATH_PARTS:  # a map has hundreds of thousands
            path.append(instruction)
            continue
        is_image = isinstance(instruction, ContentStreamInlineImage)
        if name in _PATH_ENDS:
            operations.append(_path(path, name))
            path = []
            continue
        if path and name not in _NEVER_IN_A_PATH and not is_image:
            path.append(instruction)
            continue
        if path:
            operations.append(Operation("m", pikepdf.unparse_content_stream(path)))
            path = []
        data = pikepdf.unparse_content_stream([instruction])
        if is_image:
            operations.append(Operation(INLINE_IMAGE, data))
        elif name in ("Tj", "TJ", "'", '"'):
            operations += _shown_text(name, instruction.operands, data)
        elif name in ("BMC", "BDC"):
            kept = _kept_mark(instruction.operands, data, resources)
            is_kept.append(kept is not None)
            operations += [Operation(OLD_MARK, b"")] * (kept != data)
            operations += [Operation("BDC", kept)] if kept else []
        elif name != "EMC" or (is_kept and is_kept.pop()):
            operations.append(Operation(name, data, instruction.operands))
    return operations + [Operation("EMC", b"EMC")] * sum(is_kept)
