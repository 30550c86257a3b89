"""Lists an ONNX file's external data without the onnx package and without reading the weights."""

import mmap
import os
from collections.abc import Iterator
from pathlib import Path

from layoutcli.errors import ModelError
from layoutcli.files import as_text

# Field numbers in onnx.proto: ModelProto.graph, GraphProto.initializer, TensorProto.external_data.
GRAPH, INITIALIZER, EXTERNAL_DATA = 7, 5, 13
ByteRange = tuple[int, int]


def _varint(data: mmap.mmap, at: int) -> tuple[int, int]:
    value = 0
    for shift in range(0, 70, 7):
        value |= (data[at] & 0x7F) << shift
        at += 1
        if data[at - 1] < 0x80:
            return value, at
    raise ValueError("endless number")


def _fields(data: mmap.mmap, span: ByteRange, wanted: int) -> Iterator[ByteRange]:
    """Where each length-delimited field with this number lies in a protobuf message."""
    at, end = span
    while at < end:
        key, at = _varint(data, at)
        if key & 7 in (1, 5):
            at += 8 if key & 7 == 1 else 4
        elif key & 7 in (0, 2):
            length, at = _varint(data, at)
            start, at = at, at + length * (key & 7 == 2)
            if key == (wanted << 3 | 2) and at <= end:
                yield start, at
        else:
            raise ValueError("unknown wire type")
    if at > end:
        raise ValueError("truncated")


def _locations(data: mmap.mmap) -> Iterator[str]:
    for graph in _fields(data, (0, len(data)), GRAPH):
        for tensor in _fields(data, graph, INITIALIZER):
            for entry in _fields(data, tensor, EXTERNAL_DATA):
                if any(data[a:b] == b"location" for a, b in _fields(data, entry, 1)):
                    yield from (os.fsdecode(data[a:b]) for a, b in _fields(data, entry, 2))


def external_files(model: Path) -> list[Path]:
    try:
        with model.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            paths = [model.parent / name for name in sorted(set(_locations(data)))]
    except (ValueError, IndexError) as error:
        raise ModelError(
            f"{as_text(model)}: the file is truncated, corrupt or not an ONNX model"
        ) from error
    for path in paths:
        if not path.is_file():
            raise ModelError(f"{as_text(model)}: its external data file {as_text(path)} is missing")
    return paths
