"""What a phrase's own characters say: whether it names a field, and whether it is a datum."""

import re
from functools import lru_cache
from typing import Literal

from layoutcli.text.languages import words_for

Datum = Literal["money", "number", "date", "code"]
Topic = Literal["billing", "sum", "party", "general", "contact"]

# A label belongs to the first topic that has one of its words. The words only add to the evidence
# of a colon, the type and the place.
TOPICS: tuple[Topic, ...] = ("party", "billing", "sum", "contact", "general")
ITEM_COLUMNS = words_for("item_columns")

_TOPIC_OF = {word: topic for topic in reversed(TOPICS) for word in words_for(f"{topic}_labels")}
_PREFIXES = {t: tuple(words_for(f"{t}_prefixes")) for t in ("billing", "sum", "general")}
_SUFFIXES = {t: tuple(words_for(f"{t}_suffixes")) for t in ("party", "sum", "general")}
_TERM = re.compile(r"n°|[#№]|[^\W\d_]+")
_ADDRESSED = re.compile(
    r"(?i:(?:bill|ship|sold|remit|deliver|invoice|pay|issue|sen[dt])\w* (?:to|by|from)"
    r"|(?:rechnung|lieferung) an|(?:factuur|verzenden) (?:aan|naar)|(?:factur|livr|adress)é?e?r? à)"
    r"\W*"
)
CURRENCY = re.compile(
    r"[A-Z]{0,2}[$€£¥₹]|EUR|USD|GBP|CHF|CAD|AUD|INR|PLN|SEK|DKK|NOK|Rs\.?|[Ee]uros?"
)
_FIGURE = r"[-–−+(]? ?\d(?:[\d.,'’]|\s(?=\d{3}))*(?:,[-–]+)?[-)]?"
_MONEY = re.compile(
    rf"[-–−(]? ?(?:{CURRENCY.pattern}) ?{_FIGURE}(?: ?(?:{CURRENCY.pattern}))?"
    rf"|{_FIGURE} ?(?:{CURRENCY.pattern})(?: TTC| HT)?|{_FIGURE}(?<=[.,]\d\d)"
)
_NUMBER = re.compile(rf"{_FIGURE}(?: ?%)?")
_MONTH = r"[^\W\d]{3,9}\.?"
_DAY = r"\d\d?(?:\.|st|nd|rd|th|er)?"
_ONE_DATE = (
    rf"\d\d?[./-]\d\d?[./-](?:\d\d){{1,2}}|\d{{4}}[./-]\d\d[./-]\d\d"
    rf"|{_DAY}[ -]{_MONTH},?[ -](?:19|20)\d\d|{_MONTH} {_DAY} ?, ?(?:19|20)\d\d"
)
DATE = re.compile(rf"(?:{_ONE_DATE})(?: \S{{1,3}} (?:{_ONE_DATE})|,? \d\d?:\d\d\S*(?: [AP]M)?)?")
_CODE_PART = r"(?:[^\s\d]*\d\S*|[A-Z]{1,4}|[-/()+#])"
_CODE = re.compile(rf"(?=.*\d){_CODE_PART}(?: {_CODE_PART}){{0,8}}|\S+@\S+\.\w+|(?:www\.|http)\S+")
ATTENTION = re.compile(r"(?i:attn|att|attention|c/o|t\.a\.v|z\. ?hd?)\.? ?:")
BANK_CODE = re.compile(r"(?:BIC|SWIFT)\S* [A-Z]{6}[A-Z\d]{2}(?:[A-Z\d]{3})?")
PERCENTAGE = re.compile(r"\(?\d{1,2}(?:[.,]\d+)? ?%\)?:?")
LONGEST_DATUM = 60  # characters


def terms(text: str) -> list[str]:
    """The words of a label in small letters, without numbers and punctuation."""
    return _TERM.findall(text.lower().replace("p.o.", "po "))


@lru_cache(maxsize=4096)
def _topic_of_term(term: str) -> Topic | None:
    if term in _TOPIC_OF:
        return _TOPIC_OF[term]
    for topic in TOPICS:
        if term.startswith(_PREFIXES.get(topic, ())) or term.endswith(_SUFFIXES.get(topic, ())):
            return topic
    return None


def topic_of(text: str) -> Topic | None:
    """What a label with these words would be about. None if it has no word that labels often have."""
    if _ADDRESSED.fullmatch(text):
        return "party"
    found = set(map(_topic_of_term, terms(text)))
    if "contact" in found:  # "Email address", "Customer phone"
        return "contact"
    if "general" in found:  # "Supplier number" is no address
        found.discard("party")
    return next((topic for topic in TOPICS if topic in found), None)


@lru_cache(maxsize=4096)
def topic_of_word(word: str) -> Topic | None:
    """`topic_of` for one word as it is printed, remembered."""
    return topic_of(word)


def datum_in(text: str) -> Datum | None:
    """The kind of datum that the whole text is. None for words."""
    if len(text) > LONGEST_DATUM:
        return None
    if DATE.fullmatch(text):
        return "date"
    if _MONEY.fullmatch(text):
        return "money"
    if _NUMBER.fullmatch(text):
        return "number"
    return "code" if _CODE.fullmatch(text) else None
