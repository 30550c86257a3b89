"""Figures and their captions, within one page."""

import re
from collections.abc import Sequence
from dataclasses import replace

from layoutcli.geometry import Box, gap, share_inside, union, x_overlap, y_overlap
from layoutcli.structure.drafts import Draft, Part, merged
from layoutcli.text.lexicon import CAPTION, CONTINUED, SOURCE_NOTE, any_word, ends_sentence
from layoutcli.text.styled import stacked

CAPTIONED = ("figure", "table", "code")
REACH = 6  # ems between a caption and what it describes
NAMED_REACH = 15  # the same for one that begins "Figure 3": the model may have cut the figure short
UNUSUAL = 1.5  # ems added to the distance of a figure's caption above it, or a table's below it
MISMATCH = 4  # and to that between "Table 3" and a picture
PANEL_GAP = 6  # ems of the caption's type
LEGEND_WORDS = 8  # to a line: a figure's own words are terser than text
COVERED = 0.3
DISPLAY = 0.03  # of a picture's width: type this large is a title on a cover
_EXAMPLE = re.compile(rf"{any_word('examples')} \d[\d.-]*[:.]? +[A-Z]")
_NAMES_TABLE = re.compile(rf"\W?{any_word('tables')}")
_PANEL_LETTER = re.compile(r"\(?[a-hA-H]\)")
# "Table 3-1 lists the registers." speaks of a table, and is not its caption.
_MENTION = re.compile(r"(?:\d+\. )?(?:Figure|Table|Example) \d[\d.-]*(?<!\.) [a-z]+s\b")


def is_named(draft: Draft) -> bool:
    """Whether it begins as a caption does, with "Figure 3" or the like."""
    return bool(CAPTION.match(draft.text.lstrip("[<") + " ") or _EXAMPLE.match(draft.text))


def _is_legend(draft: Draft) -> bool:
    """Ticks, keys and the like, as opposed to text that lies on a picture."""
    is_terse = draft.word_count <= LEGEND_WORDS * len(draft.lines)
    if draft.first.region.latex or draft.has_fields:
        return False
    is_whole = is_named(draft) or SOURCE_NOTE.match(draft.text) or ends_sentence(draft.text)
    return is_terse and not is_whole


def _figure_of(group: Sequence[Draft]) -> Draft:
    return merged(group, stacked((draft.content for draft in group if draft.text), " "))


def _regrouped(page: Sequence[Draft], groups: dict[Draft, list[Draft]]) -> list[Draft]:
    """Each figure with the drafts that have become part of it."""
    taken = {draft for group in groups.values() for draft in group}
    return [
        _figure_of([draft, *groups[draft]]) if groups.get(draft) else draft
        for draft in page
        if draft not in taken
    ]


def _belongs_to(draft: Draft, picture: Draft) -> bool:
    if draft.kind == "table" or draft.furniture or not _is_legend(draft):
        return False
    is_display = draft.style.size > DISPLAY * picture.first.width and draft.word_count > 2
    is_own = is_display or draft.kind in ("caption", "list_item")
    return draft.first.region.recovered or not is_own


def _with_legends(page: Sequence[Draft]) -> list[Draft]:
    """The words in a picture are its text. A slide's background keeps none of what lies on it."""
    whole = union(draft.first.box for draft in page)
    pictures = {
        draft.first.region.id: draft
        for draft in page
        if draft.kind == "figure" and draft.first.region.parent is None
        if share_inside(whole, draft.first.box) <= 1 - COVERED
    }
    groups: dict[Draft, list[Draft]] = {}
    for draft in page:
        parent = draft.first.region.parent
        picture = None if parent is None else pictures.get(parent)
        if picture and _belongs_to(draft, picture):
            groups.setdefault(picture, []).append(draft)
    return _regrouped(page, groups)


def box_of(draft: Draft) -> Box:
    """Around all that the draft has on its first page."""
    return union(part.box for part in draft.parts if part.page == draft.page)


def _distance(caption: Draft, target: Draft) -> float | None:
    """In ems, with something added for what is unusual. None when they cannot belong together."""
    own, box, named = caption.first, box_of(target), is_named(caption)
    if target.kind == "code" and not named:
        return None
    ems = max(0.0, gap(own.box, box)) / own.style.size
    if ems > (NAMED_REACH if named else REACH):
        return None
    if x_overlap(own.box, box) <= 0:
        return ems + MISMATCH if y_overlap(own.box, box) > 0 else None
    names_table = bool(_NAMES_TABLE.match(caption.text)) if named else target.kind == "table"
    _, top, _, bottom = box
    is_above = own.top + own.bottom < top + bottom
    if is_above != (names_table or target.kind == "code"):
        ems += UNUSUAL
    if names_table != (target.kind == "table"):
        ems += MISMATCH
    return ems if named else ems + NAMED_REACH


def _is_obstructed(a: Box, b: Box, page: Sequence[Draft]) -> bool:
    """Whether text of its own stands between the two, or in the corner that they leave."""
    whole = union((a, b))
    return any(
        share_inside(draft.first.box, whole) > COVERED
        and max(share_inside(draft.first.box, box) for box in (a, b)) < 1 - COVERED
        for draft in page
    )


def _is_headnote(draft: Draft) -> bool:
    """Such as "[In thousands. Based on ...]", which stands between a caption and its table."""
    return draft.text[:1] + draft.text.rstrip(".")[-1:] in ("[]", "()")


def _could_be_caption(draft: Draft) -> bool:
    if draft.kind == "caption":
        return not SOURCE_NOTE.match(draft.text)
    if draft.kind == "heading" and CONTINUED.search(draft.line):
        return True
    return draft.kind in ("paragraph", "heading", "note") and is_named(draft)


def _linked(page: Sequence[Draft], captions: Sequence[Draft]) -> list[Draft]:
    """The nearest pairs first; each caption and each figure is in one."""
    targets = [draft for draft in page if draft.kind in CAPTIONED]
    prose = [d for d in page if d.is_prose and d not in captions and not _is_headnote(d)]
    pairs = [
        (distance, caption, target)
        for caption in captions
        for target in targets
        if (distance := _distance(caption, target)) is not None
        and not _is_obstructed(caption.first.box, box_of(target), prose)
    ]
    chosen: dict[Draft, Part] = {}
    for _, caption, target in sorted(pairs, key=lambda pair: pair[0]):
        if target not in chosen and caption.first not in chosen.values():
            chosen[target] = caption.first
    return [replace(draft, caption=chosen[draft]) if draft in chosen else draft for draft in page]


def _panels_of(figure: Draft, page: Sequence[Draft]) -> list[Draft]:
    """Pictures without a caption that adjoin the figure, and the small words among them."""
    assert figure.caption is not None
    free = [d for d in page if d.kind == "figure" and d.caption is None]
    words = [d for d in page if d.kind not in CAPTIONED and d.first is not figure.caption]
    words = [d for d in words if not d.furniture and (_is_legend(d) or _PANEL_LETTER.match(d.text))]
    others = [d for d in page if d is not figure and d not in free and d not in words]
    box, panels = box_of(figure), list[Draft]()
    while free:
        nearest = min(free, key=lambda draft: gap(box_of(draft), box))
        free.remove(nearest)
        is_near = gap(box_of(nearest), box) < PANEL_GAP * figure.caption.style.size
        if is_near and not _is_obstructed(box, box_of(nearest), others):
            box = union((box, box_of(nearest)))
            panels.append(nearest)
    inside = [d for d in words if panels and share_inside(d.first.box, box) > 1 - COVERED]
    return [draft for draft in page if draft in panels or draft in inside]


def _with_panels(page: list[Draft]) -> list[Draft]:
    named = any(_could_be_caption(draft) and is_named(draft) for draft in page)
    # "(a) Before" is the caption of a panel, not of a figure.
    lettered = {draft.first for draft in page if named and _PANEL_LETTER.match(draft.text)}
    page = [replace(d, caption=None) if d.caption in lettered else d for d in page]
    for figure in [draft for draft in page if draft.kind == "figure" and draft.caption]:
        if figure in page:
            page = _regrouped(page, {figure: _panels_of(figure, page)})
    return page


def speaks_of_a_float(draft: Draft) -> bool:
    """Whether a caption is a sentence that refers to a table or figure, or leads up to one."""
    if draft.kind != "caption":
        return False
    leads_up = draft.text.endswith(":") and draft.word_count > LEGEND_WORDS
    return bool(_MENTION.match(draft.text)) or (leads_up and not is_named(draft))


def with_captions_linked(page: Sequence[Draft]) -> list[Draft]:
    """One page's drafts, in which figures, tables and listings know their labelled captions."""
    return _linked(page, [draft for draft in page if draft.kind == "caption"])


def with_figures(page: Sequence[Draft]) -> list[Draft]:
    """One page's drafts, with each figure whole, and linked to its caption whatever its label."""
    if not any(draft.kind in CAPTIONED for draft in page):
        return list(page)
    page = _with_legends(page)
    return _with_panels(_linked(page, list(filter(_could_be_caption, page))))


def with_captions_beside(drafts: Sequence[Draft]) -> list[Draft]:
    """Each linked caption directly before or after what it describes, as it is above or below."""
    wanted = {draft.caption for draft in drafts}
    # A caption stays above its headnote.
    wanted -= {
        caption.first
        for caption, between, described in zip(drafts, drafts[1:], drafts[2:], strict=False)
        if described.caption is caption.first and _is_headnote(between)
    }
    captions = {d.first: d for d in drafts if d.kind == "caption" and d.first in wanted}
    ordered = []
    for draft in drafts:
        if draft.caption and (caption := captions.get(draft.caption)):
            _, top, _, bottom = box_of(draft)
            is_above = caption.first.top + caption.first.bottom < top + bottom
            ordered += [caption, draft] if is_above else [draft, caption]
        elif captions.get(draft.first) is not draft:
            ordered.append(draft)
    return ordered
