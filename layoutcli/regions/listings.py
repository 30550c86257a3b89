"""The rule that finds program text by its typeface."""

import re
from collections.abc import Sequence
from statistics import median

from layoutcli.geometry import gap, share_inside, top_then_left, union
from layoutcli.labels import FURNITURE
from layoutcli.regions.block import Block
from layoutcli.regions.survey import Survey
from layoutcli.text.words import Word

ABLE = {"code", "text", "list_item", "formula", "section_header"}
OUTPUT_LINES = 6
SHORT_LINE = 0.7  # of the longest
SYMBOL = re.compile(r"[=(){}\[\]<>;_$#]")
# An option or a pipe after a word, a macro, or a path from home.
COMMAND = re.compile(r"\w (?:--?[a-z]|\| )|(?:^| )(?:\\[a-z]|~/)")
BLANK_LINES = 3.2  # ems: a listing goes on over two empty lines
INDENT = 8  # ems by which a line may begin beyond the end of those above
BETWEEN = 0.1  # share of a region that puts it between two pieces
FIXED_WORDS = 0.9  # share of a piece's words
COMMAND_WORDS = 30
SYMBOLS = 0.03  # share of a program's characters
TERM_WORDS = 3
TERM_REACH = 14  # ems from a term to its description


def is_fixed_pitch(block: Block) -> bool:
    least = FIXED_WORDS * len(block.words)
    possible = len(block.words)
    for word in block.words:
        possible -= not word.fixed_pitch
        if possible <= least:  # in prose, after a few words
            return False
    return possible > least


def _runs(pieces: list[Block], others: list[Block]) -> list[list[Block]]:
    """Pieces that follow one another, with nothing else between them."""
    runs: list[list[Block]] = []
    for piece in sorted(pieces, key=top_then_left):
        for run in reversed(runs):
            box = union(block.box for block in run)
            whole = union((box, piece.box))
            left, _, right, _ = box
            is_below = piece.left < right + INDENT * piece.size and left < piece.right
            if (
                is_below
                and gap(box, piece.box) < BLANK_LINES * piece.size
                and not any(share_inside(other.box, whole) > BETWEEN for other in others)
            ):
                run.append(piece)
                break
        else:
            runs.append([piece])
    return runs


def _has_symbols(words: Sequence[Word]) -> bool:
    texts = [word.text for word in words]
    letters = "".join(texts)
    is_dense = len(SYMBOL.findall(letters)) > SYMBOLS * len(letters)
    return is_dense or (len(words) <= COMMAND_WORDS and bool(COMMAND.search(" ".join(texts))))


def _is_output(run: list[Block]) -> bool:
    """A terminal's has many lines, most of them short. Typewritten prose fills its lines."""
    widths = [line.width for block in run for line in block.lines]
    return len(widths) >= OUTPUT_LINES and median(widths) < SHORT_LINE * max(widths)


def _has_proportional_word(block: Block) -> bool:
    """Bullets do not count: they come from a font of their own."""
    return any(not word.fixed_pitch and word.text.isalpha() for word in block.words)


def _is_term(piece: Block, blocks: list[Block]) -> bool:
    """An option or a name, with its description beginning beside it."""
    return len(piece.words) <= TERM_WORDS and any(
        other.label == "text"
        and abs(other.top - piece.top) < piece.size / 2
        and -piece.size < other.left - piece.right < TERM_REACH * piece.size
        and len(other.words) > TERM_WORDS
        and not is_fixed_pitch(other)
        for other in blocks
    )


def fixed_pitch(blocks: list[Block], page: Survey) -> list[Block]:
    """Neighbouring lines in a fixed-pitch font, with a program's symbols, are one listing."""
    pieces = [block for block in blocks if block.label in ABLE and is_fixed_pitch(block)]
    if not pieces:
        return blocks
    pieces = [piece for piece in pieces if piece.label == "code" or not _is_term(piece, blocks)]
    proportional = [b for b in blocks if b not in pieces and _has_proportional_word(b)]
    if all(block.label in FURNITURE for block in proportional):
        # On a typewritten page the font says nothing: what the model read as prose stays prose.
        pieces = [
            piece
            for piece in pieces
            if piece.label == "code" or piece.score is None or _has_symbols(piece.words)
        ]
    others = [block for block in blocks if block not in pieces]
    out = list(others)
    for run in _runs(pieces, others):
        words = [word for block in run for word in block.words]
        if any(block.label == "code" for block in run) or (
            proportional and (_has_symbols(words) or _is_output(run))
        ):
            best = max(run, key=lambda block: block.score or 0)
            out.append(best.holding(words).labelled("code"))
        else:
            out += run
    return out
