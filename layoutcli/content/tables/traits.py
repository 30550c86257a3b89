"""What a word's characters and type say about its place in a cell, as numbers for the networks."""

import re
import string
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from layoutcli.arrays import Floats
from layoutcli.text.lexicon import YEAR, begins_small, breaks_off, is_caseless, list_marker
from layoutcli.text.words import Word

# Words of one shape, such as "Aaa-11", share their traits, which are then worked out once.
_SHAPE = str.maketrans(
    string.digits + string.ascii_lowercase + string.ascii_uppercase + "€£¥₹₩–—−",
    "1" * 10 + "a" * 26 + "A" * 26 + "$$$$$---",
)
_PATTERNS = {
    "has_letters": r".*[^\W\d_]{2}.*",
    "has_digit": r".*\d.*",
    "number": r"[\W_]*\d[\W\d_]*(?:[aA][-+]?\d+|[^\W\d]{1,2}\W*)?",
    "fraction": r"\W*[\d.,']*[.,]\d{1,2}\W*",
    "few_digits": r"\W*\d{1,3}",
    "thousands": r"\d{3}(?:[.,]\d+)?\W*",
    "date": r"\d{1,4}([./-])\w{1,3}\1\d{2,4}|\d\d?:\d\d.*",
    "missing": r"[-.…*#]+|[aA][./][aA]\.?",
    "currency": r"A{0,2}\$\(?",
    "currency_first": r"\W?A{0,2}\$.+",
    "percent": r"\)?[%‰]\)?",
    "unit_last": r".+[%‰$]\)?",
    "operator": r"[±=<>≤≥/×+~&:-]",
    "one_character": r".",
    "bracket_first": r"[(\[].*",
    "opens_bracket": r".*[(\[][^)\]]*",
    "closes_bracket": r"[^(\[]*[)\]].*",
    "comma_last": r".*[,;，、]",
    "stop_last": r".*[.!?。]\W?",
    "colon_last": r".*[:：]",
    "dash_last": r".+[-/]",
}
_COMPILED = [re.compile(pattern) for pattern in _PATTERNS.values()]
(
    HAS_LETTERS,
    HAS_DIGIT,
    NUMBER,
    MISSING,
    CURRENCY,
    PERCENT,
    COLON_LAST,
    OPENS_BRACKET,
    CLOSES_BRACKET,
) = map(
    list(_PATTERNS).index,
    "has_letters has_digit number missing currency percent colon_last opens_bracket closes_bracket".split(),
)


@lru_cache(maxsize=4096)
def _shape_traits(shape: str) -> bytes:
    marker = list_marker(shape)
    kind = marker.kind if marker else None
    return bytes(
        [
            *(bool(pattern.fullmatch(shape)) for pattern in _COMPILED),
            begins_small(shape),
            shape[:1].isupper(),
            shape.isupper(),
            is_caseless(shape),
            kind in ("bullet", "dash"),
            kind == "counter",
        ]
    )


@lru_cache(maxsize=4096)
def _text_traits(text: str) -> bytes:
    is_unfinished = not text[-1:].isdigit() and breaks_off(text)
    return _shape_traits(text.translate(_SHAPE)) + bytes([bool(YEAR.match(text)), is_unfinished])


def traits_of(words: Sequence[Word]) -> Floats:
    """A row for each word."""
    rows = [_text_traits(w.text) + bytes([w.bold, w.italic, w.fixed_pitch]) for w in words]
    return np.frombuffer(b"".join(rows), np.uint8).reshape(len(words), -1).astype(np.float32)
