"""Finds a table of contents that the model took for list items, or missed, by its page numbers."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from layoutcli.geometry import Box, share_inside, union, y_overlap
from layoutcli.regions.block import Block, block_of
from layoutcli.regions.line_numbers import whole_numbers
from layoutcli.text import lexicon
from layoutcli.text.lines import Line, runs_of
from layoutcli.text.words import Word

FEWEST_ENTRIES = 5
MOST_DIGITS = 3  # longer numbers that rise are more often years
# In ems.
FLUSH = 0.3  # between the right edges of page numbers
ENTRIES_APART = 5
NUMBER_REACH = 4  # from a section's number to its name
LEVEL = 0.5  # height that a name shares with its page number
INSIDE = 0.5
LEADER = "...."
MARKED = {"list_item", "footnote"}  # what a number before it makes a paragraph look like


def _rising(column: list[Word]) -> Iterator[list[Word]]:
    """Its stretches in which no number is less than the one above, or far from it."""
    start = 0
    for at, (upper, lower) in enumerate(pairwise(column), 1):
        is_near = lower.top - upper.bottom < ENTRIES_APART * lower.size
        if not is_near or int(lower.text) < int(upper.text):
            yield column[start:at]
            start = at
    yield column[start:]


def _page_numbers(words: Sequence[Word]) -> Iterator[list[Word]]:
    numbers = whole_numbers(words, MOST_DIGITS)
    columns: list[list[Word]] = []
    for number in sorted(numbers, key=lambda word: word.right):
        if not columns or number.right - columns[-1][-1].right > FLUSH * number.size:
            columns.append([])
        columns[-1].append(number)
    for column in (column for column in columns if len(column) >= FEWEST_ENTRIES):
        for stretch in _rising(sorted(column, key=lambda word: word.top)):
            steps = {int(lower.text) - int(upper.text) for upper, lower in pairwise(stretch)}
            # Equal steps count lines or items.
            if len(stretch) >= FEWEST_ENTRIES and len(steps) > 1:
                yield stretch


def _entry(number: Word, runs: list[Line]) -> list[Word]:
    """The words that lead up to this page number: a section's number, its name and the leader."""
    level = [run for run in runs if y_overlap(run.box, number.body) > LEVEL * number.size]
    level.sort(key=lambda run: run.left)
    named = [at for at, run in enumerate(level) if any(map(str.isalpha, run.text()[1:]))]
    if not named:
        return []
    start = named[-1]
    if start and len(level[start - 1].words) == 1:
        section_number, name = level[start - 1], level[start]
        if name.left - section_number.right < NUMBER_REACH * number.size:
            start -= 1
    return [word for run in level[start:] for word in run.words]


def _reads_as_an_entry(entry: list[Word]) -> bool:
    texts = [word.text for word in entry]
    return bool(lexicon.SECTION_NUMBER.match(" ".join(texts))) or LEADER in "".join(texts)


def _contents_before(numbers: list[Word], words: Sequence[Word]) -> Box | None:
    strip = union(number.body for number in numbers)
    margin = max(number.left for number in numbers)
    runs = runs_of(w for w in words if w.right < margin and y_overlap(w.body, strip) > 0)
    entries = [_entry(number, runs) for number in numbers]
    if not all(entries) or sum(map(_reads_as_an_entry, entries)) <= len(entries) / 2:
        return None
    return block_of([*numbers, *(word for entry in entries for word in entry)]).box


def _clear_of(block: Block, contents: Box, numbers: list[Word]) -> Block:
    """A paragraph in the next column, which the model began at the page numbers, gives them up."""
    _, _, edge, _ = contents
    if block.right <= edge or all(share_inside(n.box, block.box) <= INSIDE for n in numbers):
        return block
    trimmed = block.at((edge, block.top, block.right, block.bottom))
    return trimmed.labelled("text") if block.label in MARKED else trimmed


def with_contents_lists(blocks: list[Block], words: Sequence[Word]) -> list[Block]:
    """Numbered or dotted lines that end in a column of rising numbers are a `document_index`."""
    for numbers in _page_numbers(words):
        containers = (block for block in blocks if block.is_container)
        if any(share_inside(n.box, c.box) > INSIDE for c in containers for n in numbers):
            continue
        if box := _contents_before(numbers, words):
            others = (block for block in blocks if share_inside(block.box, box) <= INSIDE)
            blocks = [_clear_of(block, box, numbers) for block in others]
            blocks.append(Block("document_index", None, box))
    return blocks
