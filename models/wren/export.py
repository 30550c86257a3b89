"""Exports a checkpoint with heron's inputs and outputs, in float and in int8, and pins both files."""

import argparse
import hashlib
import re
import shutil
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from layoutcli.arrays import Array
from layoutcli.labels import LABELS
from layoutcli.models.built_in import CARDS
from layoutcli.models.card_file import read_card
from layoutcli.models.quantize import quantize
from models.labelled import LabelledPage, generated_pages, read_coco
from models.pagegen.dice import Dice
from models.wren.encoder import GRID, SIDE
from models.wren.network import Wren
from models.wren.proposals import QUERIES
from models.wren.samples import draw_sample

DETECTIONS = 300
CALIBRATION_PAGES = 48


class HeronContract(nn.Module):
    """Bytes and a width-first size in; 300 labels, boxes and scores out, best first."""

    def __init__(self, wren: Wren) -> None:
        super().__init__()
        self.wren = wren

    def forward(self, images: Tensor, orig_target_sizes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        guess = self.wren(images.float() / 255)[1][-1]
        certainty, labels = guess.classes.softmax(-1).max(-1)
        # The root: a region whose label is in doubt is still a region.
        scores, order = (guess.quality.sigmoid() * certainty.sqrt()).topk(QUERIES)
        sizes = torch.cat([orig_target_sizes, orig_target_sizes], -1).float()[:, None]
        boxes = guess.boxes.gather(1, order[..., None].expand(-1, -1, 4)) / GRID * sizes
        spare = DETECTIONS - QUERIES
        return (
            functional.pad(labels.gather(1, order), (0, spare)),
            functional.pad(boxes, (0, 0, 0, spare)),
            functional.pad(scores, (0, spare)),
        )


def export(wren: Wren, path: Path) -> None:
    """Batch norms stay unfolded and weights keep their names, so the file can be trained further."""
    example = (torch.zeros(1, 3, SIDE, SIDE, dtype=torch.uint8), torch.tensor([[SIDE, SIDE]]))
    inputs, outputs = ["images", "orig_target_sizes"], ["labels", "boxes", "scores"]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer warns about every constant shape
        torch.onnx.export(
            HeronContract(wren).eval(), example, path, input_names=inputs, output_names=outputs,
            dynamic_axes={name: {0: "batch"} for name in inputs + outputs}, opset_version=18,
            do_constant_folding=False, dynamo=False,
        )  # fmt: skip
    graph = onnx.load(path)
    for output in graph.graph.output:
        for dimension, length in zip(
            output.type.tensor_type.shape.dim[1:], (DETECTIONS, 4), strict=False
        ):
            dimension.dim_value = length
    onnx.helper.set_model_props(graph, {"names": repr(dict(enumerate(LABELS)))})
    onnx.save(graph, path)


def load_exported(path: Path) -> Wren:
    graph = onnx.load(path).graph
    weights = {w.name: torch.tensor(onnx.numpy_helper.to_array(w)) for w in graph.initializer}
    # The exporter stores equal tensors once, and gives the others as copies of it.
    copies = (n for n in graph.node if n.op_type == "Identity" and n.input[0] in weights)
    weights |= {node.output[0]: weights[node.input[0]] for node in copies}
    wren = Wren()
    counters = {k: v for k, v in wren.state_dict().items() if k.endswith("num_batches_tracked")}
    wren.load_state_dict(counters | {k.removeprefix("wren."): v for k, v in weights.items()})
    return wren


def load_checkpoint(path: Path, last: bool = False) -> Wren:
    """The running average of the weights, which is steadier than the `last` step's."""
    wren = Wren()
    wren.load_state_dict(torch.load(path, map_location="cpu")["model" if last else "average"])
    return wren


def mean_of(wrens: Sequence[Wren]) -> Wren:
    """Runs that went on from one model lie so close together that their mean works too."""
    states, mean = [wren.state_dict() for wren in wrens], Wren()
    mean.load_state_dict(
        {key: sum(state[key] for state in states) / len(states) for key in states[0]}
    )
    return mean


def calibration_feeds(
    documents: Sequence[Path], real: Sequence[LabelledPage], count: int = CALIBRATION_PAGES
) -> Iterator[dict[str, Array]]:
    """Pages as training sees them. Every other one is real, if there are real ones."""
    dice = Dice(0)
    for index in range(count):
        is_real = real and index % 2
        page = dice.choice(real) if is_real else generated_pages(dice.choice(documents))[0]
        images = np.ascontiguousarray(draw_sample(dice, page).pixels.transpose(2, 0, 1)[None])
        yield {"images": images, "orig_target_sizes": np.array([[SIDE, SIDE]])}


def _read_bytes_directly(path: Path) -> None:
    """The int8 stem wants 255 - pixel, and need not go through floats to get it."""
    model = onnx.load(path)
    chain, name = [], "images"
    for kind in ("Cast", "Div", "Sub", "QuantizeLinear"):
        chain.append(next(n for n in model.graph.node if name in n.input and n.op_type == kind))
        name = chain[-1].output[0]
    ranges = {w.name: w for w in model.graph.initializer}
    for part, value in zip(chain[-1].input[1:], (np.float32(1 / 255), np.uint8(0)), strict=True):
        ranges[part].CopyFrom(onnx.numpy_helper.from_array(np.array(value), part))
    for node in chain:
        model.graph.node.remove(node)
    model.graph.node.insert(0, onnx.helper.make_node("BitwiseNot", ["images"], [name]))
    for unused in ranges.keys() - {name for node in model.graph.node for name in node.input}:
        model.graph.initializer.remove(ranges[unused])
    onnx.save(model, path)


def write_int8(float_file: Path, path: Path, feeds: Iterator[dict[str, Array]]) -> None:
    quantize(float_file, path, feeds, linear_layers=True)
    _read_bytes_directly(path)


def _pin(card: Path) -> None:
    digest = hashlib.sha256(read_card(card).origin.file.read_bytes()).hexdigest()
    card.write_text(re.sub(r'sha256 = "\w*"', f'sha256 = "{digest}"', card.read_text()))


def publish(wren: Wren, feeds: Iterator[dict[str, Array]], cards: Path = CARDS) -> None:
    """Replaces the weights that wren's two cards name."""
    float_card, int8_card = cards / "wren-float.toml", cards / "wren.toml"
    float_file = read_card(float_card).origin.file
    export(wren, float_file)
    _pin(float_card)
    write_int8(float_file, read_card(int8_card).origin.file, feeds)
    _pin(int8_card)


def copy_of_cards(folder: Path) -> Path:
    """Wren's cards in this folder, where `publish` leaves the packaged weights alone."""
    for part in ("cards", "weights"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for name in ("wren.toml", "wren-float.toml"):
        shutil.copy(CARDS / name, folder / "cards")
    return folder / "cards"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("corpus", type=Path, help="generated pages, to measure int8's ranges on")
    parser.add_argument("coco", type=Path, nargs="*", help="real pages, for half of the measuring")
    parser.add_argument("--mean-with", type=Path, nargs="+", default=[], help="other checkpoints")
    parser.add_argument(
        "--last", action="store_true", help="not the average, which lags behind a short run"
    )
    parser.add_argument("--into", type=Path, help="a folder, in place of the package")
    args = parser.parse_args()
    documents = sorted(args.corpus.glob("*.json"))
    if not documents:
        parser.error(f"{args.corpus} holds no generated documents")
    real = [page for path in args.coco for page in read_coco(path)]
    wren = mean_of(
        [load_checkpoint(path, args.last) for path in (args.checkpoint, *args.mean_with)]
    )
    cards = copy_of_cards(args.into) if args.into else CARDS
    publish(wren, calibration_feeds(documents, real), cards)


if __name__ == "__main__":
    main()
