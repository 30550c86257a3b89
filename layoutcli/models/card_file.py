"""Cards as TOML. docs/models.md describes the format."""

import math
import tomllib
from dataclasses import asdict, fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from layoutcli.errors import ModelError, first_line
from layoutcli.files import as_text, decode, read_limited
from layoutcli.labels import LABELS
from layoutcli.models.card import (
    CARD_SCHEMA,
    HEADS,
    SIZE_ORDERS,
    Card,
    Nms,
    Origin,
    Preprocessing,
    Trained,
)
from layoutcli.options import FILTERS
from layoutcli.results.codec import Record, converted, require

CARDS = Path(__file__).with_name("cards")
UNKNOWN = "?"  # stands in a drafted card for what its author must fill in
MAX_BYTES = 2**20  # of a card, and of a model's configuration file
MAX_DOTS = 5000  # the TOML parser needs memory by the square of a dotted key's length
NORMALISATION, RAW_BYTES = ("scale", "mean", "std"), (1, (0, 0, 0), (1, 1, 1))
TABLES = {"": Card, "source.": Origin, "input.": Preprocessing, "trained.": Trained, "nms.": Nms}
NOT_KEYS = ("sure", "built_in", "unknown")
CHOICES = {
    "schema": (CARD_SCHEMA,),
    "head": HEADS,
    "input.fit": ("stretch", "letterbox"),
    "input.dtype": ("uint8", "float32"),
    "input.channels": ("rgb", "bgr"),
    "input.size_order": SIZE_ORDERS,
    "trained.resize": FILTERS,
}


def parse_number(value: Any) -> float:
    """A finite number, or a fraction in a string, such as "1/255"."""
    try:
        number = float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    except (TypeError, ValueError, ArithmeticError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{value!r} is not a number")
    return number


def usual_size_order(head: str | None) -> str:
    return "height-first" if head == "paddle" else "width-first"


def _check_keys(table: Record, prefix: str = "") -> None:
    """A misspelt key would otherwise change the result silently."""
    known = {f.name for f in fields(TABLES[prefix])} - set(NOT_KEYS) if prefix in TABLES else table
    for key, value in table.items():
        name = prefix + key
        choices = ("", *LABELS) if prefix == "label_map." else CHOICES.get(name)
        if value == UNKNOWN:
            raise ValueError(f'{name} is still "{UNKNOWN}": fill it in')
        if key not in known:
            raise ValueError(f"unknown key {name}")
        if choices and isinstance(value, str) and value not in choices:
            raise ValueError(f"{name} is {value!r}, not one of {', '.join(choices)}")
        if isinstance(value, dict):
            _check_keys(value, f"{name}.")


def _numbers(value: Any) -> Any:
    """With fractions worked out. What is of another type is left for the codec to refuse."""
    if isinstance(value, list):
        return list(map(_numbers, value))
    return parse_number(value) if isinstance(value, str | float) else value


def _check(card: Card, parsed: Record) -> None:
    """The rules that join several keys."""
    pre = card.input
    for own in card.labels:
        if own not in LABELS and own not in card.label_map:
            raise ValueError(f"the label {own!r} is not one of ours: give it one in [label_map]")
    for own in card.label_map:
        if own not in card.labels:
            raise ValueError(f"unknown key label_map.{own}")
    for key in card.thresholds:
        if key not in ("default", "sure", *card.labels, *LABELS):
            raise ValueError(f"unknown key thresholds.{key}")
    if pre.dtype == "float32":
        require(parsed["input"], NORMALISATION, "input.")  # even when there is no normalisation
    if min(pre.scale, *pre.std) <= 0:
        raise ValueError("input.scale and input.std must be positive")
    if pre.dtype == "uint8" and (pre.scale, pre.mean, pre.std) != RAW_BYTES:
        raise ValueError("a uint8 input takes raw bytes, with no scale, mean or std")
    if card.source.repo:
        require(parsed["source"], ("sha256", "revision"), "source.")


def _card(parsed: Record, path: Path) -> Card:
    _check_keys(parsed)
    if isinstance(given := parsed.get("input"), dict):
        given |= {key: _numbers(given[key]) for key in NORMALISATION if key in given}
        given.setdefault("size_order", usual_size_order(parsed.get("head")))
    card = converted({"name": path.stem} | parsed, Card)
    _check(card, parsed)
    source, thresholds = card.source, {"default": 0.5, **card.thresholds}
    file = source.file if source.repo else path.absolute().parent / source.file
    source = replace(source, file=file, sha256=source.sha256 and source.sha256.lower())
    return replace(card, source=source, sure=thresholds.pop("sure", None), thresholds=thresholds)


def read_card(path: Path) -> Card:
    try:
        text = decode(read_limited(path, MAX_BYTES))
        if text.count(".") > MAX_DOTS:
            raise ValueError(f"more than the limit of {MAX_DOTS} dots in its keys and numbers")
        return _card(tomllib.loads(text), path)
    except (OSError, ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else first_line(error)
        raise ModelError(f"{as_text(path)}: not a usable model card: {cause}") from error


def built_in_names() -> list[str]:
    return sorted(path.stem for path in CARDS.glob("*.toml"))


def built_in_card(name: str) -> Card:
    return replace(read_card(CARDS / f"{name}.toml"), built_in=True)


def card_text(card: Card, folder: Path | None = None) -> str:
    """The card as TOML, with "?" for what a draft lacks. It is to be saved in `folder`."""
    import tomli_w  # only the commands that write a card pay for it

    top = asdict(card, dict_factory=lambda pairs: {k: v for k, v in pairs if v is not None})
    file, given = card.source.file, top["input"]
    top["source"]["file"] = file.name if file.parent == folder else file.as_posix()
    if card.input.pad == Preprocessing.pad:
        del given["pad"]
    if card.input.scale == 1 / 255:
        given["scale"] = "1/255"
    if card.sure is not None:
        top["thresholds"]["sure"] = card.sure
    for table in (top, given):
        table |= {key: UNKNOWN for key in card.unknown if key in table}
    applies = {"trained": card.trained.resize, "nms": card.head == "yolo"} | dict.fromkeys(NOT_KEYS)
    return tomli_w.dumps({key: value for key, value in top.items() if applies.get(key, value)})
