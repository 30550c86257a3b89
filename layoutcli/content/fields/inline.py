"""Fields within one phrase: "Date: 4 March 2024", "Invoice no. 81736", "VAT NL0123 | IBAN …"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from layoutcli.content.fields.cues import CLOSED, COLONS
from layoutcli.content.fields.phrases import LABEL_WORDS, PagePhrase, Pair
from layoutcli.content.fields.values import TERSE_WORDS, VALUE_WORDS, is_value
from layoutcli.content.fields.wording import (
    ATTENTION,
    BANK_CODE,
    CURRENCY,
    PERCENTAGE,
    topic_of,
    topic_of_word,
)
from layoutcli.text.lexicon import CAPTION, SOURCE_NOTE, YEAR
from layoutcli.text.words import Word

BARE_LABEL_WORDS = 4  # at most, without a colon
SHORTEST_CODE = 4  # characters: "Order 66" and "No. 5" are names
SEPARATORS = frozenset("|•·●▪♦/–—-")
_DIGIT = re.compile(r"[\d@]")
_DATUM = re.compile(r"[\d@]|BIC|SWIFT")
_NUMBER_SIGN = re.compile(r"(?i:n[°º]|n[or]\.?|[#№])")


def _colon_at(words: Sequence[Word]) -> int | None:
    return next((at for at, word in enumerate(words) if word.text.endswith(COLONS)), None)


def _is_figure(word: Word) -> bool:
    return bool(_DIGIT.search(word.text) or CURRENCY.fullmatch(word.text))


def _begins_a_label(words: Sequence[Word], at: int) -> bool:
    """Whether the value before this word has ended, and another field begins."""
    last, ahead = words[at - 1], words[at : at + BARE_LABEL_WORDS + 1]
    colon = _colon_at(ahead)
    if _is_figure(words[at]) or words[at].text in SEPARATORS or last.text.endswith(COLONS):
        return False
    if last.text in SEPARATORS or last.text.endswith((",", ";")):
        is_named = topic_of(" ".join(word.text for word in ahead[:2])) is not None
        return colon is not None or is_named or (last.text in SEPARATORS and last.text not in "-–/")
    if colon is None or any(_is_figure(word) or word.text in SEPARATORS for word in ahead[:colon]):
        return False
    is_bolder = words[at].bold and not last.bold
    return is_bolder or (_is_figure(last) and words[at].text[0].isupper() and colon < 3)


def _segments(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """One for each field. A separator stays with the one before it."""
    starts, has_value = [0], False
    for at, last in enumerate(words[:-1], 1):
        has_value = has_value or last.text.endswith(COLONS) or _is_figure(last)
        is_parted = last.text in SEPARATORS and last.text != "/"
        may_end = at > 1 and (has_value or is_parted) and not PERCENTAGE.fullmatch(last.text)
        if may_end and _begins_a_label(words, at):
            starts.append(at)
            has_value = False
    return (words[start:end] for start, end in pairwise([*starts, len(words)]))


def _with_colon(phrase: PagePhrase, colon: int) -> Pair | None:
    label, value = phrase.of(phrase.words[: colon + 1]), phrase.of(phrase.words[colon + 1 :])
    if not label.may_be_label or not is_value(value) or _colon_at(value.words) is not None:
        return None
    if CAPTION.match(phrase.text) or SOURCE_NOTE.match(phrase.text):
        return None
    if ATTENTION.match(phrase.text):  # a line of an address
        return None
    is_terse = max(len(label.words), len(value.words)) <= TERSE_WORDS and value.text[0].isupper()
    return Pair(label, (value,), "inline", is_sure=bool(label.topic or value.datum or is_terse))


def _without_colon(phrase: PagePhrase) -> Pair | None:
    """A label that ends in a known word, and then a datum."""
    words = phrase.words
    if len(words) == 2 and BANK_CODE.fullmatch(phrase.text):
        return Pair(phrase.of(words[:1]), (phrase.of(words[1:]),), "inline", is_sure=True)
    if not any(topic_of_word(word.text) for word in words[:BARE_LABEL_WORDS]):
        return None
    for at in range(min(len(words) - 1, BARE_LABEL_WORDS), 0, -1):
        label, value, after = phrase.of(words[:at]), phrase.of(words[at:]), words[:0]
        names = [word.text for word in label.words if not PERCENTAGE.fullmatch(word.text)]
        if not label.topic or any(map(_DIGIT.search, names)) or not topic_of(" ".join(names[-2:])):
            continue
        goes_on = len(value.words) > 1 and words[at + 1].text.islower()
        if goes_on and not value.datum and _NUMBER_SIGN.fullmatch(names[-1]):  # "n° 2041 du 2 mai"
            value, after = phrase.of(words[at : at + 1]), words[at + 1 :]
        is_cut = not topic_of(names[-1]) and not names[-1].islower()  # "VAT GB | 123 4567"
        is_name = len(value.text) < SHORTEST_CODE or YEAR.fullmatch(value.text)
        if value.datum and not is_cut and not is_name and "%" not in value.text:
            return Pair(label, (value,), "inline", is_sure=True, after=after)
    return None


def _pair_in(segment: PagePhrase) -> Pair | None:
    words, separator = segment.words, segment.words[:0]
    if len(words) > 2 and words[-1].text in SEPARATORS:
        words, separator = words[:-1], words[-1:]
    colon = _colon_at(words)
    if colon is None:
        pair = _without_colon(segment.of(words))
    elif colon < min(len(words) - 1, LABEL_WORDS):
        pair = _with_colon(segment.of(words), colon)
    else:
        return None
    return pair and Pair(pair.label, pair.value, "inline", pair.is_sure, pair.after + separator)


def split_inline(phrase: PagePhrase) -> tuple[list[Pair], list[PagePhrase]]:
    """The fields in a phrase, and the rest of it. A wrapped line needs two, with data as values."""
    if len(phrase.words) == 1 or phrase.region in CLOSED:
        return [], [phrase]
    colons = sum(word.text.endswith(COLONS) or word.text in SEPARATORS for word in phrase.words)
    if colons < 2 if phrase.is_prose else not (colons or _DATUM.search(phrase.text)):
        return [], [phrase]
    plain = PagePhrase(phrase.words, phrase.box, phrase.region)
    segments: list[PagePhrase] = []
    for segment in map(plain.of, _segments(phrase.words)):
        follows_a_comma = segments and segments[-1].text.endswith(",")
        if follows_a_comma and _colon_at(segment.words) is None and not _pair_in(segment):
            segment = plain.of(segments.pop().words + segment.words)  # "12 Quay Road, Bank End"
        segments.append(segment)
    found = {segment: _pair_in(segment) for segment in segments}
    pairs = [pair for pair in found.values() if pair]
    rest = [segment for segment, pair in found.items() if not pair]
    is_list = sum(bool(pair.label.topic and pair.value[0].datum) for pair in pairs) > 1
    is_sentence = any(len(segment.words) > VALUE_WORDS for segment in rest)
    if not pairs or ((phrase.is_prose or is_sentence) and not is_list):
        return [], [phrase]
    return pairs, rest
