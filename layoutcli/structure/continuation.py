"""Paragraphs, list items, notes, listings and tables that go on in another column or page."""

from collections.abc import Sequence
from statistics import median

from layoutcli.content.tables.continuation import continues, joined
from layoutcli.geometry import x_overlap
from layoutcli.labels import FURNITURE
from layoutcli.results.cells import rows_of
from layoutcli.results.types import Cell
from layoutcli.structure.drafts import (
    CELL_GAP,
    DOUBLE_SPACED,
    FLOATS,
    NEXT_LINE,
    SAME_GUESSED_SIZE,
    SAME_SIZE,
    Draft,
    Part,
    merged,
)
from layoutcli.text.lexicon import (
    CONTINUED,
    begins_small,
    breaks_off,
    ends_sentence,
    is_caseless,
)
from layoutcli.text.reflow import Spelling

FLOWING = ("paragraph", "list_item")
FULL_LINE = 0.85  # of the characters in the paragraph's usual line
RAGGED = 6  # ems by which a full line may fall short of the margin
COLUMN = 12  # ems: running text is no narrower
ASIDES = 12  # so many small paragraphs, such as a table's notes, may lie in a paragraph's way
FLOAT_PAGES = 3  # a paragraph goes on after so many pages of figures at the most

Chain = list[Draft]


def _last_line_is_full(draft: Draft) -> bool:
    *above, last = draft.lines
    is_wide = draft.last.width > COLUMN * draft.style.size
    return is_wide and bool(above) and len(last) >= FULL_LINE * median(map(len, above))


def _goes_on_below(upper: Draft, lower: Draft) -> bool:
    """In one column the model may have had its reasons, so it must be the very next line."""
    above, below, size = upper.last, lower.first, upper.style.size
    ems = abs(below.top - above.bottom) / size
    if breaks_off(upper.text):
        return ems < DOUBLE_SPACED
    if lower.kind == "list_item" or above.width < COLUMN * size:
        return False
    if begins_small(lower.text):
        return ems < DOUBLE_SPACED and above.right > below.right - RAGGED * size
    is_flush = above.right > below.right - size and below.left < above.left + size / 2
    return is_caseless(lower.text) and ems < NEXT_LINE and is_flush


def _goes_on_elsewhere(upper: Draft, lower: Draft) -> bool:
    if upper.last.width < COLUMN * upper.style.size and not upper.is_prose:
        return False
    if breaks_off(upper.text):
        return True
    if begins_small(lower.text):
        return _last_line_is_full(upper) or len(upper.lines) == 1
    return _last_line_is_full(upper) and (lower.is_prose or is_caseless(lower.text))


def _text_goes_on(upper: Draft, lower: Draft, is_interrupted: bool) -> bool:
    above, below = upper.last, lower.first
    if lower.marker or ends_sentence(upper.text):
        return False
    # A paragraph that is full of file names has their size, which is a little less.
    is_plain = breaks_off(upper.text) and begins_small(lower.text)
    if not above.has_size_of(below, SAME_GUESSED_SIZE if is_plain else SAME_SIZE):
        return False
    if upper.text.endswith((":", ";", "：")) and not (
        begins_small(lower.text) and _last_line_is_full(upper)
    ):
        return False
    if above.style.bold != below.style.bold and not begins_small(lower.text):
        return False
    if above.style.fixed_pitch != below.style.fixed_pitch and len(upper.lines) == 1:
        return False
    is_below = above.page == below.page and below.top > above.top
    if is_below and x_overlap(above.box, below.box) > 0 and not is_interrupted:
        return _goes_on_below(upper, lower)
    return _goes_on_elsewhere(upper, lower)


def _cells(parts: Sequence[Part]) -> tuple[Cell, ...]:
    return joined([part.region.cells or () for part in parts])


def _is_over_a_break(above: Part, below: Part) -> bool:
    is_next_column = below.left >= above.right and below.top < above.top
    return below.page == above.page + 1 or (below.page == above.page and is_next_column)


def _table_goes_on(chain: Chain, lower: Draft) -> bool:
    if not _is_over_a_break(chain[-1].last, lower.first) or not lower.text:
        return False
    if cells := lower.first.region.cells:
        ends = [chain[0].first, chain[-1].last] if len(chain) > 1 else [chain[0].first]
        return all(part.region.cells for part in ends) and continues(_cells(ends), cells)
    return chain[0].lines[0] == lower.lines[0] and not chain[0].first.region.cells


def _is_continued_caption(draft: Draft) -> bool:
    return draft.kind == "caption" and bool(CONTINUED.search(draft.line))


def _same_float(chains: Sequence[Chain], draft: Draft, continued: set[Part]) -> Chain | None:
    """The table or listing that the draft goes on with: only notes may lie between."""
    if draft.caption and draft.caption not in continued:
        return None
    for chain in reversed(chains[-ASIDES:]):
        upper = chain[-1]
        if upper.kind == draft.kind == "table":
            return chain if _table_goes_on(chain, draft) else None
        if upper.kind == draft.kind:
            is_same = upper.kind == "contents" or _is_over_a_break(upper.last, draft.first)
            return chain if is_same else None
        if upper.kind != "note" and upper.first not in continued:
            break
    return None


def _same_text(chains: Sequence[Chain], draft: Draft) -> Chain | None:
    """The paragraph or item that the draft goes on with, past floats and smaller type."""
    is_interrupted, asides = False, 0
    for chain in reversed(chains):
        upper = chain[-1]
        if upper.last.page < draft.page - FLOAT_PAGES or asides > ASIDES:
            break
        if upper.kind in FLOWING:
            if _text_goes_on(upper, draft, is_interrupted):
                return chain
            is_smaller = upper.style.size < draft.style.size and not upper.last.has_size_of(
                draft.first
            )
            if not is_smaller and upper.label not in FURNITURE:
                break
            asides += 1
        elif upper.kind not in FLOATS:
            break
        is_interrupted = True
    return None


def _same_note(last: Chain | None, draft: Draft) -> Chain | None:
    if last is None or draft.marker or draft.page - last[-1].page > 1:
        return None
    is_open = not ends_sentence(last[-1].text) if last[0].marker else breaks_off(last[-1].text)
    is_whole = last[-1].label == draft.label and last[-1].last.has_size_of(draft.first)
    return last if is_whole and (is_open or begins_small(draft.text)) else None


def _table_texts(chain: Chain) -> list[str]:
    """Each part's rows, a line to a row, without a header that is said again."""
    head, *rest = chain
    if not head.first.region.cells:
        return [head.text, *(draft.text.partition("\n")[2] for draft in rest)]
    rows = rows_of(head.first.region.cells)
    parts = [rows, *(rows_of(_cells([head.first, d.first]))[len(rows) :] for d in rest)]
    return ["\n".join(map(CELL_GAP.join, part)) for part in parts]


def _stacked(texts: Sequence[str]) -> tuple[str, list[int]]:
    starts, length = [], 0
    for text in texts:
        starts.append(length)
        length += len(text) + bool(text)
    return "\n".join(filter(None, texts)), starts


def _whole(chain: Chain, spelling: Spelling) -> Draft:
    kind = chain[0].kind
    if kind == "table":
        text, starts = _stacked(_table_texts(chain))
    elif kind in ("code", "formula", "contents"):
        text, starts = _stacked([draft.text for draft in chain])
    else:
        text, starts = spelling.joined(draft.text for draft in chain)
    each = [start for draft, start in zip(chain, starts, strict=True) for _ in draft.parts]
    return merged(chain, text, each if len(chain) > 1 else ())


def with_continuations(
    drafts: Sequence[Draft], spelling: Spelling, unread: set[int]
) -> list[Draft]:
    """Also reflows the lines of running text. Nothing goes on over a page that is `unread`."""
    continued = {draft.first for draft in drafts if _is_continued_caption(draft)}
    done: list[Chain] = []
    chains: list[Chain] = []
    note: Chain | None = None
    page = 0
    for draft in drafts:
        if draft.page != page and not unread.isdisjoint(range(page + 1, draft.page)):
            done, chains, note = done + chains, [], None
        page, chain = draft.page, None
        if draft.kind in FLOWING:
            chain = _same_text(chains, draft)
        elif draft.kind in ("table", "code", "contents"):
            chain = _same_float(chains, draft, continued)
        elif draft.kind == "note":
            chain = _same_note(note, draft)
        if chain is None:
            chains.append(chain := [])
        chain.append(draft)
        note = chain if draft.kind == "note" else note
    return [_whole(chain, spelling) for chain in done + chains]
