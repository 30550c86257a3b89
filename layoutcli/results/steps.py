"""What a run gives back page by page, before the pages are joined into documents."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from layoutcli.results.types import Document, Page

if TYPE_CHECKING:  # workers make a `Done`, and find no inputs
    from layoutcli.inputs.finding import Input


@dataclass(frozen=True)
class Done:
    page: Page
    pictures: dict[str, bytes] = field(default_factory=dict)  # PNG files, by the end of their name
    seconds: dict[str, float] = field(default_factory=dict)  # by stage
    peak_memory: int = 0  # of the worker so far, in bytes


@dataclass(frozen=True)
class Step:
    """One page of a document, or a document that could not be opened."""

    input: "Input"
    document: Document  # without its pages
    done: Done | None
    position: int = 1  # among the pages selected from this document, from 1
    of: int = 1

    @property
    def is_last(self) -> bool:
        return self.position == self.of
