"""Static int8 for a detector's convolutional trunk. Needs the `optimize` extra."""

import logging
import tempfile
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from layoutcli.arrays import Array
from layoutcli.errors import ModelError, missing_extra
from layoutcli.models.session import runtime_cause, save_folded

# Left in float between convolutions, these would cost two conversions each.
BETWEEN = {"Relu", "Add", "MaxPool", "AveragePool"}
DECODER_BEGINS = {"TopK", "GridSample"}
WIDE_LAYER = 128  # inputs and outputs


def trunk_nodes(graph: Any) -> list[str]:
    """Convolutions and what joins them, less the decoder and the layers that predict.

    In int8, a decoder's matrix products and sampling offsets lose the boxes.
    """
    decoder: set[str] = set()
    for node in graph.node:
        if node.op_type in DECODER_BEGINS or decoder.intersection(node.input):
            decoder.update(node.output)
    feeds_a_conv: set[str] = set()
    for node in reversed(graph.node):
        is_trunk = not decoder.intersection(node.output)
        if (node.op_type == "Conv" and is_trunk) or (
            node.op_type != "Shape" and feeds_a_conv.intersection(node.output)
        ):
            feeds_a_conv.update(node.input)
    chosen = []
    quantised: set[str] = set()
    for node in graph.node:
        joins = node.op_type in BETWEEN and quantised.issuperset(node.input)
        if (node.op_type == "Conv" or joins) and feeds_a_conv.intersection(node.output):
            chosen.append(node.name)
            quantised.update(node.output)
    return chosen


def _large_products(graph: Any) -> list[str]:
    """Linear layers, less the narrow ones that predict boxes and sampling offsets."""
    wide = {w.name for w in graph.initializer if len(w.dims) == 2 and min(w.dims) >= WIDE_LAYER}
    return [node.name for node in graph.node if node.op_type == "MatMul" and node.input[1] in wide]


def quantize(
    source: Path, target: Path, feeds: Iterable[dict[str, Array]], linear_layers: bool = False
) -> None:
    """Writes `target`, with ranges measured on `feeds`. It does not judge the result.

    Wren's `linear_layers` bear int8, and those of most detectors do not.
    """
    try:
        import onnx
        from onnxruntime import quantization
    except ImportError as error:
        raise missing_extra("models optimize", "optimize") from error
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)  # the quantiser gives advice through the root logger
    try:
        with tempfile.TemporaryDirectory() as folder:
            folded = Path(folder) / "folded.onnx"
            save_folded(source, folded)  # an unfolded batch norm would break every int8 chain
            model = onnx.load(folded)
            for index, node in enumerate(model.graph.node):
                node.name = f"{node.op_type}_{index}"
            nodes = trunk_nodes(model.graph)
            products = _large_products(model.graph) if linear_layers else []
            if not nodes or any(node.op_type == "QuantizeLinear" for node in model.graph.node):
                raise ValueError("it has no float convolutions")
            onnx.save(model, folded)
            del model
            quantization.quantize_static(
                folded,
                target,
                SimpleNamespace(get_next=partial(next, iter(feeds), None)),
                quant_format=quantization.QuantFormat.QDQ,
                op_types_to_quantize=["Conv", "MatMul", *BETWEEN],
                nodes_to_quantize=nodes + products,
                extra_options={"OpTypesToExcludeOutputQuantization": ["MatMul"]},
                per_channel=True,
                reduce_range=True,  # 7-bit weights: without VNNI, sums of 8-bit products saturate
                activation_type=quantization.QuantType.QUInt8,
                weight_type=quantization.QuantType.QInt8,
            )
    except Exception as error:
        raise ModelError(f"{source}: cannot be quantised: {runtime_cause(error)}") from error
    finally:
        logging.disable(disabled)
