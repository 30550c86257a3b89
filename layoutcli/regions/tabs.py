"""The rule that mends a line which came apart at a tab: after a marker, a number or a key."""

from collections.abc import Callable

from msgspec.structs import replace

from layoutcli.geometry import y_overlap
from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.regions.evidence import REVISED
from layoutcli.regions.survey import Survey
from layoutcli.text import lexicon
from layoutcli.text.lines import Line
from layoutcli.text.words import Word

MARKER_REACH, KEY_REACH = 3.5, 6  # ems
MARKER_LETTERS = 4
LARGEST_LEAD = 1.5  # times the type that follows: a larger number is a badge
KEY_WORDS = 8
KEY_LINES = 2  # a key may be centred beside so many
LEVEL = 0.25  # share of a line's height that it has in common with the next on its row


def _holds_markers(block: Block) -> bool:
    """A bare number marks something only if it is alone and was missed: it may count lines."""
    words = block.words
    if len(words) == 1 and block.score is None and len(words[0].text) <= MARKER_LETTERS:
        return True
    return all(lexicon.MARKER.fullmatch(word.text) for word in words)


def _is_key(block: Block) -> bool:
    """A caption's name, or a few missed words that end in a colon."""
    if len(block.words) > KEY_WORDS or len(block.lines) > 1:
        return False
    text = block.line_texts[0]
    return bool(lexicon.CAPTION.fullmatch(text)) or (block.score is None and text.endswith(":"))


def _is_level(line: Line, other: Line) -> bool:
    return y_overlap(line.box, other.box) > LEVEL * min(line.height, other.height)


def _host_after(line: Line, hosts: list[Block], reach: float, depth: int | None) -> Block | None:
    """The block with the nearest line, among its first `depth`, that goes on to the right."""
    distances = {
        host: own.left - line.right
        for host in hosts
        if y_overlap(line.box, host.box) > 0
        for own in host.lines[:depth]
        if _is_level(line, own)
        and -own.size < own.left - line.right < reach * own.size
        and own.right > line.right
        and line.size < LARGEST_LEAD * own.size
    }
    return min(distances, key=distances.__getitem__, default=None)


def _level_with(line: Line, host: Block) -> list[Word]:
    """Its words, on the first line that they touch: between two, they would make a line of their own."""
    _, top, _, bottom = next(own.box for own in host.lines if _is_level(line, own))
    return [replace(word, body=(word.left, top, word.right, bottom)) for word in line.words]


def _with_leads_joined(
    blocks: list[Block], is_lead: Callable[[Block], bool], reach: float, depth: int | None
) -> list[Block]:
    able = [b for b in blocks if b.words and b.label in REVISED and b.label not in FURNITURE]
    if not (leads := [block for block in able if is_lead(block)]):
        return blocks
    hosts = [block for block in able if block not in leads]
    changed: dict[Block, Block] = {}
    taken = set[Word]()
    for lead in leads:
        for line in lead.lines:
            if host := _host_after(line, hosts, reach, depth):
                piece = lead.holding(_level_with(line, host))
                changed[host] = changed.get(host, host).joined([piece])
                taken.update(line.words)
        left_over = [word for word in lead.words if word not in taken]
        if not left_over:
            blocks = [block for block in blocks if block is not lead]
        elif len(left_over) < len(lead.words):
            changed[lead] = lead.holding(left_over)
    return [changed.get(block, block) for block in blocks]


def tabbed_lines(blocks: list[Block], page: Survey) -> list[Block]:
    """A marker or a key that stands alone joins the text that follows it on its line."""
    blocks = _with_leads_joined(blocks, _holds_markers, MARKER_REACH, None)
    return _with_leads_joined(blocks, _is_key, KEY_REACH, KEY_LINES)
