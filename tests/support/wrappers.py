"""Wren's trained graph, wrapped in the contracts of other models."""

from dataclasses import replace
from pathlib import Path

import onnx

from layoutcli.models.card import Origin, Preprocessing
from layoutcli.models.card_file import card_text
from layoutcli.models.catalog import find_card

WREN = find_card("wren")
IMAGENET = {"scale": 1 / 255, "mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
UNIT = {"scale": 1 / 255}
CONSTANTS = """float zero = {0}, float one = {1}, float half = {0.5}, float top = {255}, float side = {640},
    float tiny = {0.000001}, int64[1] last = {-1}, int64[1] first = {0}, int64[2] swap = {1, 0},
    int64[1,2] unit = {1, 1}, int64[17] classes = {0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16},
    float[4,4] centring = {0.5,0,-1,0, 0,0.5,0,-1, 0.5,0,1,0, 0,0.5,0,1}, int32[1] count = {300},
    int64[2] flat = {300, -1}, int64[4] mask_shape = {-5, 200, 200, 1}, int64[1] second = {1}"""
RTDETR = "(int64[N,300] labels, float[N,300,4] boxes, float[N,300] scores)"
PER_CLASS = """found, corners, sure = Wren(bytes, unit)
    centred = MatMul(corners, centring)
    column = Unsqueeze(found, last)
    hot = Equal(column, classes)
    hotf = Cast<to=1>(hot)
    sure3 = Unsqueeze(sure, last)
    table = Mul(hotf, sure3)"""
ROWS = """foundf = Cast<to=1>(found)
    class3 = Unsqueeze(foundf, last)
    sure3 = Unsqueeze(sure, last)"""
# Signature and body by contract. `Wren` stands for the trained graph, `bytes` for its pixels.
CONTRACTS = {
    "rtdetr": (f"(IMAGE images, int64[N,2] orig_target_sizes) => {RTDETR}",
               "labels, boxes, scores = Wren(bytes, orig_target_sizes)"),
    "height-first": (f"(IMAGE images, int64[N,2] orig_target_sizes) => {RTDETR}",
                     """sizes = Gather<axis=1>(orig_target_sizes, swap)
                     labels, boxes, scores = Wren(bytes, sizes)"""),
    "transformers": ("(IMAGE pixel_values) => (float[1,300,17] logits, float[1,300,4] pred_boxes)",
                     PER_CLASS + """
                     pred_boxes = Identity(centred)
                     chance = Max(table, tiny)
                     against = Sub(one, chance)
                     odds = Div(chance, against)
                     logits = Log(odds)"""),
    "yolo": ("(IMAGE images) => (float[1,21,600] output0)",
             PER_CLASS + """
             pixels = Mul(centred, side)
             best = Concat<axis=2>(pixels, table)
             nudged = Add(pixels, half)
             weaker = Mul(table, table)
             twin = Concat<axis=2>(nudged, weaker)
             both = Concat<axis=1>(twin, best)
             output0 = Transpose<perm=[0,2,1]>(both)"""),
    "yolo-end-to-end": ("(IMAGE images) => (float[1,300,6] output0)",
                        f"""found, corners, sure = Wren(bytes, unit)
                        {ROWS}
                        pixels = Mul(corners, side)
                        output0 = Concat<axis=2>(pixels, sure3, class3)"""),
    "ultralytics-rtdetr": ("(IMAGE images) => (float[1,300,21] output0)",
                           PER_CLASS + "\noutput0 = Concat<axis=2>(centred, table)"),
    "ultralytics-top-k": ("(IMAGE images) => (float[1,300,6] output0)",
                          f"""found, corners, sure = Wren(bytes, unit)
                          {ROWS}
                          centred = MatMul(corners, centring)
                          output0 = Concat<axis=2>(centred, sure3, class3)"""),
    # V3's seventh column orders the regions; this one reads from the foot of the page upwards.
    "paddle": ("(float[1,2] im_shape, IMAGE image, float[1,2] scale_factor) => "
               "(float[300,7] fetch_name_0, int32[1] fetch_name_1, int32[300,2,2] fetch_name_2)",
               f"""source = Div(im_shape, scale_factor)
               whole = Round(source)
               ints = Cast<to=7>(whole)
               sizes = Gather<axis=1>(ints, swap)
               found, corners, sure = Wren(bytes, sizes)
               {ROWS}
               tops = Gather<axis=2>(corners, second)
               rank = Neg(tops)
               rows = Concat<axis=2>(class3, sure3, corners, rank)
               fetch_name_0 = Reshape(rows, flat)
               fetch_name_1 = Identity(count)
               masks = Cast<to=6>(corners)
               cube = Constant<value=int64[3] {{300, 2, 2}}>()
               fetch_name_2 = Reshape(masks, cube)"""),
}  # fmt: skip


def parsed(text):
    return onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 18]> wrapper {text}')


def wrapped(contract, pre, shape="N,3,640,640"):
    """A graph that undoes the preprocessing `pre`, runs wren and speaks this contract."""
    signature, body = CONTRACTS[contract]
    name = signature.split("IMAGE ")[1].split(",")[0].split(")")[0]
    order = "2,1,0" if pre.channels == "bgr" else "0,1,2"
    mean, std = (",".join(map(str, values)) for values in (pre.mean, pre.std))
    model = parsed(f"""{signature.replace("IMAGE", f"float[{shape}]")}
        <{CONSTANTS}, float[1,3,1,1] mean = {{{mean}}}, float[1,3,1,1] std = {{{std}}},
         float scale = {{{pre.scale}}}, int64[3] order = {{{order}}}> {{
        spread = Mul({name}, std)
        shifted = Add(spread, mean)
        levels = Div(shifted, scale)
        rounded = Round(levels)
        clipped = Clip(rounded, zero, top)
        rgb = Gather<axis=1>(clipped, order)
        bytes = Cast<to=2>(rgb)
        {body} }}""")
    inner = onnx.compose.add_prefix_graph(onnx.load(WREN.origin.file).graph, "wren:")
    nodes = []
    for node in model.graph.node:
        if node.op_type != "Wren":
            nodes.append(node)
            continue
        links = [zip(node.input, (p.name for p in inner.input), strict=True),
                 zip((p.name for p in inner.output), node.output, strict=True)]  # fmt: skip
        before, after = (
            [onnx.helper.make_node("Identity", [a], [b]) for a, b in pairs] for pairs in links
        )
        nodes += [*before, *inner.node, *after]
    weights = [*model.graph.initializer, *inner.initializer]
    model.graph.CopyFrom(
        onnx.helper.make_graph(nodes, "wrapper", model.graph.input, model.graph.output, weights)
    )
    return model


def preprocessing(**changes):
    return Preprocessing((640, 640), **changes)


def write_card(path="model.toml", file="model.onnx", **changes):
    card = replace(WREN, name="mine", origin=Origin(Path(file)), built_in=False, **changes)
    Path(path).write_text(card_text(card))
    return path


def write_model(contract, pre, claimed=None):
    """The model and its card, which may claim another preprocessing than the true one."""
    onnx.save(wrapped(contract, pre), "model.onnx")
    return write_card(
        head="rtdetr" if contract == "height-first" else contract, input=claimed or pre
    )
