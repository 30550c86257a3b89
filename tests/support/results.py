"""Results made by hand, for the stages that come after the model."""

from dataclasses import dataclass, replace

from layoutcli.options import Options
from layoutcli.results.spans import Span
from layoutcli.results.types import Cell, Document, Page, Region, Settings, Style

WIDTH, HEIGHT = 600, 800
PROSE = (
    "The walkers counted every bird that they saw or heard\n"
    "along the towpath, and wrote down the reach in which\n"
    "it was found, with the hour and the weather."
)


@dataclass(frozen=True)
class Item:
    """A region. With no `top`, it stands below the one before."""

    label: str
    text: str = ""
    size: float = 10
    bold: bool = False
    left: float = 70
    top: float | None = None
    width: float | None = None
    height: float | None = None
    space: float = 12
    parent: int | None = None
    rows: tuple = ()
    lead: int = 0
    fixed_pitch: bool = False
    spans: tuple = ()
    latex: str | None = None


def text(words=PROSE, **options):
    return Item("text", words, **options)


def heading(words, size=14, bold=True, **options):
    return Item("section_header", words, size, bold, **options)


def item(words, **options):
    return Item("list_item", words, **options)


def picture(width=200, height=120, **options):
    return Item("picture", width=width, height=height, **options)


def table(*rows, **options):
    return Item("table", "\n".join(map(" ".join, rows)), width=300, rows=rows, **options)


def _cells(rows, left, top):
    return tuple(
        Cell(
            y,
            x,
            1,
            1,
            y == 0,
            (left + 99 * x, top + 12 * y, left + 99 * (x + 1), top + 12 * (y + 1)),
            words,
        )
        for y, row in enumerate(rows)
        for x, words in enumerate(row)
    )


def page(number, items):
    regions, bottom = [], 60
    for index, one in enumerate(items):
        lines = one.text.split("\n")
        top = bottom + one.space if one.top is None else one.top
        bottom = top + (one.height or 1.2 * one.size * len(lines))
        box = (one.left, top, one.left + (one.width or one.size / 2 * max(map(len, lines))), bottom)
        style = Style(one.size, one.bold, fixed_pitch=one.fixed_pitch, lead=one.lead)
        bold = (Span(0, min(one.lead, len(one.text)), bold=True),) if one.lead and one.text else ()
        regions.append(
            Region(
                id=index, label=one.label, score=0.9, box=box, order=index, parent=one.parent, text=one.text,
                cells=_cells(one.rows, one.left, top) or None, style=style if one.text else None,
                spans=one.spans or bold, latex=one.latex,
            )
        )  # fmt: skip
    return Page(number, WIDTH, HEIGHT, text_layer="native", regions=tuple(regions))


def document(*pages):
    """Each argument is the items of a page."""
    made = tuple(page(number, items) for number, items in enumerate(pages, 1))
    return Document("a.pdf", page_count=len(made), pages=made)


def with_regions(result, change):
    pages = (replace(p, regions=tuple(map(change, p.regions))) for p in result.pages)
    return replace(result, pages=tuple(pages))


def made_with(result, **options):
    settings = Settings(
        model="wren", model_sha256="0" * 64, device="cpu", options=Options(**options)
    )
    return replace(result, settings=settings)


def as_released(result):
    """As the first release saved it: without styles or cells."""
    return with_regions(result, lambda region: replace(region, style=None, cells=None, spans=()))


def random_document(dice, words):
    """Every label, in no sensible order or place."""
    labels = (
        "text text text list_item list_item section_header title caption footnote picture table "
        "code formula page_header page_footer document_index checkbox_selected form"
    ).split()

    def phrase(most):
        return " ".join(dice.choices(words, k=dice.randint(0, most)))

    def one():
        label, place = dice.choice(labels), {"left": dice.choice([70, 85, 100, 320])}
        if label == "table" and dice.random() < 0.7:
            return table(*[(phrase(3), phrase(2)) for _ in range(dice.randint(1, 9))], **place)
        lines = "\n".join(phrase(dice.choice([2, 12])) for _ in range(dice.randint(1, 4)))
        look = {"size": dice.choice([8, 10, 10, 14]), "bold": dice.random() < 0.2}
        return Item(
            label, lines, space=dice.choice([0, 12]), lead=dice.choice([0, 0, 6]), **place, **look
        )

    return document(
        *([one() for _ in range(dice.randint(0, 9))] for _ in range(dice.randint(1, 5)))
    )
