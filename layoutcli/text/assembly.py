"""Makes words of the glyphs between breaks: their text, their boxes and their type."""

from functools import cached_property
from itertools import compress, pairwise, repeat

import numpy as np

from layoutcli.arrays import Array, Floats
from layoutcli.pages.frame import Frame, as_boxes
from layoutcli.text.direction import logical_word, shaped_brackets
from layoutcli.text.drop_capitals import with_drop_capitals_joined
from layoutcli.text.fonts import Font
from layoutcli.text.glyphs import (
    CJK,
    LINE_END_HYPHEN,
    RIGHT_TO_LEFT,
    Glyphs,
    changes,
    groups_of,
    starts_of,
    upright,
)
from layoutcli.text.scripts import cleaned
from layoutcli.text.words import PageGlyphs, Word

ASCENT, DESCENT = 0.75, 0.2  # of a line of type, in ems
ABOVE = 0.1  # ems by which the middle of a quotation mark may lie above that
# A font without a telling name is of fixed pitch if these letters are equally wide in it.
OTHER, NARROW, WIDE = range(3)
WIDTH_CLASS = np.full(128, OTHER)
WIDTH_CLASS[list(b"iltrIj.,;:()")], WIDTH_CLASS[list(b"mwMWNODUHGRCA")] = NARROW, WIDE
PITCH = 0.45, 0.7  # ems
SAME_WIDTH = 0.02


def _fixed_pitch(glyphs: Glyphs, fonts: list[Font], is_unpainted: Array) -> Array:
    """For each font, whether its name or its letters' widths say that it is of fixed pitch."""
    widths = np.diff(glyphs.left) / glyphs.size[:-1]
    is_known = (np.diff(glyphs.index) == 1) & (widths > 0) & ~is_unpainted[:-1]
    slot = glyphs.font[:-1] * 3 + WIDTH_CLASS.take(glyphs.code[:-1], mode="clip") * is_known
    totals, counts = (np.bincount(slot, each, 3 * len(fonts)) for each in (widths, None))
    means = (totals / np.maximum(counts, 1)).reshape(-1, 3).tolist()
    is_telling = not glyphs.has(CJK)  # whose fonts have Latin letters of one width
    return np.array(
        [
            font.fixed_pitch
            or (is_telling and abs(wide - narrow) < SAME_WIDTH and min(PITCH) < narrow < max(PITCH))
            for font, (_, narrow, wide) in zip(fonts, means, strict=True)
        ]
    )


class WordRows:
    """A page's words as parallel arrays, before the unseen ones are dropped."""

    def __init__(
        self, glyphs: Glyphs, breaks: Array, is_script: Array, is_watermark: Array
    ) -> None:
        self.glyphs, self._breaks = glyphs, breaks
        self._starts = starts = starts_of(breaks)
        self._ends = np.append(starts[1:], len(glyphs))
        self._is_watermark = is_watermark[starts]
        left, top, right, bottom = glyphs.ink.T
        least, most = np.minimum.reduceat, np.maximum.reduceat
        self.boxes = np.array(
            [least(left, starts), least(top, starts), most(right, starts), most(bottom, starts)]
        ).T
        # The character whose type stands for the word's: no initial, and no exponent.
        self.typical = (starts + self._ends) // 2
        for at in is_script[self.typical].nonzero()[0].tolist():
            own = is_script[starts[at] : self._ends[at]].tolist()
            if not all(own):
                self.typical[at] = starts[at] + own.index(False)

    def any_of(self, flags: Array) -> Array:
        """For each word, whether one of its glyphs has the flag."""
        return np.logical_or.reduceat(flags, self._starts)

    @cached_property
    def bodies(self) -> Floats:
        """Each word's box, made as high as a line of its type."""
        glyphs, typical = self.glyphs, self.typical
        turn, size, baseline = glyphs.turn[typical], glyphs.size[typical], glyphs.baseline[typical]
        left, top, right, bottom = upright(self.boxes, turn).T
        middle, line_top, line_bottom = (
            (top + bottom) / 2,
            baseline - ASCENT * size,
            baseline + DESCENT * size,
        )
        on_line = (line_top - ABOVE * size < middle) & (middle < line_bottom)
        top, bottom = np.where(on_line, line_top, top), np.where(on_line, line_bottom, bottom)
        bodies = np.array([left, top, right, bottom]).T
        if self._is_watermark.any():  # laid level, so that its words make lines
            slant, centre = np.radians(glyphs.slant[typical]), (left + right) / 2
            x = centre * np.cos(slant) + middle * np.sin(slant)
            y = middle * np.cos(slant) - centre * np.sin(slant)
            level = np.stack([x - size / 2, y - size / 2, x + size / 2, y + size / 2], axis=1)
            bodies[self._is_watermark] = level[self._is_watermark]
        return upright(bodies, -turn % 360)

    def _texts(self) -> list[str]:
        glyphs = self.glyphs
        letters = glyphs.text
        is_hyphen = glyphs.code == LINE_END_HYPHEN
        if is_hyphen.any():
            letters = np.where(is_hyphen, "\xad", letters)
        if glyphs.has(RIGHT_TO_LEFT):
            return self._texts_of_both_directions(letters.tolist())
        spelt, spans = (
            letters.tolist(),
            zip(self._starts.tolist(), self._ends.tolist(), strict=True),
        )
        return [cleaned("".join(spelt[start:end])) for start, end in spans]

    def _texts_of_both_directions(self, letters: list[str]) -> list[str]:
        glyphs = self.glyphs
        is_backward = glyphs.writing == RIGHT_TO_LEFT
        spans = zip(self._starts.tolist(), self._ends.tolist(), strict=True)
        line_ends = glyphs.line_ends()
        lines = list(pairwise([*starts_of(line_ends).tolist(), len(glyphs)]))
        for start, end in (lines[line] for line in set(groups_of(line_ends)[is_backward].tolist())):
            letters[start:end] = shaped_brackets(
                letters[start:end], self._breaks[start:end].tolist()
            )
        places = as_boxes(glyphs.ink)
        return [
            cleaned(logical_word(letters[a:b], places[a:b]) if backward else "".join(letters[a:b]))
            for (a, b), backward in zip(spans, self.any_of(is_backward), strict=True)
        ]

    def words(
        self, seen: Array, page_glyphs: PageGlyphs, unpainted: Array, frame: Frame
    ) -> list[Word]:
        """The words that are `seen`, with each drop capital joined to its own."""
        glyphs, texts, typical = self.glyphs, self._texts(), self.typical
        sizes, fonts, read = glyphs.size[typical], page_glyphs.fonts, page_glyphs.read
        read.word[read.index.searchsorted(glyphs.index)] = groups_of(self._breaks)
        # An accent is in its letter's word.
        read.word[:] = read.word[read.index.searchsorted(read.bearer)]
        is_restyled = changes(glyphs.font) | changes(glyphs.bold) | changes(glyphs.italic)
        fixed_pitch = _fixed_pitch(glyphs, fonts, unpainted[glyphs.row])
        words = map(
            Word,
            texts,
            as_boxes(frame.clipped(self.boxes)),
            as_boxes(self.bodies),
            sizes.tolist(),
            glyphs.bold[typical].tolist(),
            glyphs.turn[typical].tolist(),
            fixed_pitch[glyphs.font[typical]].tolist(),
            glyphs.italic[typical].tolist(),
            self._is_watermark.tolist(),
            self.any_of(np.array([font.mathematical for font in fonts])[glyphs.font]).tolist(),
            self.any_of(np.append(is_restyled & ~self._breaks, False)).tolist(),
            repeat(page_glyphs),
            zip(range(len(texts))),
        )
        kept = seen & [bool(text) for text in texts] if "" in texts else seen
        if not kept.any():
            return []
        is_spaced = glyphs.precedes_space[self._ends[kept] - 1]
        return with_drop_capitals_joined(
            list(compress(words, kept.tolist())), sizes[kept], is_spaced
        )
