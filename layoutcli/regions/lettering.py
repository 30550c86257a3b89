"""Where type and pictures are taken for each other: icons from a font, and pictures of mere words."""

from layoutcli.geometry import grown, share_inside, shared_area
from layoutcli.labels import WRAPPERS
from layoutcli.regions.block import Block
from layoutcli.regions.tabular import are_cells
from layoutcli.text.lexicon import FONT_SYMBOL
from layoutcli.text.lines import runs_of, type_size
from layoutcli.text.page_content import Content
from layoutcli.text.words import Word

ICON_SIZE = 1.6  # times the page's type: a smaller one is a bullet
INSIDE = 0.5
RULE = 2.5  # page units: the thickest
LEAST_CELLS = 20


def with_icons_as_pictures(
    blocks: list[Block], words: list[Word]
) -> tuple[list[Block], list[Word]]:
    """The blocks with a picture for each large icon, and the words without those icons."""
    symbols = [word for word in words if len(word.text) == 1 and FONT_SYMBOL.match(word.text)]
    least = ICON_SIZE * type_size(words) if symbols else 0
    icons = []
    for symbol in (symbol for symbol in symbols if symbol.size > least):
        around = {b.label for b in blocks if share_inside(symbol.box, b.box) > INSIDE} - WRAPPERS
        if not around:
            blocks = [*blocks, Block("picture", None, symbol.box)]
        if around <= {"picture"}:  # in a formula it is a bracket or a sum
            icons.append(symbol)
    return blocks, [word for word in words if word not in icons] if icons else words


def _has_artwork(picture: Block, content: Content) -> bool:
    """Whether the file draws anything there but words and level rules."""
    left, top, right, bottom = grown(picture.box, RULE)
    thick = (
        (x0, y0, x1, y1)
        for x0, y0, x1, y1 in content.drawings  # there may be many thousands
        if y0 < bottom and y1 > top and x0 < right and x1 > left and y1 - y0 > RULE
    )
    return any(shared_area(image, picture.box) for image in content.images) or any(
        share_inside(grown(box, RULE), picture.box) > INSIDE for box in thick
    )


def without_pictures_of_words(
    blocks: list[Block], words: list[Word], content: Content
) -> list[Block]:
    """A doubtful picture with nothing but words in it is a table, or else is left to be recovered."""
    kept = []
    for block in blocks:
        if block.label != "picture" or block.is_sure or _has_artwork(block, content):
            kept.append(block)
            continue
        runs = runs_of(word for word in words if share_inside(word.box, block.box) > INSIDE)
        if not runs:
            kept.append(block)
        elif len(runs) >= LEAST_CELLS and are_cells(run.word_count for run in runs):
            kept.append(block.labelled("table"))
    return kept
