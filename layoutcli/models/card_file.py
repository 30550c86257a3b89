"""Cards as TOML. docs/models.md describes the format."""

import math
import tomllib
from collections.abc import Collection
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, field, to_builtins

from layoutcli.errors import ModelError, first_line
from layoutcli.files import as_text, decode, read_limited
from layoutcli.labels import LABELS
from layoutcli.models.card import CARD_SCHEMA, HEADS, Card, Origin, Preprocessing
from layoutcli.options import FILTERS
from layoutcli.results.codec import converted

UNKNOWN = "?"  # stands in a drafted card for what its author must fill in
MAX_BYTES = 2**20  # of a card, and of a model's configuration file
MAX_DOTS = 5000  # the TOML parser needs memory by the square of a dotted key's length
RAW_BYTES = (1, (0, 0, 0), (1, 1, 1))  # scale, mean and std

Side = Annotated[int, Meta(ge=1, le=8192)]
Share = Annotated[float, Meta(ge=0, le=1)]
Numeric = float | str  # a string is a fraction
PerChannel = Annotated[tuple[Numeric, ...], Meta(min_length=3, max_length=3)]


class _Table(Struct, forbid_unknown_fields=True):
    """A misspelt key would otherwise change the result silently."""


class _Source(_Table, kw_only=True, omit_defaults=True):
    repo: str | None = None
    revision: str | None = None
    file: str
    sha256: Annotated[str, Meta(pattern=r"^[0-9a-fA-F]{64}\Z")] | None = None
    bytes: int | None = None


class _Input(_Table, kw_only=True, omit_defaults=True):
    width: Side
    height: Side
    fit: str
    pad: Annotated[int, Meta(ge=0, le=255)] = Preprocessing.pad
    dtype: str
    channels: str
    scale: Numeric | None = None
    mean: PerChannel | None = None
    std: PerChannel | None = None
    size_order: str | None = None


class _Trained(_Table):
    resize: str | None = None
    antialias: bool = False


class _Nms(_Table):
    iou: Share = Card.nms_iou
    across_labels: bool = False


class _CardFile(_Table, kw_only=True):
    schema: str = CARD_SCHEMA
    name: str | None = None
    description: str = ""
    licence: str = "unknown"
    head: str
    labels: Annotated[tuple[str, ...], Meta(min_length=1)]
    source: _Source
    input: _Input
    trained: _Trained = field(default_factory=_Trained)
    thresholds: dict[str, Share] = field(default_factory=dict)
    nms: _Nms = field(default_factory=_Nms)
    label_map: dict[str, str] = field(default_factory=dict)


def parse_number(value: Any) -> float:
    """A finite number, or a fraction in a string, such as "1/255"."""
    try:
        number = float(Fraction(value) if isinstance(value, str) and "/" in value else value)
    except (TypeError, ValueError, ArithmeticError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{value!r} is not a number")
    return number


def _chosen(key: str, value: str, choices: Collection[str]) -> str:
    if value not in choices:
        raise ValueError(f"{key} is {value!r}, not one of {', '.join(choices)}")
    return value


def _require(table: Struct, name: str, keys: Collection[str]) -> None:
    for key in keys:
        if getattr(table, key) is None:
            raise ValueError(f"{name}.{key} is missing")


def _refuse_blanks(table: dict[str, Any], prefix: str = "") -> None:
    for key, value in table.items():
        if value == UNKNOWN:
            raise ValueError(f'{prefix}{key} is still "{UNKNOWN}": fill it in')
        if isinstance(value, dict):
            _refuse_blanks(value, f"{prefix}{key}.")


def _preprocessing(given: _Input, head: str) -> Preprocessing:
    if _chosen("input.dtype", given.dtype, ("uint8", "float32")) == "float32":
        _require(given, "input", ("scale", "mean", "std"))  # even when there is no normalisation
    scale = parse_number(1 if given.scale is None else given.scale)
    mean = tuple(map(parse_number, given.mean or (0, 0, 0)))
    std = tuple(map(parse_number, given.std or (1, 1, 1)))
    if min(scale, *std) <= 0:
        raise ValueError("input.scale and input.std must be positive")
    if given.dtype == "uint8" and (scale, mean, std) != RAW_BYTES:
        raise ValueError("a uint8 input takes raw bytes, with no scale, mean or std")
    order = given.size_order or ("height-first" if head == "paddle" else "width-first")
    _chosen("input.size_order", order, ("width-first", "height-first"))
    return Preprocessing(
        size=(given.width, given.height),
        letterbox=_chosen("input.fit", given.fit, ("stretch", "letterbox")) == "letterbox",
        pad=given.pad,
        dtype=given.dtype,
        channels=_chosen("input.channels", given.channels, ("rgb", "bgr")),
        scale=scale,
        mean=mean,
        std=std,
        height_first=order == "height-first",
    )


def _origin(source: _Source, folder: Path) -> Origin:
    if source.repo:
        _require(source, "source", ("sha256", "revision"))
    file = Path(source.file) if source.repo else folder / source.file
    digest = source.sha256 and source.sha256.lower()
    return Origin(file, digest, source.repo, source.revision, source.bytes)


def _check_labels(file: _CardFile) -> None:
    for own in file.labels:
        if own not in LABELS and own not in file.label_map:
            raise ValueError(f"the label {own!r} is not one of ours: give it one in [label_map]")
    for own, ours in file.label_map.items():
        if own not in file.labels:
            raise ValueError(f"unknown key label_map.{own}")
        _chosen(f"label_map.{own}", ours, ("", *LABELS))
    for key in file.thresholds:
        if key not in ("default", "sure", *file.labels, *LABELS):
            raise ValueError(f"unknown key thresholds.{key}")


def _card(file: _CardFile, path: Path) -> Card:
    _chosen("schema", file.schema, (CARD_SCHEMA,))
    _check_labels(file)
    thresholds, resize = {"default": 0.5} | file.thresholds, file.trained.resize
    return Card(
        name=path.stem if file.name is None else file.name,
        head=_chosen("head", file.head, HEADS),
        labels=file.labels,
        input=_preprocessing(file.input, file.head),
        origin=_origin(file.source, path.absolute().parent),
        label_map=file.label_map,
        sure=thresholds.pop("sure", None),
        thresholds=thresholds,
        trained_resize=resize and _chosen("trained.resize", resize, FILTERS),
        trained_antialias=file.trained.antialias,
        nms_iou=file.nms.iou,
        nms_across_labels=file.nms.across_labels,
        licence=file.licence,
        description=file.description,
    )


def read_card(path: Path) -> Card:
    try:
        text = decode(read_limited(path, MAX_BYTES))
        if text.count(".") > MAX_DOTS:
            raise ValueError(f"more than the limit of {MAX_DOTS} dots in its keys and numbers")
        parsed = tomllib.loads(text)
        _refuse_blanks(parsed)
        return _card(converted(parsed, _CardFile), path)
    except (OSError, ValueError, RecursionError) as error:
        cause = "nested too deeply" if isinstance(error, RecursionError) else first_line(error)
        raise ModelError(f"{as_text(path)}: not a usable model card: {cause}") from error


def _as_file(card: Card, folder: Path | None) -> _CardFile:
    pre, origin = card.input, card.origin
    return _CardFile(
        name=card.name,
        description=card.description,
        licence=card.licence,
        head=card.head,
        labels=card.labels,
        source=_Source(
            repo=origin.repo,
            revision=origin.revision,
            file=origin.file.name if origin.file.parent == folder else origin.file.as_posix(),
            sha256=origin.sha256,
            bytes=origin.size,
        ),
        input=_Input(
            width=pre.size[0],
            height=pre.size[1],
            fit="letterbox" if pre.letterbox else "stretch",
            pad=pre.pad,
            dtype=pre.dtype,
            channels=pre.channels,
            scale="1/255" if pre.scale == 1 / 255 else pre.scale,
            mean=pre.mean,
            std=pre.std,
            size_order=pre.size_order,
        ),
        trained=_Trained(card.trained_resize, card.trained_antialias),
        thresholds=dict(card.thresholds) | ({} if card.sure is None else {"sure": card.sure}),
        nms=_Nms(card.nms_iou, card.nms_across_labels),
        label_map=dict(card.label_map),
    )


def card_text(card: Card, unknown: Collection[str] = (), folder: Path | None = None) -> str:
    """The card as TOML, with "?" for the keys in `unknown`. It is to be saved in `folder`."""
    import tomli_w  # only the commands that write a card pay for it

    top = to_builtins(_as_file(card, folder))
    for table in (top, top["input"]):
        table |= {key: UNKNOWN for key in unknown if key in table}
    applies = {"trained": card.trained_resize, "nms": card.head == "yolo"}
    return tomli_w.dumps({key: value for key, value in top.items() if applies.get(key, value)})
