"""Saves a tagged file, and sees to it that each of its pages draws as before."""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing

import numpy as np
import pikepdf

from layoutcli.arrays import Floats
from layoutcli.pages.source import Source, open_source
from layoutcli.tagging.catalog import A_PART
from layoutcli.tagging.marking import NUDGES, MarkedStream, TextCut
from layoutcli.tagging.placing import SHORTEST_PAGE, distances
from layoutcli.tagging.seal import sealed

SCALES, SCALES_WITH_CUTS = (1,), (1, 2)  # pixels to the point
LONGEST_SIDE = 2000  # pixels at the first scale
MOST_SPOTS = 256  # differing pixels that are traced to a cut
ROUNDS = 2 * len(NUDGES) + 2  # a spot may be traced to the wrong cut first


class DrawsOtherwiseError(Exception):
    def __init__(self, page: int) -> None:
        self.page = page


def _saved(pdf: pikepdf.Pdf) -> bytes:
    file, modes = io.BytesIO(), pikepdf.ObjectStreamMode
    may_pack = pdf.open_metadata().get(A_PART) != "1"  # PDF/A-1 is older than object streams
    pdf.save(
        file,
        min_version="1.7",
        object_stream_mode=modes.generate if may_pack else modes.disable,
        encryption=pdf.is_encrypted,  # as it was, with the same passwords
        deterministic_id=not pdf.is_encrypted,
    )
    return sealed(file.getvalue())


def _spots(before: Source, after: Source, number: int, scales: Sequence[int]) -> Floats:
    """Some of the places where the page has other pixels than it had, as boxes on the page."""
    pictures = []
    for source in (before, after):
        with source.page(number) as page:
            size = page.frame.size
            fit = min(max(max(size), SHORTEST_PAGE), LONGEST_SIDE) / max(size)
            sizes = [(math.ceil(size[0] * fit * s), math.ceil(size[1] * fit * s)) for s in scales]
            pictures.append([page.pixels(each) for each in sizes])
    for old, new in zip(*pictures, strict=True):
        if old.shape != new.shape:
            raise DrawsOtherwiseError(number)
        if not np.array_equal(old, new):
            spots = np.argwhere((old != new).any(axis=2))[:, ::-1] * size[0] / old.shape[1]
            return np.tile(spots[:: len(spots) // MOST_SPOTS + 1], 2)
    return np.empty((0, 4))


def _blamed(spots: Floats, cuts: Sequence[TextCut]) -> set[TextCut]:
    """The cut that is nearest to each spot."""
    boxes = np.vstack([cut.boxes for cut in cuts])
    owners = np.repeat(np.arange(len(cuts)), [len(cut.boxes) for cut in cuts])
    # A cut moves what follows in its line too, however far that is.
    return {cuts[owners[(distances(boxes, spot) @ (0.02, 1)).argmin()]] for spot in spots}


def _mend(number: int, spots: Floats, streams: Iterable[MarkedStream]) -> None:
    cuts = [cut for stream in streams for cut in stream.cuts if not cut.is_whole]
    if not cuts:
        raise DrawsOtherwiseError(number)
    for cut in _blamed(spots, cuts):
        cut.attempt += 1
    for stream in streams:
        stream.save()


def verified(
    pdf: pikepdf.Pdf,
    original: Source,
    password: str | None,
    with_cuts: Mapping[int, list[MarkedStream]],
) -> bytes:
    """The file. Where a cut has moved a glyph, it is nudged, or at last undone.

    `with_cuts` has the streams of each page that has any. Raises DrawsOtherwiseError.
    """
    doubtful = list(range(1, original.page_count + 1))
    for _ in range(ROUNDS):
        data, differing = _saved(pdf), []
        with closing(open_source(data, password)) as tagged:
            for number in doubtful:
                streams = with_cuts.get(number, [])
                spots = _spots(original, tagged, number, SCALES_WITH_CUTS if streams else SCALES)
                if len(spots):
                    _mend(number, spots, streams)
                    differing.append(number)
        if not (doubtful := differing):
            return data
    raise DrawsOtherwiseError(doubtful[0])
