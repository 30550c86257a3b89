"""Derives a PP-OCR network whose backbone runs in 8-bit integers.

Both networks begin with the same kind of convolutional backbone, which takes nearly all their time.
The weights stay RapidOCR's: only the range of each layer's values, which `models.ocr_ranges`
measures, comes with this package. onnxruntime's own quantiser would need the `onnx` package, and
would go back to floats for every GELU.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from layoutcli.arrays import Array
from layoutcli.ocr.decoding import SCORE_UNIT
from layoutcli.ocr.onnx_file import Message, add_constant, floats_of, parse_model, set_integers

Range = Sequence[float]  # the lowest and the highest value
INPUT = "x"
OPSET = 12  # the first with MaxPool on integers
CONTRIB = "com.microsoft"  # the domain of onnxruntime's own operators
# Weights have 7 bits: without VNNI, sums of 8-bit products saturate. Depthwise ones are not summed so.
MOST_WEIGHT, MOST_DEPTHWISE_WEIGHT = 63, 127
MOST_BIAS = 2**24
GELU_FLOOR = -4.0  # it gives 0 for anything lower
# GELU(x) is within 0.01 of x * max(TOP - sigmoid(-SLOPE * x), 0) / (2 * TOP - 1) for x up to 2.5.
GELU_SLOPE, GELU_TOP = 1.61, 0.985
GELU_NODES = 5  # Div, Erf, Add, Mul, Mul
HEAD_NODES = 5  # the reader's last: Squeeze, Transpose, MatMul, Add, Softmax
FEATURES = (-40, 40)  # the range of what they are given
LOWEST_LOGIT = -20  # that of a rare ideograph can be the best of its step, and yet under 0


@dataclass(frozen=True)
class Layer:
    """A node of the backbone. A convolution has taken in its bias and its activation."""

    op: str
    inputs: list[str]
    output: str
    attributes: Sequence[Message] = ()
    weights: Array | None = None
    bias: Array | None = None


def _remove_identities(graph: Message) -> None:
    sources: dict[str, str] = {}
    for node in graph.node:
        node.input[:] = [sources.get(name, name) for name in node.input]
        if node.op_type == "Identity":
            sources[node.output[0]] = node.input[0]
    outputs = {port.name for port in graph.output}
    kept = [node for node in graph.node if node.op_type != "Identity" or node.output[0] in outputs]
    del graph.node[:]
    graph.node.extend(kept)


def backbone_of(graph: Message) -> tuple[list[Layer], list[Message]]:
    """The layers up to the end of the last block with a GELU, and the nodes that follow them."""
    _remove_identities(graph)
    constants = {tensor.name: tensor for tensor in graph.initializer}
    nodes = list(graph.node)
    at = max(index for index, node in enumerate(nodes) if node.op_type == "Erf")
    end = at + GELU_NODES + 2  # with the block's last convolution, its bias and its shortcut
    layers: list[Layer] = []
    at = 0
    while at < end:
        node = nodes[at]
        op, inputs, output = node.op_type, list(node.input), node.output[0]
        if op == "Conv":
            weights = floats_of(constants[inputs[1]])
            layers.append(Layer(op, inputs[:1], output, list(node.attribute), weights))
        elif op == "Add" and inputs[1] in constants:
            bias = floats_of(constants[inputs[1]]).ravel()
            layers[-1] = replace(layers[-1], output=output, bias=bias)
        elif op == "Relu":  # a range that begins at 0 does its work
            layers[-1] = replace(layers[-1], output=output)
        elif op == "HardSigmoid":
            layers[-1] = replace(layers[-1], op="Gate", output=output)
        elif op == "Div":
            at += GELU_NODES - 1
            layers.append(Layer("Gelu", inputs[:1], nodes[at].output[0]))
        else:
            layers.append(Layer(op, inputs, output, list(node.attribute)))
        at += 1
    return layers, nodes[end:]


class _Writer:
    """Adds integer nodes to a graph, and remembers the scale and the zero of each one's output."""

    def __init__(self, graph: Message) -> None:
        self._graph = graph
        self._grids: dict[str, tuple[float, int]] = {}

    def constant(self, values: ArrayLike, dtype: str = "float32") -> str:
        return add_constant(self._graph, np.asarray(values, dtype))

    def node(
        self, op: str, inputs: Sequence[str], output: str, attributes: Sequence[Message] = ()
    ) -> None:
        is_contrib = op.startswith("QLinear") and op != "QLinearConv"
        domain = CONTRIB if is_contrib else ""
        self._graph.node.add(
            op_type=op, input=inputs, output=[output], attribute=attributes, domain=domain
        )

    def grid(self, scale: float, zero: int) -> list[str]:
        return [self.constant(scale), self.constant(zero, "uint8")]

    def new_grid(self, name: str, extent: Range) -> list[str]:
        low, high = min(extent[0], 0), max(extent[1], 0)
        scale = (high - low) / 255
        self._grids[name] = scale, round(-low / scale)
        return self.grid(*self._grids[name])

    def operand(self, name: str) -> list[str]:
        return [_integer(name), *self.grid(*self._grids[name])]

    def quantise(self, name: str, extent: Range) -> None:
        self.node("QuantizeLinear", [name, *self.new_grid(name, extent)], _integer(name))

    def _convolution(self, layer: Layer, extent: Range) -> None:
        weights, bias = layer.weights, layer.bias
        assert weights is not None
        assert bias is not None
        if layer.op == "Gate":  # the hard sigmoid is a straight line, cut off at 0 and 1
            weights, bias, extent = weights / 6, bias / 6 + 0.5, (0, 1)
        input_scale, _ = self._grids[layer.inputs[0]]
        most = MOST_DEPTHWISE_WEIGHT if weights.shape[1] == 1 else MOST_WEIGHT
        scales = np.abs(weights).max(axis=(1, 2, 3)) / most
        scales = np.maximum(scales, np.abs(bias) / input_scale / MOST_BIAS).clip(1e-12)
        inputs = [
            *self.operand(layer.inputs[0]),
            self.constant(np.rint(weights / scales[:, None, None, None]), "int8"),
            self.constant(scales),
            self.constant(np.zeros(len(scales)), "int8"),
            *self.new_grid(layer.output, extent),
            self.constant(np.rint(bias / scales / input_scale), "int32"),
        ]
        self.node("QLinearConv", inputs, _integer(layer.output), layer.attributes)

    def _gelu(self, layer: Layer, extent: Range) -> None:
        """The sigmoid is a table of 256 values, and saturates at GELU_TOP."""
        (name,), sigmoid = layer.inputs, f"{layer.output}.sigmoid"
        scale, zero = self._grids[name]
        steepened = [_integer(name), *self.grid(-GELU_SLOPE * scale, zero)]
        self.node("QLinearSigmoid", [*steepened, *self.grid(GELU_TOP / 255, 0)], sigmoid)
        gate = [sigmoid, *self.grid(-GELU_TOP / 255 / (2 * GELU_TOP - 1), 255)]
        inputs = [*self.operand(name), *gate, *self.new_grid(layer.output, extent)]
        self.node("QLinearMul", inputs, _integer(layer.output))

    def layer(self, layer: Layer, extent: Range) -> None:
        output = _integer(layer.output)
        if layer.op in ("Conv", "Gate"):
            self._convolution(layer, extent)
        elif layer.op == "Gelu":
            self._gelu(layer, extent)
        elif layer.op == "MaxPool":
            self._grids[layer.output] = self._grids[layer.inputs[0]]
            self.node("MaxPool", [_integer(layer.inputs[0])], output, layer.attributes)
        else:
            operands = [name for each in layer.inputs for name in self.operand(each)]
            grid = self.new_grid(layer.output, extent)
            if layer.op == "Concat":
                self.node("QLinearConcat", [*grid, *operands], output, layer.attributes)
            else:
                op = "GlobalAveragePool" if layer.op == "ReduceMean" else layer.op
                self.node(f"QLinear{op}", [*operands, *grid], output)


def _integer(name: str) -> str:
    return f"{name}.uint8"


def _with_integer_backbone(model: Message, ranges: Mapping[str, Range]) -> _Writer:
    graph = model.graph
    layers, rest = backbone_of(graph)
    del graph.node[:], graph.value_info[:]
    model.opset_import[0].version = OPSET
    model.opset_import.add(domain=CONTRIB, version=1)
    writer = _Writer(graph)
    writer.quantise(INPUT, (-1, 1))
    before_gelu = {layer.inputs[0] for layer in layers if layer.op == "Gelu"}
    read_later = {name for node in rest for name in node.input}
    for layer in layers:
        low, high = ranges[layer.output]
        writer.layer(layer, (max(low, GELU_FLOOR) if layer.output in before_gelu else low, high))
        if layer.output in read_later:
            writer.node("DequantizeLinear", writer.operand(layer.output), layer.output)
    graph.node.extend(rest)
    return writer


def _serialised(model: Message) -> bytes:
    graph = model.graph
    used = {name for node in graph.node for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in used:
            del graph.initializer[index]
    return bytes(model.SerializeToString())


def accept_any_height(model: Message) -> None:
    """The reader was trained on lines of several heights, and exported for the 48 pixels alone."""
    graph = model.graph
    graph.input[0].type.tensor_type.shape.dim[2].ClearField("dim_value")
    del graph.value_info[:]
    at = next(index for index, node in enumerate(graph.node) if node.op_type == "AveragePool")
    pool = graph.node[at]
    mean = type(pool)(op_type="ReduceMean", input=pool.input, output=["mean_of_rows"])
    set_integers(mean, axes=[2])
    pool.input[:] = mean.output
    set_integers(pool, kernel_shape=[1, 2], strides=[1, 2])
    graph.node.insert(at, mean)


def int8_finder(data: bytes, ranges: Mapping[str, Range]) -> bytes:
    model = parse_model(data)
    _with_integer_backbone(model, ranges)
    return _serialised(model)


def int8_reader(data: bytes, ranges: Mapping[str, Range]) -> bytes:
    """For lines of any height. Its output is [1, 1, steps, characters], of logits in SCORE_UNITs."""
    model = parse_model(data)
    accept_any_height(model)
    writer = _with_integer_backbone(model, ranges)
    graph = model.graph
    squeeze, _, product, total, _ = graph.node[-HEAD_NODES:]
    constants = {tensor.name: tensor for tensor in graph.initializer}
    weights, bias = (floats_of(constants[node.input[1]]) for node in (product, total))
    head = Layer("Conv", [squeeze.input[0]], "logits", (), weights.T[:, :, None, None], bias)
    del graph.node[-HEAD_NODES:], graph.output[:]
    writer.quantise(head.inputs[0], FEATURES)
    writer.layer(head, (LOWEST_LOGIT, LOWEST_LOGIT + 255 * SCORE_UNIT))
    writer.node("Transpose", [_integer(head.output)], "scores")
    set_integers(graph.node[-1], perm=[0, 2, 3, 1])
    graph.output.add(name="scores")
    return _serialised(model)
