"""Tells the spaces that a file holds from those that PDFium guesses."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pypdfium2.raw as raw

from layoutcli.arrays import Array
from layoutcli.pages.pdfium_calls import Handle, unchecked

_is_guessed = unchecked(raw.FPDFText_IsGenerated)


@dataclass(frozen=True)
class Spaces:
    """Asking costs a call for each space, and few of them matter. The text page must be open."""

    text_page: Handle
    is_space: bytes  # for each index in it

    def typed_between(self, one: int, other: int) -> int:
        """How many the file has between the characters with these indices."""
        start, end = sorted((one, other))
        spaces = compress(range(start, end), self.is_space[start:end])
        return sum(not _is_guessed(self.text_page, index) for index in spaces)

    def typed_at(self, joints: Array, index: Array) -> Array:
        """The same for each of these joints, given the `index` of every glyph."""
        counts = map(self.typed_between, index[joints].tolist(), index[joints + 1].tolist())
        return np.fromiter(counts, int, len(joints))
