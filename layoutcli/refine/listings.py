"""The rule that finds program text by its typeface."""

import re
from statistics import median

from layoutcli.geometry import gap, share_inside, top_then_left, union
from layoutcli.pages.content import Word
from layoutcli.refine.block import Block
from layoutcli.refine.survey import Survey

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


def _has_symbols(words: list[Word]) -> bool:
    texts = [word.text for word in words]
    letters = "".join(texts)
    is_dense = len(SYMBOL.findall(letters)) > SYMBOLS * len(letters)
    return is_dense or (len(words) <= COMMAND_WORDS and bool(COMMAND.search(" ".join(texts))))


def _is_output(run: list[Block]) -> bool:
    """A terminal's has many lines, most of them short. Typewritten prose fills its lines."""
    widths = [line.width for block in run for line in block.lines]
    return len(widths) >= OUTPUT_LINES and median(widths) < SHORT_LINE * max(widths)


def fixed_pitch(blocks: list[Block], page: Survey) -> list[Block]:
    """Neighbouring lines in a fixed-pitch font, with a program's symbols, are one listing."""
    pieces = [block for block in blocks if block.label in ABLE and is_fixed_pitch(block)]
    if not pieces:
        return blocks
    others = [block for block in blocks if block not in pieces]
    # On a typewritten page the font says nothing, and only the model's word counts.
    stands_out = any(block.words and not is_fixed_pitch(block) for block in others)
    out = list(others)
    for run in _runs(pieces, others):
        words = [word for block in run for word in block.words]
        if any(block.label == "code" for block in run) or (
            stands_out and (_has_symbols(words) or _is_output(run))
        ):
            best = max(run, key=lambda block: block.score or 0)
            out.append(best.holding(words).labelled("code"))
        else:
            out += run
    return out
