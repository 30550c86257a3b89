"""Makes running text of printed lines, and keeps the line breaks that were meant."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from layoutcli.structure.drafts import FLOWING, SENTENCE_WORDS, Draft, merged
from layoutcli.text.lexicon import begins_small, breaks_off, is_caseless
from layoutcli.text.reflow import Spelling
from layoutcli.text.styled import Styled, moved

SHORT_LINE = 24  # ems: the lines of an address or a signature are no longer
SPARE = 4  # ems: a line that leaves this much, after the next word, was not wrapped
_TOWN = re.compile(r"(?!19\d\d |20\d\d )\d{4,5} +[A-ZÄÖÜÉ][^\d.,]+")  # an address's last line
_GAP = re.compile(r" [.,;:)](?:\s|$)")


def _goes_on(line: str, below: str) -> bool:
    """Whether the words show that they are one sentence. An address may end a line in a comma."""
    first = below.split()[0]
    is_address = "@" in first or first.startswith(("www.", "http"))
    return breaks_off(line.rstrip(",")) or (begins_small(below) and not is_address)


def _meant_breaks(draft: Draft) -> Iterator[int]:
    """Where its lines begin that follow a break of the author's, and not of the typesetter's."""
    lines, starts, size = draft.lines, draft.line_starts(), draft.style.size
    labels = tuple(field.label for field in draft.first.region.fields if field.label)
    values = tuple(field.value for field in draft.first.region.fields if field.value)
    if draft.kind in FLOWING:
        yield from (start for start in starts if draft.text.startswith(labels, start))
    widths = [right - left for part in draft.parts for left, _, right, _ in part.lines]
    if draft.kind != "paragraph" or not starts or len(widths) != len(lines):
        return
    are_open = [_goes_on(line, below) for line, below in pairwise(lines)]
    are_short = (
        max(widths) < SHORT_LINE * size
        and (not any(are_open) or _TOWN.fullmatch(lines[-1]))
        and not any(is_caseless(line) or len(line.split()) > SENTENCE_WORDS for line in lines)
    )
    for at, (start, below) in enumerate(zip(starts, lines[1:], strict=True)):
        word = size if is_caseless(below) else widths[at + 1] * len(below.split()[0]) / len(below)
        has_room = widths[at] + word + SPARE * size < max(widths[max(0, at - 1) : at + 2])
        ends_field = lines[at].endswith(values) and not begins_small(below)
        in_formula = any(s.latex and s.start <= start <= s.end for s in draft.content.spans)
        if (are_short or ends_field or (has_room and not are_open[at])) and not in_formula:
            yield start


def _gaps_after_formulas(content: Styled) -> list[tuple[int, int, str]]:
    """Edits for the space that a fraction or a root leaves before a full stop or a comma."""
    ends = (span.end for span in content.spans if span.latex)
    return [(end, end + 1, "") for end in ends if _GAP.match(content.text, end)]


def reflowed(run: Sequence[Draft], spelling: Spelling) -> Draft:
    """One draft of several that go on from each other, with hyphens and addresses mended."""
    whole = merged(run)
    starts = [0, *accumulate(len(draft.text) + len("\n") for draft in run[:-1])]
    kept = {at + own for at, draft in zip(starts, run, strict=True) for own in _meant_breaks(draft)}
    edits = [(start, end, new) for start, end, new in spelling.edits(whole.text) if end not in kept]
    edits = sorted(edits + _gaps_after_formulas(whole.content))
    each = [moved(at, edits) for at, draft in zip(starts, run, strict=True) for _ in draft.parts]
    content = whole.content.edited(edits).fused()
    return replace(whole, content=content, starts=tuple(each) if len(run) > 1 else ())
