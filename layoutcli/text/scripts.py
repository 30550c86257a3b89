"""The writing systems, and Unicode repairs for text as PDFs store it."""

import re
import unicodedata
from collections.abc import Sequence

UNKNOWN = "\ufffd"
# For words that OCR cannot read, as transcribers write it. UNKNOWN would open a line as a bullet.
UNREAD_MARK = "[?]"
MEANINGLESS_SHARE, WORDLIKE_SHARE = 0.3, 0.4
# So many ordinary words, or such a share of all, are worth keeping among unknown ones.
ENOUGH_WORDS, ENOUGH_SHARE = 50, 0.2
RIGHT_TO_LEFT_RANGES = (
    (0x590, 0x65F),
    (0x66E, 0x6EF),
    (0x6FA, 0x8FF),
    (0xFB1D, 0xFDFF),
    (0xFE70, 0xFEFC),
)
CJK_RANGES = (
    (0x2E80, 0x9FFF),
    (0xAC00, 0xD7AF),
    (0xF900, 0xFAFF),
    (0xFF00, 0xFFEF),
    (0x20000, 0x3FFFF),
)
# Indic scripts, Thai, Lao, Tibetan, Burmese and Khmer
CLUSTERED_RANGES = ((0x900, 0x109F), (0x1780, 0x17FF))


def _any_of(ranges: Sequence[tuple[int, int]]) -> re.Pattern[str]:
    return re.compile("[" + "".join(f"{chr(first)}-{chr(last)}" for first, last in ranges) + "]")


RIGHT_TO_LEFT, CJK = _any_of(RIGHT_TO_LEFT_RANGES), _any_of(CJK_RANGES)
# Ligatures, Arabic forms, radicals and vertical punctuation
_SHAPED = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5\ufe10-\ufe19\ufe35-\ufe48]+")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")
_MEANINGLESS = re.compile("[\ufffd\ue000-\uf8ff]")
_WORDLIKE = re.compile(r"\W*([A-Z]?[a-z]*[aeiouy][a-z]*|[A-Z]*[AEIOUY][A-Z]*|[\d.,]+)\W*")
_PLAIN_WORD = re.compile(r"[A-Z]?(?=.*[aeiou])[a-z]{4,}[.,;:]?")
_CIRCLED = re.compile("^(?:◯[cR]|[cR]◯)|◯[cR]$|R◯$")  # as TeX draws these signs
_SPLIT_AM = re.compile("\u0e4d([\u0e48-\u0e4b]?)[\u0e32\u0e33]")  # a Thai vowel in two glyphs
# Vowel signs that are drawn before the consonants that they follow in speech and in Unicode.
_EARLY_VOWELS = "\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0b47\u0bc6-\u0bc8\u0d46-\u0d48"
_VIRAMAS, _NUKTAS = "\u094d\u09cd\u0a4d\u0acd\u0b4d\u0d4d", "\u093c\u09bc\u0a3c\u0abc\u0b3c"
EARLY_VOWEL = re.compile(rf"([{_EARLY_VOWELS}])((?:\w[{_NUKTAS}]?[{_VIRAMAS}])*\w[{_NUKTAS}]?)")
# Word's bullets in a font that is not named, and characters that take no room.
_PRIVATE = str.maketrans({"\uf0b7": "•", "\uf0a7": "▪", "\uf0d8": "➢", "\uf0fc": "✓", "\uf076": "❖",
                          "\xad": "-", "\u200b": None, "\ufeff": None})  # fmt: skip


def cleaned(text: str) -> str:
    """Composed Unicode without presentation forms. What has no meaning becomes U+FFFD."""
    if text.isascii() and text.isprintable():
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _SHAPED.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = _SPLIT_AM.sub(lambda match: match[1] + "\u0e33", text)
    text = text.replace("LᴬT", "LAT")  # a logo
    text = _CIRCLED.sub(lambda match: "©" if "c" in match[0] else "®", text)
    text = text.replace("-\xad", "-").replace("\xad-", "-")  # one hyphen, named twice
    text = _CONTROL.sub(UNKNOWN, text).translate(_PRIVATE)
    return unicodedata.normalize("NFC", text).strip()


def count_unknown(text: str) -> int:
    """How many of its characters are U+FFFD, or private to a font."""
    return len(_MEANINGLESS.findall(text))


def is_garbage(words: Sequence[str], unmapped: bool) -> bool:
    """Whether these are glyph numbers, not text. `unmapped`: the fonts name no characters."""
    text = "".join(words)
    if count_unknown(text) > MEANINGLESS_SHARE * len(text):
        ordinary = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words)
        return ordinary < min(ENOUGH_WORDS, ENOUGH_SHARE * len(words))
    # Without a map the codes are often plain ASCII all the same, as in old TeX files.
    wordlike = (bool(_WORDLIKE.fullmatch(word)) for word in words)
    return unmapped and sum(wordlike) < WORDLIKE_SHARE * len(words)
