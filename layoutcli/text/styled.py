"""A text with its spans, which follow their characters when it is cut and joined."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace

from layoutcli.results.spans import Span

# Controls, and the embeddings, overrides and isolates that reorder what is shown.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Without the characters that a terminal would act on."""
    return _UNPRINTABLE.sub("", text)


def _are_alike(a: Span, b: Span) -> bool:
    return replace(a, start=b.start, end=b.end) == b


@dataclass(frozen=True, slots=True)
class Styled:
    text: str = ""
    spans: tuple[Span, ...] = ()

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, part: slice) -> "Styled":
        """A formula that is cut is no longer its LaTeX, and keeps only its printed characters."""
        start, end, _ = part.indices(len(self.text))
        if (start, end) == (0, len(self.text)):
            return self
        first = bisect_right(self.spans, start, key=lambda span: span.end)
        last = bisect_left(self.spans, end, key=lambda span: span.start)
        spans = (
            replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start)
            for span in self.spans[first:last]
            if max(span.start, start) < min(span.end, end)
            if span.latex is None or (start <= span.start and span.end <= end)
        )
        return Styled(self.text[start:end], tuple(spans))

    def strip(self) -> "Styled":
        return self[len(self.text) - len(self.text.lstrip()) : len(self.text.rstrip())]

    def printable(self) -> "Styled":
        return self.edited((*found.span(), "") for found in _UNPRINTABLE.finditer(self.text))

    def edited(self, edits: Iterable[tuple[int, int, str]]) -> "Styled":
        """With each `text[start:end]` replaced. The edits are in order, and do not overlap."""
        if not (edits := list(edits)):
            return self
        pieces, at = [], 0
        for start, end, new in edits:
            pieces += [self.text[at:start], new]
            at = end
        places = ((moved(s.start, edits), moved(s.end, edits, is_end=True)) for s in self.spans)
        spans = [
            span if (start, end) == (span.start, span.end) else replace(span, start=start, end=end)
            for span, (start, end) in zip(self.spans, places, strict=True)
        ]
        text = "".join([*pieces, self.text[at:]])
        return Styled(text, tuple(span for span in spans if span.start < span.end))

    def fused(self) -> "Styled":
        """With one span for neighbours of one style that only white space parts."""
        spans: list[Span] = []
        for span in self.spans:
            is_next = spans and not self.text[spans[-1].end : span.start].strip()
            if is_next and span.latex is None and _are_alike(spans[-1], span):
                span = replace(span, start=spans.pop().start)
            spans.append(span)
        return Styled(self.text, tuple(spans))


def moved(offset: int, edits: Iterable[tuple[int, int, str]], is_end: bool = False) -> int:
    """Where an offset lies after these edits. New characters at a span's edge stay outside it."""
    shift = 0
    for start, end, new in edits:
        if offset < start or (is_end and offset == start):
            break
        if offset < end or (is_end and offset == end):
            return start + shift + (0 if is_end else len(new))
        shift += len(new) - (end - start)
    return offset + shift


def stacked(texts: Iterable[Styled], between: str = "\n") -> Styled:
    """The texts one after another, as `between.join` gives strings."""
    pieces, spans, length = [], list[Span](), 0
    for text in texts:
        pieces.append(text.text)
        spans += (replace(s, start=s.start + length, end=s.end + length) for s in text.spans)
        length += len(text) + len(between)
    return Styled(between.join(pieces), tuple(spans))
