"""A card for a bare ONNX file or a Hugging Face folder, from what they prove and no more."""

import ast
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from layoutcli.errors import ModelError, first_line
from layoutcli.files import as_text, read_limited
from layoutcli.models import heads
from layoutcli.models.built_in import built_in_card, built_in_names
from layoutcli.models.card import Card, Origin, Preprocessing
from layoutcli.models.card_file import MAX_BYTES, RAW_BYTES, UNKNOWN, parse_number
from layoutcli.models.checksums import weights_hash
from layoutcli.models.graph import Graph
from layoutcli.models.session import read_graph
from layoutcli.models.synonyms import usual_label

NORMALISATION = ("scale", "mean", "std")
ULTRALYTICS_FITS = {
    "yolo": "letterbox",
    "yolo-end-to-end": "letterbox",
    "ultralytics-rtdetr": "stretch",
}
PILLOW_FILTERS = {0: "nearest", 2: "bilinear", 3: "bicubic"}


@dataclass(frozen=True)
class CardDraft:
    path: Path
    card: Card
    unknown: tuple[str, ...] = ()  # keys of the card that hold only placeholders

    def finished(self) -> Card:
        unmapped = [
            f"what {own!r} means" for own, ours in self.card.label_map.items() if ours == UNKNOWN
        ]
        if wanted := [*self.unknown, *unmapped[:3]]:
            name = as_text(self.path)
            raise ModelError(
                f"{name}: the model does not state {', '.join(wanted)}: write a card with "
                f'`layout models inspect {name} --card`, fill in each "{UNKNOWN}" and name that card'
            )
        return self.card


def _weights_in(folder: Path) -> Path:
    files = sorted(folder.glob("*.onnx")) or sorted(folder.glob("onnx/*.onnx"))
    files = [file for file in files if file.name == "model.onnx"] or files
    if len(files) != 1:
        raise ModelError(
            f"{as_text(folder)}: expected one .onnx file in the folder, found {len(files)}"
        )
    return files[0]


def _stated(facts: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in facts.items() if value is not None}


def _from_graph(graph: Graph, head: str) -> dict[str, Any]:
    """Facts, under the card's key names."""
    assert graph.image is not None
    facts: dict[str, Any] = {"height": graph.image.length(2), "width": graph.image.length(3)}
    neutral = {"mean": (0.0, 0.0, 0.0), "std": (1.0, 1.0, 1.0), "channels": "rgb"}
    if graph.image.dtype == "uint8":  # bytes leave no room for a normalisation outside the graph
        facts |= {"scale": 1.0, **neutral} | ({"fit": "stretch"} if head == "rtdetr" else {})
    with suppress(KeyError, ValueError, SyntaxError, TypeError):
        names = ast.literal_eval(graph.metadata["names"])  # a Python literal, not JSON
        facts["labels"] = tuple(str(names[index]) for index in range(len(names)))
    if head in ULTRALYTICS_FITS and "stride" in graph.metadata and "names" in graph.metadata:
        # Ultralytics' exporter wrote this, and its preprocessing is fixed.
        facts |= {"scale": 1 / 255, **neutral, "fit": ULTRALYTICS_FITS[head], "resize": "bilinear"}
        if None in (facts["height"], facts["width"]):
            with suppress(KeyError, ValueError, SyntaxError, TypeError):
                size = ast.literal_eval(graph.metadata["imgsz"])
                facts["height"], facts["width"] = map(int, size)
    return facts


def _from_config(config: dict[str, Any]) -> dict[str, Any]:
    names = config.get("id2label") or {}
    return {"labels": tuple(str(names[str(index)]) for index in range(len(names))) or None}


def _from_preprocessor(config: dict[str, Any]) -> dict[str, Any]:
    """The switches decide: a mean that is listed is often not used."""
    facts: dict[str, Any] = {"channels": "rgb", "fit": None if config.get("do_pad") else "stretch"}
    if "do_rescale" in config:
        factor = config.get("rescale_factor", "1/255")
        facts["scale"] = parse_number(factor if config["do_rescale"] else 1)
    if "do_normalize" in config:
        for key, neutral in (("mean", 0), ("std", 1)):
            values = config[f"image_{key}"] if config["do_normalize"] else neutral
            values = values if isinstance(values, list) else [values] * 3
            facts[key] = tuple(map(parse_number, values))
        if len(facts["mean"]) != 3 or len(facts["std"]) != 3 or min(facts["std"]) <= 0:
            raise ValueError(
                "image_mean and image_std need three values, and a std must be positive"
            )
    if facts.get("scale", 1) <= 0:
        raise ValueError("rescale_factor must be positive")
    size = config.get("size")
    if isinstance(size, dict) and {"height", "width"} <= set(size):
        facts |= {"height": int(size["height"]), "width": int(size["width"])}
    elif size is not None:
        facts["fit"] = None  # a rule that keeps the aspect ratio
    facts["resize"] = PILLOW_FILTERS.get(config.get("resample", -1))
    return facts | {"antialias": facts["resize"] in ("bilinear", "bicubic")}  # Pillow always does


def _from_file(path: Path, reader: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    try:
        facts = reader(json.loads(read_limited(path, MAX_BYTES))) if path.exists() else {}
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else first_line(error)
        raise ModelError(f"{as_text(path)}: cannot be read: {cause}") from error
    return _stated(facts)


def draft_card(path: Path) -> CardDraft:
    file = (_weights_in(path) if path.is_dir() else path).absolute()
    origin = Origin(file, weights_hash(file))
    for known in map(built_in_card, built_in_names()):
        if known.origin.sha256 == origin.sha256:  # a copy carried to an air-gapped machine
            return CardDraft(path, replace(known, origin=origin))
    graph = read_graph(file)
    head = heads.recognise(graph)
    if head is None or graph.image is None:
        raise ModelError(f"{as_text(path)}: not a layout detector of a known kind: {graph}")
    facts = _stated(_from_graph(graph, head))
    if path.is_dir():
        facts |= _from_file(path / "config.json", _from_config)
        facts |= _from_file(path / "preprocessor_config.json", _from_preprocessor)
    dtype = "uint8" if graph.image.dtype == "uint8" else "float32"
    if dtype == "uint8" and tuple(facts[key] for key in NORMALISATION) != RAW_BYTES:
        raise ModelError(
            f"{as_text(path)}: its configuration rescales pixels, but the graph takes {graph.image}"
        )
    needed = ("labels", "width", "height", "fit", "channels", *NORMALISATION)
    unknown = tuple(key for key in needed if key not in facts)
    labels = facts.get("labels", ())
    card = Card(
        name=as_text(path.absolute().stem),
        head=head,
        labels=labels,
        input=Preprocessing(
            size=(facts.get("width", 0), facts.get("height", 0)),
            letterbox=facts.get("fit") == "letterbox",
            dtype=dtype,
            height_first=head == "paddle",
            **{key: facts[key] for key in ("channels", *NORMALISATION) if key in facts},
        ),
        origin=origin,
        label_map={own: usual_label(own) or UNKNOWN for own in labels if usual_label(own) != own},
        thresholds={"default": 0.25 if head in ULTRALYTICS_FITS else 0.5},
        trained_resize=facts.get("resize"),
        trained_antialias=facts.get("antialias", False),
    )
    return CardDraft(path, card, unknown)
