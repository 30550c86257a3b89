"""Cards as TOML. docs/models.md describes the format."""

import json
import math
import re
import tomllib
from collections.abc import Collection
from fractions import Fraction
from pathlib import Path
from typing import Any

from layoutcli.errors import ModelError, first_line
from layoutcli.files import as_text, decode
from layoutcli.labels import LABELS
from layoutcli.models.card import CARD_SCHEMA, HEADS, Card, Origin, Preprocessing
from layoutcli.options import FILTERS

UNKNOWN = "?"  # stands in a drafted card for what its author must fill in
_REQUIRED: Any = object()


class _Table:
    """Reads a table's keys by type, and notices the ones that nobody asked for."""

    def __init__(self, values: dict[str, Any], name: str = "") -> None:
        self.values, self._prefix = dict(values), f"{name}." if name else ""

    def get(
        self, key: str, kind: Any, default: Any = _REQUIRED, choices: Collection[Any] = ()
    ) -> Any:
        value, name = self.values.pop(key, default), self._prefix + key
        if value is _REQUIRED:
            raise ValueError(f"{name} is missing")
        if value == UNKNOWN:
            raise ValueError(f'{name} is still "{UNKNOWN}": fill it in')
        if value is default:
            return value
        if not isinstance(value, kind) or (isinstance(value, bool) and kind is not bool):
            raise ValueError(f"{name} cannot be {value!r}")
        if choices and value not in choices:
            allowed = (
                f"{choices[0]} to {choices[-1]}"
                if isinstance(choices, range)
                else ", ".join(choices)
            )
            raise ValueError(f"{name} is {value!r}, not one of {allowed}")
        return value

    def share(self, key: str, default: float) -> float:
        value = float(self.get(key, int | float, default))
        if not 0 <= value <= 1:
            raise ValueError(f"{self._prefix}{key} must lie between 0 and 1")
        return value

    def table(self, key: str) -> "_Table":
        return _Table(self.get(key, dict, {}), key)

    def finish(self) -> None:
        if self.values:  # a misspelt key would otherwise change the result silently
            raise ValueError(f"unknown key {self._prefix}{next(iter(self.values))}")


def parse_number(value: Any) -> float:
    """A finite number, or a fraction in a string, such as "1/255"."""
    try:
        number = float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    except (TypeError, ValueError, ZeroDivisionError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{value!r} is not a number")
    return number


def _preprocessing(table: _Table, head: str) -> Preprocessing:
    size = (
        table.get("width", int, choices=range(1, 8193)),
        table.get("height", int, choices=range(1, 8193)),
    )
    dtype = table.get("dtype", str, choices=("uint8", "float32"))
    # A float input's normalisation must be stated, even when it is none.
    neutral: dict[str, Any] = (
        {"scale": 1, "mean": [0] * 3, "std": [1] * 3} if dtype == "uint8" else {}
    )
    scale = parse_number(table.get("scale", int | float | str, neutral.get("scale", _REQUIRED)))
    mean, std = (
        tuple(map(parse_number, table.get(key, list, neutral.get(key, _REQUIRED))))
        for key in ("mean", "std")
    )
    if len(mean) != 3 or len(std) != 3 or min(scale, *std) <= 0:
        raise ValueError(
            "input.mean and input.std need three values, and scale and std must be positive"
        )
    if dtype == "uint8" and (scale, mean, std) != (1, (0, 0, 0), (1, 1, 1)):
        raise ValueError("a uint8 input takes raw bytes, with no scale, mean or std")
    usual_order = "height-first" if head == "paddle" else "width-first"
    return Preprocessing(
        size=size,
        letterbox=table.get("fit", str, choices=("stretch", "letterbox")) == "letterbox",
        pad=table.get("pad", int, 114, range(256)),
        dtype=dtype,
        channels=table.get("channels", str, choices=("rgb", "bgr")),
        scale=scale,
        mean=mean,
        std=std,
        height_first=table.get("size_order", str, usual_order, ("width-first", "height-first"))
        == "height-first",
    )


def _origin(table: _Table, folder: Path) -> Origin:
    repo, file = table.get("repo", str, None), table.get("file", str)
    pinned = _REQUIRED if repo else None
    digest = table.get("sha256", str, pinned)
    if digest is not None and not re.fullmatch("[0-9a-fA-F]{64}", digest):
        raise ValueError("source.sha256 must be 64 hexadecimal digits")
    return Origin(
        file=Path(file) if repo else folder / file,
        sha256=digest and digest.lower(),
        repo=repo,
        revision=table.get("revision", str, pinned),
        size=table.get("bytes", int, None),
    )


def _card(top: _Table, path: Path) -> Card:
    top.get("schema", str, CARD_SCHEMA, (CARD_SCHEMA,))
    head, labels = top.get("head", str, choices=HEADS), tuple(top.get("labels", list))
    if not labels or not all(isinstance(label, str) for label in labels):
        raise ValueError("labels must list the model's class names, in its order")
    tables = [
        top.table(name) for name in ("input", "source", "trained", "thresholds", "label_map", "nms")
    ]
    given, source, trained, thresholds, mapping, nms = tables
    label_map = {
        own: mapping.get(own, str, choices=("", *LABELS)) for own in labels if own in mapping.values
    }
    for own in labels:
        if own not in LABELS and own not in label_map:
            raise ValueError(f"the label {own!r} is not one of ours: give it one in [label_map]")
    by_label = [key for key in thresholds.values if key in labels or key in LABELS]
    card = Card(
        name=top.get("name", str, path.stem),
        head=head,
        labels=labels,
        input=_preprocessing(given, head),
        origin=_origin(source, path.absolute().parent),
        label_map=label_map,
        thresholds={key: thresholds.share(key, 0.5) for key in ("default", *by_label)},
        trained_resize=trained.get("resize", str, None, FILTERS),
        trained_antialias=trained.get("antialias", bool, False),
        nms_iou=nms.share("iou", 0.7),
        nms_across_labels=nms.get("across_labels", bool, False),
        licence=top.get("licence", str, "unknown"),
        description=top.get("description", str, ""),
    )
    for table in (top, *tables):
        table.finish()
    return card


def read_card(path: Path) -> Card:
    try:
        return _card(_Table(tomllib.loads(decode(path.read_bytes()))), path)
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{as_text(path)}: not a usable model card: {first_line(error)}"
        ) from error


def card_text(card: Card, unknown: Collection[str] = (), folder: Path | None = None) -> str:
    """The card as TOML, with "?" for the keys in `unknown`. It is to be saved in `folder`."""
    pre, origin = card.input, card.origin
    file = origin.file.name if origin.file.parent == folder else origin.file.as_posix()
    tables: dict[str, dict[str, Any]] = {
        "": {"schema": CARD_SCHEMA, "name": card.name, "description": card.description or None,
             "licence": card.licence, "head": card.head, "labels": card.labels},
        "source": {"repo": origin.repo, "revision": origin.revision, "file": file,
                   "sha256": origin.sha256, "bytes": origin.size},
        "input": {"width": pre.size[0], "height": pre.size[1],
                  "fit": "letterbox" if pre.letterbox else "stretch",
                  "pad": pre.pad if pre.letterbox else None, "dtype": pre.dtype,
                  "channels": pre.channels, "scale": "1/255" if pre.scale == 1 / 255 else pre.scale,
                  "mean": pre.mean, "std": pre.std,
                  "size_order": pre.size_order},
        "trained": {"resize": card.trained_resize, "antialias": card.trained_antialias}
        if card.trained_resize else {},
        "thresholds": dict(card.thresholds),
        "nms": {"iou": card.nms_iou, "across_labels": card.nms_across_labels} if card.head == "yolo" else {},
        "label_map": dict(card.label_map),
    }  # fmt: skip
    lines = []
    for name, values in tables.items():
        lines += ["", f"[{name}]"] if name and values else []
        for key, value in values.items():
            if value is not None:
                spelt = key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _toml(key)
                lines.append(
                    f"{spelt} = {_toml(UNKNOWN if key in unknown and name in ('', 'input') else value)}"
                )
    return "\n".join(lines) + "\n"


def _toml(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)  # these values are spelt alike in both
