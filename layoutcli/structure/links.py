"""Links within a document: which heading each leads to."""

import re
from collections import defaultdict
from collections.abc import Sequence

from layoutcli.results.structure import StructureBlock
from layoutcli.results.types import Document
from layoutcli.structure.drafts import HEADINGS, upright
from layoutcli.structure.page_numbers import words_of

ABOVE, BELOW = 0.06, 0.02  # shares of the page's height by which a link may miss its heading
_PLACE = re.compile(r"#page=(\d{1,9})(?:&top=(\d*\.?\d+))?")


class HeadingFinder:
    def __init__(self, document: Document, blocks: Sequence[StructureBlock]) -> None:
        self._coords = document.settings.options.coords if document.settings else "page"
        self._pages = {page.page: page for page in document.pages}
        self._headings: defaultdict[int, list[StructureBlock]] = defaultdict(list)
        for block in blocks:
            if block.kind in HEADINGS:
                self._headings[block.regions[0].page].append(block)

    def _at(self, page: int, top: float) -> list[StructureBlock]:
        """The page's headings that begin near this share of its height, the nearest first."""
        regions, (_, height) = upright(self._pages[page], self._coords)
        tops = {region.id: region.box[1] / (height or 1) for region in regions}
        misses = {block: tops[block.regions[0].id] - top for block in self._headings[page]}
        near = [block for block, miss in misses.items() if -BELOW <= miss <= ABOVE]
        return sorted(near, key=lambda block: abs(misses[block]))

    def heading(self, link: str, words: str) -> StructureBlock | None:
        """The heading that a link with these words leads to, if it leads to one.

        A citation's "[12]" may lead to a place beside a heading, so a number must be the heading's.
        """
        place = _PLACE.fullmatch(link)
        if not place or not self._headings.get(page := int(place[1])):
            return None
        said = words_of(words)
        near = self._at(page, float(place[2])) if place[2] else []
        for block in (*near, *self._headings[page]):
            name = words_of(block.text)
            if f" {name} " in f" {said} " or f"{name} ".startswith(f"{said} "):
                return block
        numbers = set(re.findall(r"\d[\d.]*(?<!\.)", said))
        return next(
            (b for b in near if not numbers or numbers & set(words_of(b.text).split())), None
        )
