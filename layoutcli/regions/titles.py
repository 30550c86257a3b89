"""Tells a document's title from a heading.

A page's place in its file must not change its result, so only the page shows whether it is the first.
"""

import re

from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.regions.survey import Survey
from layoutcli.text.lexicon import STOCK_HEADINGS, letters

OVER_BODY, OVER_OTHERS = 1.3, 1.15  # the least ratios of a title's type to theirs
FRONT_LINES = 3  # with a longer block, the text has begun
# "2.1 Costs", "Chapter 3", "Part IV" or "Annex B: Costs"
DIVISION = re.compile(r"(?:\w+ )?(?:\d\d?|[IVX]+)(?:\.\d\d?)*(?:[.:) ]|$)|\w+ [A-Z](?:[.:]|$)|第")
# At either end of a header or footer: "12", "- 12 -", "Page 12 of 30". Not a year, nor a day.
FOLIO = re.compile(r"(?:^|\s)(\d{1,3})(?: ?(?:of|/) ?\d+| [-–])?$|^(\d{1,3})\s(?!\S+ \d{4})")


def _has_a_later_number(blocks: list[Block]) -> bool:
    lines = (text for block in blocks if block.label in FURNITURE for text in block.line_texts)
    numbers = {int(found[1] or found[2]) for found in map(FOLIO.search, lines) if found}
    return bool(numbers) and 1 not in numbers


def _names_a_section(block: Block) -> bool:
    name = letters(block.text())
    return len(name) < 2 or name in STOCK_HEADINGS or bool(DIVISION.match(block.line_texts[0]))


def opening_title(blocks: list[Block], page: Survey) -> list[Block]:
    """On a page that may be the first, it is the heading that is larger than all else."""
    if any(block.label == "title" for block in blocks):
        return blocks
    worded = [block for block in blocks if block.words and block.label not in FURNITURE]
    if not worded:
        return blocks
    *others, largest = sorted(worded, key=lambda block: block.size)
    is_title = (
        largest.label == "section_header"
        and largest.size > OVER_BODY * page.body_size
        and all(largest.size > OVER_OTHERS * other.size for other in others)
        and not any(len(o.lines) > FRONT_LINES and o.bottom < largest.top for o in others)
        and not _names_a_section(largest)
        and not _has_a_later_number(blocks)
    )
    return [b.labelled("title") if is_title and b is largest else b for b in blocks]
