"""From what `--model` says to a card, and from a card to checked weights."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from layoutcli.errors import ModelError
from layoutcli.files import as_text
from layoutcli.models import hub
from layoutcli.models.built_in import built_in_card, built_in_names
from layoutcli.models.card import Card, Weights
from layoutcli.models.card_file import read_card
from layoutcli.models.checksums import file_hash, weights_hash

if TYPE_CHECKING:
    from layoutcli.models.drafts import CardDraft

DEFAULT, FALLBACK = "heron", "wren"
QUANTISED_FROM = {"wren": "wren-float"}
ModelSpec = str | os.PathLike[str] | Card | None


def find_card(spec: ModelSpec) -> Card:
    """Never touches the network. None is the default model."""
    if isinstance(spec, Card):
        return spec
    name = DEFAULT if spec is None else os.fspath(spec)
    if name in built_in_names():
        return built_in_card(name)
    path = Path(name)
    if not name or not os.path.exists(path):
        raise ModelError(
            f"{as_text(name)}: no such model: name one of {', '.join(built_in_names())}, "
            "or a card, a folder or an .onnx file"
        )
    if card := card_at(path):
        return read_card(card)
    from layoutcli.models.drafts import draft_card  # needs onnxruntime

    return draft_card(path).finished()


def describe(name: str) -> "CardDraft":
    """Like `find_card`, but a model that leaves things unstated is no error."""
    from layoutcli.models.drafts import CardDraft, draft_card

    path = Path(name)
    if name in built_in_names() or not name or not path.exists() or card_at(path):
        return CardDraft(path, find_card(name))
    return draft_card(path)


def card_at(path: Path) -> Path | None:
    """The card that this path is, or that this folder holds."""
    if not path.is_dir():
        return path if path.suffix.lower() == ".toml" else None
    cards = [card for card in path.glob("*.toml") if card.name != "pyproject.toml"]
    return cards[0] if len(cards) == 1 else None


def model_name(spec: ModelSpec) -> str:
    return DEFAULT if spec is None else spec.name if isinstance(spec, Card) else as_text(spec)


def local_path(card: Card) -> Path | None:
    """The weights, if they are on this machine."""
    if card.origin.repo:
        return hub.cached(card.origin)
    return card.origin.file if card.origin.file.is_file() else None


def required_path(name: str, card: Card) -> Path | None:
    """None only for weights that can be downloaded."""
    if (path := local_path(card)) is None and not card.origin.repo:
        raise ModelError(f"{name}: its weights are missing: {as_text(card.origin.file)}")
    return path


def checked(spec: ModelSpec, card: Card, data: Path | bytes) -> Weights:
    name = model_name(spec)
    # A hub file is one file, and a corrupt one may not parse far enough to say so.
    digest = file_hash(data) if card.origin.repo and isinstance(data, Path) else weights_hash(data)
    if card.origin.sha256 not in (None, digest):
        where = "the bytes given" if isinstance(data, bytes) else as_text(data)
        pull_again = f"run `layout models pull {name}`"
        remedy = pull_again if card.origin.repo else "it is corrupt, or another file"
        raise ModelError(f"{name}: the sha256 of {where} is not the one in its card: {remedy}")
    return Weights(name, card, digest, data)


def fetch(
    spec: ModelSpec, card: Card, notify: Callable[[str], None], progress: bool = False
) -> Weights:
    """The card's weights, downloaded if need be. Only an unnamed model falls back."""
    name = model_name(spec)
    path = required_path(name, card)
    if path is None:
        try:
            hub.probe(card.origin, hub.PATIENCE if spec is not None else hub.QUICK)
            path = hub.download(card.origin, progress)
        except hub.UnreachableError as error:
            if spec is not None:
                raise ModelError(
                    f"{name} is not cached and cannot be downloaded: {error}"
                ) from error
            notify(
                f"{DEFAULT} is not cached and cannot be downloaded ({error}), so {FALLBACK} runs; "
                f"choose with --model {FALLBACK} or `layout models pull {DEFAULT}`"
            )
            return fetch(FALLBACK, find_card(FALLBACK), notify)
    return checked(name, card, path)


def unquantised(weights: Weights) -> Weights:
    """The same card over the float weights, if these are a built-in int8 model's or a copy of them."""
    for small, source in QUANTISED_FROM.items():
        if weights.sha256 == built_in_card(small).origin.sha256:
            card = replace(weights.card, origin=built_in_card(source).origin)
            return replace(fetch(source, card, lambda _: None), name=weights.name)
    return weights


def pull(name: str, progress: bool = False) -> Weights:
    """Like `fetch`, but downloads a corrupt copy again and never falls back."""
    card = find_card(name)
    path = local_path(card)
    if card.origin.repo and path and file_hash(path) != card.origin.sha256:
        path.resolve().unlink()
    return fetch(name, card, lambda _: None, progress)
