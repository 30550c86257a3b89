"""The cards that come with the package."""

from dataclasses import replace
from pathlib import Path

from layoutcli.models.card import Card
from layoutcli.models.card_file import read_card

CARDS = Path(__file__).with_name("cards")


def built_in_names() -> list[str]:
    return sorted(path.stem for path in CARDS.glob("*.toml"))


def built_in_card(name: str) -> Card:
    return replace(read_card(CARDS / f"{name}.toml"), built_in=True)
