"""Real PDFs of tables, and their regions from detections that the test chooses."""

from contextlib import closing

from reportlab.platypus import Table

from layoutcli import Options
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.results.types import Cell
from tests.support import pdfs

HEIGHT = pdfs.SIZE[1]
ALL, HEAD = ((0, 0), (-1, -1)), ((0, 0), (-1, 0))
BOLD_HEAD = ("FONT", *HEAD, "Helvetica-Bold")
LOOKS = {
    "grid": [("GRID", *ALL, 0.5, "black")],
    "row rules": [("LINEBELOW", *ALL, 0.5, "grey")],
    "three rules": [
        ("LINEABOVE", *HEAD, 1, "black"),
        ("LINEBELOW", *HEAD, 0.5, "black"),
        ("LINEBELOW", (0, -1), (-1, -1), 1, "black"),
    ],
    "shaded": [("ROWBACKGROUNDS", *ALL, ["lightgrey", "white"])],
    "bare": [],
}


def grid(rows, header=True, width=50):
    """Cells that have these texts."""
    return tuple(
        Cell(r, c, 1, 1, header and r == 0, (width * c, 20 * r, width * (c + 1), 20 * r + 20), text)
        for r, row in enumerate(rows)
        for c, text in enumerate(row)
    )


class Drawing:
    """One page. Places are measured from the top left, and each method gives the box it drew."""

    def __init__(self):
        self._steps = []

    def table(self, rows, style=(), at=(60, 100), **options):
        table = Table(rows, style=list(style), **options)
        (left, top), (width, height) = at, table.wrap(400, 600)
        self._steps.append(lambda canvas: table.drawOn(canvas, left, HEIGHT - top - height))
        return left, top, left + width, top + height

    def text(self, left, baseline, text, size=10, font="Helvetica"):
        def write(canvas):
            canvas.setFont(font, size)
            canvas.drawString(left, HEIGHT - baseline, text)

        self._steps.append(write)
        return left - 1, baseline - size, left + 0.55 * size * len(text), baseline + 0.3 * size

    def __call__(self, canvas):
        for step in self._steps:
            step(canvas)


def page_with(page, found, **options):
    """`page` is a painter or a file's bytes; `found` are the detections, as (label, box)."""
    chosen = Options(**{"resize": "bilinear", "text": True} | options)
    with closing(open_source(page if isinstance(page, bytes) else pdfs.drawn(page))) as source:
        prepared = prepare(source, 1, find_card("wren"), chosen, Stopwatch())
    return finish(prepared, [Detection(label, 0.9, box) for label, box in found], chosen)


def regions(page, found, **options):
    return page_with(page, found, **options).regions


def read_table(rows, style=(), **options):
    page = Drawing()
    (region,) = regions(page, [("table", page.table(rows, style, **options))])
    return region
