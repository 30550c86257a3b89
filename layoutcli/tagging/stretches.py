"""Finds the characters of the regions from which each part of a block's text was made."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from layoutcli.results.structure import RegionRef, StructureBlock
from layoutcli.results.types import Region
from layoutcli.tagging.aligning import agreement, letters_of, places_in

# Their text is set out anew, and has all the words of their regions.
AS_WHOLE_REGIONS = ("table", "figure", "formula", "code", "contents")


@dataclass(frozen=True, slots=True)
class Stretch:
    """The characters `text[start:end]` of a region."""

    region: RegionRef
    start: int
    end: int


Parts = list[list[Stretch]]  # of a block: its marker, and then each part of its text
Line = tuple[RegionRef, str, list[int]]  # its letters, and where each is in its region's text
Part = tuple[int, int]  # a block's id, and the number of a part


def _sharing_regions(blocks: Sequence[StructureBlock]) -> list[list[StructureBlock]]:
    """Groups of blocks, so that no region is in two groups."""
    groups: dict[int, list[StructureBlock]] = {}
    group_of: dict[RegionRef, int] = {}
    for block in blocks:
        earlier = {group_of[ref] for ref in block.regions if ref in group_of}
        group = [other for key in earlier for other in groups.pop(key)] + [block]
        groups[block.id] = sorted(group, key=lambda member: member.id)
        group_of |= {ref: block.id for member in group for ref in member.regions}
    return list(groups.values())


def _lettered(block: StructureBlock, cuts: Sequence[int]) -> tuple[str, list[Part]]:
    """The letters of the marker and of the text, each with its part."""
    marker, _ = letters_of(block.marker or "")
    letters, offsets = letters_of(block.text)
    parts = [(block.id, 1 + bisect_right(cuts, offset)) for offset in offsets]
    return marker + letters, [(block.id, 0)] * len(marker) + parts


def _lines(ref: RegionRef, text: str) -> Iterator[Line]:
    start = 0
    for line in text.split("\n"):
        yield ref, *letters_of(line, start)
        start += len(line) + 1


def _best_match(target: str, texts: Mapping[RegionRef, str]) -> tuple[list[Line], list[int | None]]:
    """The regions' lines, and their letters' places. A block may name its main region first."""
    matches = []
    for refs in dict.fromkeys([tuple(texts), tuple(sorted(texts, key=lambda r: (r.page, r.id)))]):
        lines = [line for ref in refs for line in _lines(ref, texts[ref])]
        letters = "".join(own for _, own, _ in lines)
        places = places_in(target, letters)
        matches.append((agreement(target, letters, places), lines, places))
    return max(matches, key=lambda match: match[0])[1:]


def _aligned(
    group: Sequence[StructureBlock], texts: Mapping[RegionRef, str], cuts: Mapping[int, list[int]]
) -> Iterator[tuple[Part, Stretch]]:
    """A line that no block has, such as a running header that was boxed with text, is left out."""
    lettered = [_lettered(block, cuts[block.id]) for block in group]
    parts = [part for _, own in lettered for part in own]
    lines, all_places = _best_match("".join(letters for letters, _ in lettered), texts)
    places = iter(all_places)
    for ref, _, offsets in lines:
        found = [next(places) for _ in offsets]
        part = next((parts[place] for place in found if place is not None), None)
        if part is None:
            continue
        start = offsets[0]
        for place, offset in zip(found, offsets, strict=True):
            if place is not None and parts[place] != part:
                yield part, Stretch(ref, start, offset)
                part, start = parts[place], offset
        yield part, Stretch(ref, start, offsets[-1] + 1)


def parts_of(
    blocks: Sequence[StructureBlock],
    regions: Mapping[RegionRef, Region],
    cuts_of: Callable[[StructureBlock], list[int]],
) -> dict[int, Parts]:
    """By block. `cuts_of` says where in a block's text each part but the first begins."""
    cuts = {block.id: cuts_of(block) for block in blocks}
    found: dict[int, Parts] = {key: [[] for _ in range(len(own) + 2)] for key, own in cuts.items()}
    for group in _sharing_regions(blocks):
        texts = {ref: regions[ref].text or "" for block in group for ref in block.regions}
        if len(group) == 1 and group[0].kind in AS_WHOLE_REGIONS:
            found[group[0].id][1] = [Stretch(ref, 0, len(text)) for ref, text in texts.items()]
            continue
        for (block_id, number), stretch in _aligned(group, texts, cuts):
            own = found[block_id][number]
            last = own[-1] if own and own[-1].region == stretch.region else None
            if last and not texts[last.region][last.end : stretch.start].strip():
                own[-1] = Stretch(last.region, last.start, stretch.end)
            else:
                own.append(stretch)
        # However a region's words were moved about, they must not be lost.
        placed = {each.region for block in group for part in found[block.id] for each in part}
        for block in group:
            lost = [ref for ref in block.regions if ref not in placed]
            found[block.id][-1] += [Stretch(ref, 0, len(texts[ref])) for ref in lost]
            placed.update(lost)
    return found
