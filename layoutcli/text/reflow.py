"""Joins printed lines into one, and mends the words and web addresses that their ends cut."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from layoutcli.text.languages import words_for
from layoutcli.text.lexicon import YEAR
from layoutcli.text.styled import Styled

_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]"
)
_HANGUL = re.compile("[가-힣]")
_KOREAN_ENDINGS = "은는이가을를의에로고며다서한된할될인과와도여게면나및등"  # most words end in one
_LETTERS = r"[^\W\d_]+"
_WORD = re.compile(_LETTERS)
_PAIR = re.compile(rf"\b(?=({_LETTERS})-({_LETTERS}))")
_CUT = re.compile(rf"\b({_LETTERS})-\n({_LETTERS})")
_WHITE_SPACE = re.compile(r"\s{2,}|[^\S ]")  # all but a single space
_ADDRESS = re.compile(r"://|\bwww\.|\bhttps?:/?$|(?i:\bdoi:|\bdoi\.org\b)\S|\b10\.\d{4,9}/")
_ADDRESS_GOES_ON = re.compile(r"\w[/.=_?&#%-]\w|\w/|^[/.?#&_%-]\w|\d\(\d")
_CONJUNCTIONS = words_for("conjunctions")  # "pre- and post-war"
LONGEST_WORD = 200  # characters
SHORTEST_WORD = 4  # letters: anything shorter may as well be a syllable
KOREAN_LINE = 20  # characters: a shorter line was ended between words
ENOUGH_CUTS = 3


def _address_goes_on(before: str, after: str) -> bool:
    """Whether `after` is more of the web address or DOI that ends the line above."""
    if before[-1] in "-=_?&#%:~" or before.endswith("://"):
        return True
    if before[-1] in ",;)]>" or after[0] in "([<" or re.match(r"https?:|www\.|(?i:doi)", after):
        return False
    word = after.rstrip(".,;)")
    if before[-1] not in "./":  # it was cut anywhere, or is whole
        return "/" in word[1:] or word[:1] in ("/", ".") or bool(re.search(r"\d[.-]\w*\d", word))
    if re.search(r"(?:\bwww\.|//\w*\.?|:/|\b10\.(?:\d+/)?)$", before):  # it cannot end there
        return True
    is_code = bool(re.search(r"\d", word)) and not YEAR.fullmatch(word)
    is_ending = word in ("html", "htm", "pdf", "php", "aspx", "com", "org", "net", "edu", "gov")
    return is_code or is_ending or bool(_ADDRESS_GOES_ON.search(word))


class Spelling:
    """How some texts spell their words, which tells "co-operate" from "con-tinue" at a line's end.

    With no texts, a hyphen between small letters is taken for the typesetter's.
    """

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._words, self._pairs = Counter[str](), Counter[tuple[str, str]]()
        cuts: list[tuple[str, str]] = []
        for text in map(str.lower, texts):
            if "-\n" in text:
                cuts += _CUT.findall(text)
                text = _CUT.sub(" ", text)
            self._words.update(_WORD.findall(text))
            if "-" in text:
                self._pairs.update(_PAIR.findall(text))
        self._heads = {head for head, _ in self._pairs}
        self._tails = {tail for _, tail in self._pairs}
        # Word processors end a line at a hyphen that is there, and add none.
        added = sum(head + tail in self._words for head, tail in cuts)
        self._adds_hyphens = added > 0 or sum(cut in self._pairs for cut in cuts) < ENOUGH_CUTS

    def _keeps_hyphen(self, head: str, tail: str) -> bool:
        is_new_word = tail[0].isupper() and not (head.isupper() and tail.isupper())
        is_after_initials = head.isupper() and not tail.isupper()
        head, tail = head.lower(), tail.lower()
        apart, together = self._pairs[head, tail], self._words[head + tail]
        if apart or together:
            return apart >= together
        if is_new_word or is_after_initials or len(head) == 1 or not self._adds_hyphens:
            return True
        are_words = len(tail) >= SHORTEST_WORD and tail in self._words and head in self._words
        return are_words and len(head) > 2 and (head in self._heads or tail in self._tails)

    def _at_hyphen(self, before: str, after: str) -> tuple[int, str]:
        head, tail = re.search(f"{_LETTERS}(?=-$)", before), _WORD.match(after)
        if not head or not tail:
            return 0, ""
        if after in _CONJUNCTIONS and (head[0] + after).lower() not in self._words:
            return 0, " "
        return int(not self._keeps_hyphen(head[0], tail[0])), ""

    def seam(self, above: str, below: str) -> tuple[int, str]:
        """How many characters the upper line loses, and what then goes between the two."""
        before, after = above[-LONGEST_WORD:].rpartition(" ")[2], below.partition(" ")[0]
        if not before or not after:
            return 0, ""
        if _ADDRESS.search(before) or (before.endswith("10.") and re.match(r"\d{4,9}/", after)):
            return 0, "" if _address_goes_on(before, after) else " "
        if len(before) > 1 and before.endswith("-"):
            return self._at_hyphen(before, after)
        if len(before) > 1 and before.endswith(("—", "–", "/")):
            return 0, ""
        if _HANGUL.match(before[-1]) and _HANGUL.match(after):  # it breaks in words and between
            whole = _WORD.findall(before)[-1] + _WORD.findall(after)[0]
            could_end = before[-1] in _KOREAN_ENDINGS or len(above) < KOREAN_LINE
            is_apart = could_end and whole.lower() not in self._words
            return 0, " " if is_apart else ""
        return 0, "" if _UNSPACED.match(before[-1]) and _UNSPACED.match(after) else " "

    def edits(self, text: str) -> Iterator[tuple[int, int, str]]:
        """What makes one line of the text, with single spaces, for `Styled.edited`."""
        line_start, last_word = 0, ""  # the word may be an address that began some lines above
        for space in _WHITE_SPACE.finditer(text):
            start, end = space.span()
            if start == 0 or end == len(text):
                yield start, end, ""
            elif "\n" not in space[0]:
                yield start, end, " "
            else:
                above = last_word + text[line_start:start]
                lost, between = self.seam(above, text[end : end + LONGEST_WORD].split()[0])
                yield start - lost, end, between
                last_word = "" if between else above[: len(above) - lost].rpartition(" ")[2]
                line_start = end

    def reflowed(self, text: Styled) -> Styled:
        """The text as one line."""
        return text.edited(self.edits(text.text)).strip().fused()
