"""Matches two spellings of one text, letter by letter."""

import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache

HYPHENS = "-\u00ad\u2010\u2011"


@cache
def _folded(character: str) -> str:
    """Ligatures and raised digits as plain letters. A space is no letter."""
    return "".join(unicodedata.normalize("NFKC", character).split())


def letters_of(texts: Iterable[str], first: int = 0) -> tuple[str, list[int]]:
    """Their letters, and for each the number of the text that it is from, counted from `first`."""
    letters, numbers = [], []
    for number, text in enumerate(texts, first):
        folded = _folded(text)
        letters.append(folded)
        numbers += [number] * len(folded)
    return "".join(letters), numbers


def places_in(target: str, letters: str) -> list[int | None]:
    """For each of `letters`, the letter of `target` that stands for it, or None if none does."""
    if letters == target:
        return list(range(len(letters)))
    places: list[int | None] = []
    done = 0
    for letter in letters:  # most texts differ only in the hyphens that were mended
        if target.startswith(letter, done):
            places.append(done)
            done += 1
        elif letter in HYPHENS:
            places.append(None)
        else:
            break
    if len(letters) - len(target) > len(places) - done:
        # Where letters are left over, the shared beginning may be of the wrong copy of a word.
        places, done = [], 0
    matcher = SequenceMatcher(None, letters[len(places) :], target[done:], autojunk=False)
    for _, start, end, low, high in matcher.get_opcodes():
        count, room = end - start, high - low
        places += [done + low + at * room // count if room else None for at in range(count)]
    return places


def agreement(target: str, letters: str, places: list[int | None]) -> int:
    """How many letters are paired with an equal letter."""
    pairs = zip(letters, places, strict=True)
    return sum(place is not None and target[place] == letter for letter, place in pairs)
