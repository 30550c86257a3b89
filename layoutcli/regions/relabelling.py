"""Rules that correct a label from what the text says, and from its size and weight."""

import re
from statistics import median

from layoutcli.geometry import gap, x_overlap, y_overlap
from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.regions.survey import Survey
from layoutcli.text import lexicon

MARGIN = 0.12  # of the page's height
FOOT = 0.8  # of the page's height: notes reach below this
CAPTION_REACH = 5  # ems
TITLE_REACH, TITLE_LINES = 0.8, 3  # ems from a caption's name down to its title
NUMBER_APART = 1.6  # ems between a page number and the rest of its line
SEPARATORS = {"|", "•", "·", "-", "–", "—", "/", "page", "p.", "of"}
HEADING_REACH = 1.5  # ems from a heading down to its text
NOTE_WORDS = 4
NOTES_APART = 0.8  # ems
RAISED_MARK = re.compile(rf"[{lexicon.RAISED}]+\s*[^\W\d]")
FOOTER_LINES = 3
CALL = re.compile(rf"\w{{3}}[.,;:)”]*[{lexicon.RAISED}†‡]")  # a word that calls a note
TITLED = re.compile(r"\D+\d[\d.-]*[.:]\s+\w")  # of a caption: "Table 3.1. Costs"
# Sizes, as multiples of the body's.
LARGEST_NOTE = 0.93
SMALLEST_HEADING, SMALLEST_BOLD_HEADING = 1.15, 0.98


def is_named_caption(block: Block) -> bool:
    return bool(block.words and lexicon.CAPTION.match(block.line_texts[0]))


def named_captions(blocks: list[Block], page: Survey) -> list[Block]:
    """Text that begins "Figure 3" or "Table 2", beside a picture or a table, is its caption."""
    figures = [block for block in blocks if block.label in ("picture", "table")]

    def is_caption(block: Block) -> bool:
        able = block.label in (
            "text",
            "section_header",
            "title",
            "list_item",
            "footnote",
            "page_header",
        )
        if not able or not is_named_caption(block):
            return False
        if block.label in ("section_header", "page_header") and TITLED.match(block.line_texts[0]):
            return True  # its figure may be on the next page
        return any(gap(block.box, figure.box) < CAPTION_REACH * block.size for figure in figures)

    blocks = [block.labelled("caption") if is_caption(block) else block for block in blocks]
    for name in [block for block in blocks if _is_bare_name(block)]:
        if title := next((block for block in blocks if _is_title_under(name, block)), None):
            blocks = [block for block in blocks if block not in (name, title)]
            blocks.append(name.holding(name.words + title.words))
    return blocks


def _is_bare_name(block: Block) -> bool:
    return block.label == "caption" and len(block.words) == 2 and is_named_caption(block)


def _is_title_under(name: Block, block: Block) -> bool:
    """Many styles set "Table 2" on a line of its own."""
    return (
        block.label in ("text", "section_header", "caption")
        and 0 < len(block.lines) <= TITLE_LINES
        and block.top > name.top
        and x_overlap(name.box, block.box) > 0
        and gap(name.box, block.box) < TITLE_REACH * name.size
        and not is_named_caption(block)
    )


def _has_page_number(block: Block) -> bool:
    """Alone, or set apart at an end of the line. The 3 of "3 Results" is none."""
    words = block.lines[0].words
    if lexicon.PAGE_NUMBER.fullmatch(block.line_texts[0]):
        return True
    return (
        any(
            lexicon.PAGE_NUMBER.fullmatch(end.text)
            and (
                gap(end.box, inner.box) > NUMBER_APART * block.size
                or inner.text.lower() in SEPARATORS
            )
            for end, inner in (words[:2], words[:-3:-1])
        )
        if len(words) > 1
        else False
    )


def _stands_out(block: Block, page: Survey) -> bool:
    is_bold = all(word.bold for word in block.words) and not page.body_is_bold
    return block.size > page.body_size * (SMALLEST_BOLD_HEADING if is_bold else SMALLEST_HEADING)


def content_in_margins(blocks: list[Block], page: Survey) -> list[Block]:
    """A footer with a note's mark is a footnote, and a numbered heading over its text no header."""

    def judged(block: Block) -> Block:
        if block.label not in FURNITURE or not block.words or _has_page_number(block):
            return block
        text = block.line_texts[0]
        if block.label == "page_footer":
            is_sentence = len(block.words) >= NOTE_WORDS and lexicon.SENTENCE_END.search(
                block.text()
            )
            is_small = block.lines[0].words[0].size < LARGEST_NOTE * block.size
            is_marked = lexicon.CLEAR_NOTE_MARK.match(text) or (
                (is_sentence or is_small) and lexicon.NOTE_MARK.match(text)
            )
            is_note = is_marked and any(map(str.isalpha, text[1:]))
            return block.labelled("footnote") if is_note else block
        if not (lexicon.SECTION_NUMBER.match(text) and _stands_out(block, page)):
            return block
        is_alone = not any(
            y_overlap(o.box, block.box) > 0
            for o in blocks
            if o is not block and o.label in FURNITURE
        )
        has_text = any(
            0 < other.top - block.top < block.height + HEADING_REACH * block.size
            and x_overlap(other.box, block.box) > 0
            for other in blocks
        )
        return block.labelled("section_header") if is_alone and has_text else block

    return [judged(block) for block in blocks]


def _ends_a_list(item: Block, column: list[Block]) -> bool:
    """Whether items in its type run up to a heading or to the column's top, as references do."""
    upwards = sorted((b for b in column if b.top < item.top), key=lambda block: -block.top)
    others = (b for b in upwards if b.label != "list_item" or b.size != item.size)
    over = next(others, None)
    return over is None or over.label in ("section_header", "page_header")


def _is_a_note(block: Block, column: list[Block], page: Survey) -> bool:
    below = [other for other in column if other.top > block.top]
    if not all(other.label in ("footnote", "page_footer") for other in below):
        return False
    if not below and block.bottom < FOOT * page.height:
        return False
    text = block.line_texts[0]
    if RAISED_MARK.match(text):
        return True
    if block.label == "list_item" and _ends_a_list(block, column):
        return False
    above = [other.size for other in column if other.label == "text" and other.top < block.top]
    # One large paragraph above must not overrule a detector that is sure.
    body_size = median(above) if block.is_sure and above else max([page.body_size, *above])
    is_carried_over = any(
        note.label == "footnote"
        and note.size == block.size
        and gap(note.box, block.box) < NOTES_APART * block.size
        for note in below
    )
    is_small = block.size < LARGEST_NOTE * body_size
    return is_small and (is_carried_over or bool(lexicon.NOTE_MARK.match(text)))


def small_type_at_the_foot(blocks: list[Block], page: Survey) -> list[Block]:
    """Small text that begins with a mark, with nothing but notes below it, is a footnote."""
    low = [
        block
        for block in blocks
        if block.label in ("text", "list_item") and block.words and block.top > page.height / 2
    ]
    has_notes = any(block.label == "footnote" for block in blocks)
    if not has_notes and not any(lexicon.NOTE_MARK.match(block.line_texts[0]) for block in low):
        return blocks
    judged = {block: block for block in blocks}
    for block in sorted(low, key=lambda block: -block.top):
        column = [
            judged[other]
            for other in blocks
            if other is not block and x_overlap(other.box, block.box) > 0
        ]
        if _is_a_note(block, column, page):
            judged[block] = block.labelled("footnote")
    return list(judged.values())


def _is_folio_line(block: Block) -> bool:
    """A page's number in the line's own type, and a name: "220 The Weir"."""
    text, number = block.line_texts[0], block.lines[0].words[0]
    is_numbered = number.text.isdecimal() and number.size > LARGEST_NOTE * block.size
    return len(block.lines) == 1 and is_numbered and not lexicon.SENTENCE_END.search(text)


def unmarked_notes(blocks: list[Block], page: Survey) -> list[Block]:
    """Small print in the foot margin is a footer when no note on the page begins with a mark."""
    notes = [block for block in blocks if block.label == "footnote" and block.words]
    if any(lexicon.NOTE_MARK.match(n.line_texts[0]) and not _is_folio_line(n) for n in notes):
        return blocks
    low = [
        note
        for note in notes
        if note.top > (1 - MARGIN) * page.height
        and len(note.lines) <= FOOTER_LINES
        and not lexicon.SOURCE_NOTE.match(note.line_texts[0])
        and not (note.line_texts[0][0].islower() and lexicon.SENTENCE_END.search(note.text()))
    ]
    if low and any(CALL.search(word.text) for block in blocks for word in block.words):
        return blocks
    return [block.labelled("page_footer") if block in low else block for block in blocks]
