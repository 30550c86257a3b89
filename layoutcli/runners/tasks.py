"""The work that is sent to a worker. The parent only names it, and imports no heavy library.

The fault of an input is always a part of the answer. What is raised ends the run.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from layoutcli.inputs.identity import Identity
from layoutcli.models.card import Card, Weights
from layoutcli.options import Options
from layoutcli.outputs.painting import Painting
from layoutcli.pipeline.document import Opened
from layoutcli.results.corrections import GivenPage
from layoutcli.results.steps import Done
from layoutcli.results.types import Document, Notice, Page
from layoutcli.tagging.request import TaggedPdf, TagOptions

if TYPE_CHECKING:
    from layoutcli.arrays import Pixels  # noqa: F401 (named in a quoted type)

A = TypeVar("A")


class Task(Generic[A]):
    """Declares the type of its answer."""


@dataclass(frozen=True)
class Load(Task[str]):
    """Load a model, and answer with the device that it runs on."""

    weights: Weights
    device: str
    threads: int


@dataclass(frozen=True)
class Open(Task[Opened | Notice]):
    path: Path
    options: Options
    must_fit: tuple[str, Card] | None = None  # its name and a card: raise if a filter is needed


@dataclass(frozen=True)
class Detect(Task[list[Done]]):
    file: Identity
    numbers: tuple[int, ...]
    options: Options
    load: Load | None  # None where the regions are given
    painting: Painting | None = None
    given: Mapping[int, GivenPage] = field(default_factory=dict)


@dataclass(frozen=True)
class Paint(Task[Done | Notice]):
    """Make the pictures of one saved page."""

    file: Identity
    page: Page
    options: Options
    painting: Painting


@dataclass(frozen=True)
class Tensor(Task["Pixels | Notice"]):
    """Answer with the RGB image that the model's tensor is made from."""

    path: Path
    number: int
    options: Options
    card: Card


@dataclass(frozen=True)
class Examine(Task[Notice | None]):
    """Answer with the reason why a file cannot be tagged, if there is one."""

    path: Path
    options: TagOptions
    password: str | None


@dataclass(frozen=True)
class Tag(Task[TaggedPdf | Notice]):
    path: Path
    document: Document
    options: TagOptions
    password: str | None
