"""A word: its letters, its place and its type."""

from msgspec import Struct

from layoutcli.geometry import Box, Placed


class Word(Placed, Struct, frozen=True, eq=False, gc=False):
    """It equals only itself. A page has hundreds, and a dataclass takes far longer to make."""

    text: str
    box: Box  # around its ink, on the displayed page
    body: Box  # as long as the ink, and as high as a line of its type whatever its letters
    size: float
    bold: bool = False
    turn: int = 0  # degrees clockwise from upright, a multiple of 90
    fixed_pitch: bool = False
    italic: bool = False
    watermark: bool = False  # it runs across other text; its body is where it would lie if level
