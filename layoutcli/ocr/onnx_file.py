"""Reads and writes the few parts of an ONNX file that `int8` changes.

The `onnx` package would add 20 MB to every install. Protobuf comes with onnxruntime, and it carries
the fields that are not declared here through unchanged.
"""

from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory

from layoutcli.arrays import Array

Message = Any  # its classes are made at run time
# From onnx.proto: the number and the type of each field. A type in brackets is a list.
FIELDS = {
    "Model": {"graph": (7, "Graph"), "opset_import": (8, "[OperatorSet]")},
    "OperatorSet": {"domain": (1, "string"), "version": (2, "int64")},
    "Graph": {
        "node": (1, "[Node]"),
        "initializer": (5, "[Tensor]"),
        "input": (11, "[Port]"),
        "output": (12, "[Port]"),
        "value_info": (13, "[Port]"),
    },
    "Node": {
        "input": (1, "[string]"),
        "output": (2, "[string]"),
        "op_type": (4, "string"),
        "attribute": (5, "[Attribute]"),
        "domain": (7, "string"),
    },
    "Tensor": {
        "dims": (1, "[int64]"),
        "data_type": (2, "int32"),
        "name": (8, "string"),
        "raw_data": (9, "bytes"),
    },
    "Attribute": {"name": (1, "string"), "ints": (8, "[int64]"), "type": (20, "int32")},
    "Port": {"name": (1, "string"), "type": (2, "Type")},
    "Type": {"tensor_type": (1, "TensorType")},
    "TensorType": {"shape": (2, "Shape")},
    "Shape": {"dim": (1, "[Dimension]")},
    "Dimension": {"dim_value": (1, "int64")},
}
DATA_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6}
INTS = 7  # the type of an attribute


def _model_class() -> Any:
    field_class = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="onnx_file.proto", package="onnx_file")
    for message, fields in FIELDS.items():
        declared = file.message_type.add(name=message)
        for name, (number, written) in fields.items():
            kind = written.strip("[]")
            label = field_class.LABEL_OPTIONAL if kind == written else field_class.LABEL_REPEATED
            field = declared.field.add(name=name, number=number, label=label)
            if kind in FIELDS:
                field.type, field.type_name = field_class.TYPE_MESSAGE, f".onnx_file.{kind}"
            else:
                field.type = getattr(field_class, f"TYPE_{kind.upper()}")
    return message_factory.GetMessages([file])["onnx_file.Model"]


def parse_model(data: bytes) -> Message:
    return _model_class().FromString(data)


def floats_of(tensor: Message) -> Array:
    return np.frombuffer(tensor.raw_data, "<f4").reshape(tuple(tensor.dims))


def set_integers(node: Message, **attributes: list[int]) -> None:
    """In place of all the attributes that the node had."""
    del node.attribute[:]
    for name, values in attributes.items():
        node.attribute.add(name=name, ints=values, type=INTS)


def add_constant(graph: Message, values: Array) -> str:
    """Gives the name that the graph knows it by."""
    name = f"constant_{len(graph.initializer)}"
    raw_data = values.astype(values.dtype.newbyteorder("<")).tobytes()
    data_type = DATA_TYPES[values.dtype.name]
    graph.initializer.add(name=name, dims=values.shape, data_type=data_type, raw_data=raw_data)
    return name
