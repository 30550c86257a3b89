"""Inline style: what some characters of a text are, beyond their letters."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """The characters `text[start:end]`. A text's spans are in order, and do not overlap."""

    start: int
    end: int
    bold: bool = False
    italic: bool = False
    struck: bool = False
    code: bool = False
    # A web or mail address, or `#page=3&top=0.25`: a page of this file, and how far down it.
    link: str | None = None
    latex: str | None = None  # the characters are this formula
