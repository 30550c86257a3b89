"""A quick look for signs of a form or a bill, which spares most pages the search for fields."""

import re
from collections.abc import Iterator, Sequence

from layoutcli.content.fields.wording import topic_of_word
from layoutcli.labels import CHECKBOXES
from layoutcli.text.lines import Line

COLONS = (":", "：")
CLOSED = CHECKBOXES | {"formula", "document_index"}  # regions that hold no label or value
PROSE_WORDS = 8  # at least, in a line that is wrapped
LARGER = 1.12  # times a printed label's size: what was filled in
LONE_WORDS = 4  # at most, in a line that is a label and no more
STRONG, FAIR, WEAK = 1.0, 0.5, 0.34  # the weights of cues, of which a page needs 1
# An amount, a date or a code; not a year, a count or the number of a section.
_FIGURE = re.compile(
    r"[$€£] ?\d|\d ?€|\d[.,/-]\d\d\b|\d{5}|[A-Z#]-?\d{3}|\b(?!19|20)\d{4}|\d(?: \w+|,) 20\d\d"
)


def _cues(texts: Sequence[str], is_table: bool) -> Iterator[tuple[str, float]]:
    """The words with a colon, and those that labels have, if they stand where a label might."""
    for at, text in enumerate(texts):
        topic = None if text[0].isdigit() else topic_of_word(text)
        if text.endswith(COLONS):
            ending = texts[max(at - 1, 0) : at + 1]  # "Bill to:"
            topic = topic or topic_of_word(ending[0])
            yield (
                " ".join(ending),
                STRONG if topic in ("billing", "sum") else FAIR if topic else WEAK,
            )
        elif topic == "billing" and is_table:
            yield text, STRONG
        elif topic and topic != "contact" and not (is_table and topic == "sum"):
            is_before_a_figure = any(map(str.isdigit, "".join(texts[at : at + 3])))
            if len(texts) <= LONE_WORDS or is_before_a_figure:
                yield text, STRONG if topic in ("billing", "sum") else WEAK if is_table else FAIR


def may_hold_fields(regions: Sequence[tuple[str, Sequence[Line]]]) -> bool:
    """Of the lines of a page's regions, given with their labels."""
    cues: dict[str, float] = {}
    short: list[str] = []
    for label, lines in regions:
        is_table, above = label == "table", lines[0]
        for line in () if label in CLOSED else lines:
            count = len(line.words)
            is_prose = count >= PROSE_WORDS or (count > LONE_WORDS and line.words[0].text.islower())
            if not is_prose or is_table or len(lines) == 1:
                texts = [word.text for word in line.words]
                short += texts
                cues.update(_cues(texts, is_table))
                if line.size > LARGER * above.size and texts[-1][-1].isdigit():
                    cues[texts[-1]] = FAIR  # a value under its label in a box
            above = line
    with_colon = sum(weight for text, weight in cues.items() if text.endswith(COLONS))
    is_worded = with_colon >= 1 and any(map(topic_of_word, short))
    return is_worded or (sum(cues.values()) >= 1 and bool(_FIGURE.search(" ".join(short))))
