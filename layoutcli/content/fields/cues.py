"""A quick look for signs of a form or a bill, which spares most pages the search for fields."""

import re
from collections.abc import Sequence
from itertools import pairwise

from layoutcli.content.fields.wording import topic_of_word
from layoutcli.labels import CHECKBOXES
from layoutcli.text.lines import SPACE_LIMIT, Line

COLONS = (":", "：")
CLOSED = CHECKBOXES | {"formula", "document_index"}  # regions that hold no label or value
# In these a colon is seldom a label's, so only a known label with a datum counts.
UNLIKELY = frozenset({"caption", "footnote", "list_item", "code", "picture", "title"})
PROSE_WORDS = 8  # at least, in a line that is wrapped
LARGER = 1.12  # times a printed label's size: what was filled in
LONE_WORDS = 4  # at most, in a line that is a label and no more
STRONG, FAIR, WEAK = 1.0, 0.5, 0.34  # the weights of cues, of which a page needs 1
# An amount, a date or a code; not a year, a count or the number of a section.
_FIGURE = re.compile(
    r"[$€£] ?\d|\d ?€|\d[.,/-]\d\d\b|\d{5}|[A-Z#]-?\d{3}|\b(?!19|20)\d{4}|\d(?: \w+|,) 20\d\d"
)
# The end of a row of data. One amount in groups, as in "1 204,50", is none.
_SEVERAL_NUMBERS = re.compile(r"\d[.,]\d+\)? (?:[$€£] ?)?[-–—(]?[\d.,]+\)?$")


def _has_a_tab(line: Line) -> bool:
    return any(
        after.left - word.right > SPACE_LIMIT * word.size for word, after in pairwise(line.words)
    )


def _weight(line: Line, texts: Sequence[str], at: int, region: str) -> float:
    """Of a word with a colon or one that labels have, if it stands where a label might."""
    text, is_table = texts[at], region == "table"
    has_colon = text.endswith(COLONS)
    topic = topic_of_word(text) or (topic_of_word(texts[at - 1]) if has_colon and at else None)
    is_last, is_strong = at == len(texts) - 1, topic in ("billing", "sum")
    if (is_table and is_last and topic == "sum") or (region in UNLIKELY and not is_strong):
        return 0
    if topic in (None, "contact"):
        is_sentence = not text[0].isupper() and (at > 2 or texts[0].islower())  # "as follows:"
        leads_in = is_last and (is_table or is_sentence)
        return WEAK if has_colon and not leads_in else 0
    if has_colon:
        return STRONG if is_strong else FAIR
    if text.islower() and at and not texts[at - 1][0].isupper():  # inside a sentence
        return 0
    is_lone = not texts[0][0].islower() and (
        len(texts) <= LONE_WORDS or (at < LONE_WORDS and _has_a_tab(line))
    )
    if not is_lone and not any(map(str.isdigit, "".join(texts[at : at + 3]))):
        return FAIR if is_table and topic == "billing" and not text.islower() else 0
    if is_table and topic == "sum":  # any report's tables have totals
        return 0
    return STRONG if is_strong else FAIR


def may_hold_fields(regions: Sequence[tuple[str, Sequence[Line]]]) -> bool:
    """Whether a page is worth searching, given its regions' labels and lines."""
    cues: dict[str, float] = {}
    short: list[str] = []
    for label, lines in regions:
        is_table, above = label == "table", lines[0]
        for line in () if label in CLOSED else lines:
            count = len(line.words)
            is_prose = count >= PROSE_WORDS or (count > LONE_WORDS and line.words[0].text.islower())
            if not is_prose or is_table or len(lines) == 1:
                texts = [word.text for word in line.words]
                if is_table and _SEVERAL_NUMBERS.search(" ".join(texts[-4:])):
                    continue
                short += texts
                for at, text in enumerate(texts):
                    is_cue = text.endswith(COLONS) or (
                        not text[0].isdigit() and topic_of_word(text)
                    )
                    if is_cue and (weight := _weight(line, texts, at, label)):
                        cues[texts[at - 1] + text if text in COLONS or text.islower() else text] = (
                            weight
                        )
                if line.size > LARGER * above.size and texts[-1][-1].isdigit():
                    cues[texts[-1]] = FAIR  # a value under its label in a box
            above = line
    with_colon = sum(weight for text, weight in cues.items() if text.endswith(COLONS))
    is_worded = with_colon >= 1 and any(map(topic_of_word, short))
    return is_worded or (sum(cues.values()) >= 1 and bool(_FIGURE.search(" ".join(short))))
