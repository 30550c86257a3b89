"""Paragraphs, list items, notes, listings and tables that go on in another column or page."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from layoutcli.content.tables.continuation import continues, first_rows, joined
from layoutcli.geometry import x_overlap
from layoutcli.structure.drafts import (
    DOUBLE_SPACED,
    FLOATS,
    FLOWING,
    NEXT_LINE,
    SAME_GUESSED_SIZE,
    SAME_SIZE,
    Draft,
    Part,
    merged,
)
from layoutcli.structure.heading_lines import bold_opening
from layoutcli.structure.paragraphs import reflowed
from layoutcli.structure.tables import table_text
from layoutcli.text.lexicon import CONTINUED, begins_small, breaks_off, ends_sentence, is_caseless
from layoutcli.text.reflow import Spelling

RAGGED = 6  # ems by which a full line may fall short of the margin
COLUMN = 12  # ems: running text is no narrower
ASIDES = 12  # so many small paragraphs, such as a table's notes, may lie in a paragraph's way
FLOAT_PAGES = 3  # a paragraph goes on after so many pages of figures at the most

Chain = list[Draft]


@dataclass(frozen=True)
class Barriers:
    """What nothing may be joined across, beside the blocks themselves."""

    unread: Collection[int] = ()  # pages that failed or were not selected
    record_starts: Collection[int] = ()  # pages that begin another document; they end a table
    hides_regions: bool = False  # with --labels, what stands between two tables is not known
    keeps_order: bool = False  # text does not go on past a figure, which would move it


def _last_line_is_full(draft: Draft) -> bool:
    part, size = draft.last, draft.style.size
    *above, last = (right - left for left, _, right, _ in part.lines)
    return part.width > COLUMN * size and bool(above) and last > max(above) - RAGGED * size


def _is_indented(draft: Draft) -> bool:
    """Whether its first line begins further in than its second, as a new paragraph's does."""
    lefts = [left for left, *_ in draft.first.lines[:2]]
    return lefts[0] - lefts[-1] > draft.style.size / 2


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
    is_text = lower.is_prose or is_caseless(lower.text)
    return _last_line_is_full(upper) and is_text and not _is_indented(lower)


def _text_goes_on(upper: Draft, lower: Draft, is_interrupted: bool) -> bool:
    above, below = upper.last, lower.first
    if lower.marker or ends_sentence(upper.text) or upper.has_fields or lower.has_fields:
        return False
    # A paragraph that is full of file names has their size, which is a little less.
    is_plain = breaks_off(upper.text) and begins_small(lower.text)
    if not above.has_size_of(below, SAME_GUESSED_SIZE if is_plain else SAME_SIZE):
        return False
    if upper.text.endswith((":", ";", "：")) and not (
        begins_small(lower.text) and _last_line_is_full(upper)
    ):
        return False
    is_led = upper.text.endswith(",") and bold_opening(lower)  # "Theorem 2." begins a paragraph
    if (is_led or above.style.bold != below.style.bold) and not begins_small(lower.text):
        return False
    if above.style.fixed_pitch != below.style.fixed_pitch and len(upper.lines) == 1:
        return False
    is_below = above.page == below.page and below.top > above.top
    if is_below and x_overlap(above.box, below.box) > 0 and not is_interrupted:
        return _goes_on_below(upper, lower)
    return _goes_on_elsewhere(upper, lower)


def _same_text(chains: Sequence[Chain], draft: Draft, barriers: Barriers) -> Chain | None:
    """The paragraph or item that the draft goes on with, past floats and smaller type."""
    is_interrupted, asides = False, 0
    for chain in reversed(chains):
        upper = chain[-1]
        if upper.last.page < draft.page - FLOAT_PAGES or asides > ASIDES:
            break
        if upper.furniture:
            continue
        if upper.kind in FLOWING:
            if _text_goes_on(upper, draft, is_interrupted):
                return chain
            if upper.style.size > draft.style.size or upper.last.has_size_of(draft.first):
                break
            asides += 1
        elif upper.kind not in FLOATS:
            break
        if barriers.keeps_order:
            break
        is_interrupted = True
    return None


def _is_over_a_break(above: Part, below: Part) -> bool:
    is_next_column = below.left >= above.right and below.top < above.top
    return below.page == above.page + 1 or (below.page == above.page and is_next_column)


def _table_goes_on(chain: Chain, lower: Draft, barriers: Barriers) -> bool:
    above = chain[-1].last
    begins_record = lower.page > above.page and lower.page in barriers.record_starts
    if barriers.hides_regions or begins_record or not _is_over_a_break(above, lower.first):
        return False
    if not chain[0].cells:
        return False
    ends = [chain[0].cells, chain[-1].cells] if len(chain) > 1 else [chain[0].cells]
    return continues(joined(ends), lower.cells)


def _same_float(
    chains: Sequence[Chain], draft: Draft, continued: set[Part], barriers: Barriers
) -> Chain | None:
    """The table or listing that the draft goes on with: only notes may lie between."""
    if draft.caption and draft.caption not in continued:
        return None
    for chain in reversed(chains[-ASIDES:]):
        upper = chain[-1]
        if upper.kind == draft.kind == "table":
            return chain if _table_goes_on(chain, draft, barriers) else None
        if upper.kind == draft.kind:
            is_same = upper.kind == "contents" or _is_over_a_break(upper.last, draft.first)
            return chain if is_same else None
        is_aside = upper.kind == "note" or upper.first in continued
        if barriers.keeps_order or not (is_aside or (upper.furniture and draft.kind != "table")):
            break
    return None


def _same_note(last: Chain | None, draft: Draft) -> Chain | None:
    if last is None or draft.marker or draft.page - last[-1].page > 1:
        return None
    is_open = not ends_sentence(last[-1].text) if last[0].marker else breaks_off(last[-1].text)
    is_whole = last[-1].label == draft.label and last[-1].last.has_size_of(draft.first)
    return last if is_whole and (is_open or begins_small(draft.text)) else None


def _whole_table(chain: Chain) -> Draft:
    parts = [draft.cells for draft in chain]
    cells = joined(parts)
    whole = replace(merged(chain, table_text(cells)), cells=cells)
    if len(chain) == 1:
        return whole
    row_starts = [0, *whole.line_starts(), len(whole.text)]
    return replace(whole, starts=tuple(row_starts[row] for row in first_rows(parts)))


def _whole(chain: Chain, spelling: Spelling) -> Draft:
    if chain[0].cells:
        return _whole_table(chain)
    if chain[0].kind not in ("table", "code", "formula", "contents"):
        return reflowed(chain, spelling)
    starts = [0, *accumulate(len(draft.text) + len("\n") for draft in chain[:-1])]
    return replace(merged(chain), starts=tuple(starts) if len(chain) > 1 else ())


def with_continuations(
    drafts: Sequence[Draft], spelling: Spelling, barriers: Barriers
) -> list[Draft]:
    """One draft for each chain of drafts that go on from each other, with its text reflowed."""
    continued = {d.first for d in drafts if d.kind == "caption" and CONTINUED.search(d.line)}
    done: list[Chain] = []
    chains: list[Chain] = []
    note: Chain | None = None
    page = 0
    for draft in drafts:
        if any(between in barriers.unread for between in range(page + 1, draft.page)):
            done, chains, note = done + chains, [], None
        page, chain = draft.page, None
        if draft.kind in FLOWING and not draft.furniture:
            chain = _same_text(chains, draft, barriers)
        elif draft.kind in ("table", "code", "contents"):
            chain = _same_float(chains, draft, continued, barriers)
        elif draft.kind == "note" and not barriers.keeps_order:
            chain = _same_note(note, draft)
        if chain is None:
            chains.append(chain := [])
        chain.append(draft)
        note = chain if draft.kind == "note" else note
    return [_whole(chain, spelling) for chain in done + chains]
