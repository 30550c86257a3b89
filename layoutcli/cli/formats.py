"""The formats of `detect`: their flags, and how a whole run goes into one stream."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from layoutcli.cli.terminal import table_text, write
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import UsageError
from layoutcli.inputs.finding import Input
from layoutcli.options import check_choice
from layoutcli.outputs.formats import TEXT_WRITERS
from layoutcli.outputs.painting import FIGURES, Painting
from layoutcli.outputs.records import document_lines, dumps, page_line
from layoutcli.results.steps import Step
from layoutcli.results.structure import CHUNK_SIZE, FURNITURE_MODES, check_chunk_size
from layoutcli.results.types import Document, Page
from layoutcli.runners.stream import gather

if TYPE_CHECKING:
    from layoutcli.outputs.markdown_pictures import MarkdownPictures

TEXTS, DATASETS = tuple(TEXT_WRITERS), ("coco", "label-studio")
FORMATS = ("json", "jsonl", "table", *TEXTS, *DATASETS)
EXCERPT = 48
CONFIG_NAME = "label-config.xml"


def _tables(document: Document, colour: bool) -> Iterator[str]:
    for page in document.pages:
        if page.error is None and document.settings:
            rows = [
                (region.order, "  " * (region.parent is not None) + region.label,
                 "recovered" if region.score is None else f"{region.score:.2f}",
                 " ".join(f"{edge:g}" for edge in region.box), _excerpt(region.text or ""))
                for region in page.regions
            ]  # fmt: skip
            title = (
                f"{document.source}, page {page.page} of {document.page_count}: {page.width:g} x "
                f"{page.height:g} {page.unit}, {len(rows)} regions by {document.settings.model}"
            )
            yield table_text(title, (">#", "label", ">score", "box", "text"), rows, colour) + "\n"


def _excerpt(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= EXCERPT else line[: EXCERPT - 1] + "…"


@dataclass(frozen=True)
class Format:
    """`--format`, with the flags that serve only some formats."""

    name: str
    page_markers: bool
    chunk_size: int | None
    images: Path | None
    image_url: str | None
    overwrite: bool
    notify: Callable[[str], None]
    furniture: str | None = None
    chunk_tokens: int | None = None
    tokenizer: str | None = None

    def __post_init__(self) -> None:
        if self.images and self.name not in (*DATASETS, "markdown"):
            raise UsageError("--images serves --format markdown, coco and label-studio")
        if self.image_url and self.name != "label-studio":
            raise UsageError("--image-url serves --format label-studio")
        if self.page_markers and self.name != "markdown":
            raise UsageError("--page-markers serves --format markdown")
        if self.furniture and self.name not in ("markdown", "chunks"):
            raise UsageError("--furniture serves --format markdown and chunks")
        check_choice("--furniture", self.furniture or "once", FURNITURE_MODES)
        self._check_chunk_flags()

    def _check_chunk_flags(self) -> None:
        sizes = {"--chunk-size": self.chunk_size, "--chunk-tokens": self.chunk_tokens}
        for flag, size in sizes.items():
            if size is not None:
                if self.name != "chunks":
                    raise UsageError(f"{flag} serves --format chunks")
                check_chunk_size(size, flag)
        if self.chunk_size and self.chunk_tokens:
            raise UsageError("choose --chunk-size or --chunk-tokens, not both")
        if (self.chunk_tokens is None) != (self.tokenizer is None):
            raise UsageError("--chunk-tokens and --tokenizer go together")
        self._length("")  # a tokenizer that does not load stops the run before its first page

    @cached_property
    def _length(self) -> Callable[[str], int]:
        if self.tokenizer is None:
            return len
        from layoutcli.outputs.chunks import token_counter

        return token_counter(self.tokenizer)

    @property
    def painting(self) -> Painting | None:
        if self.images and self.name == "markdown":
            return FIGURES
        return Painting("page") if self.images or self.name == "label-studio" else None

    @cached_property
    def _figures(self) -> "MarkdownPictures | None":
        if self.images is None:
            return None
        from layoutcli.outputs.ledger import Ledger
        from layoutcli.outputs.markdown_pictures import MarkdownPictures

        return MarkdownPictures(Ledger(self.images, self.overwrite, self.notify))

    def documents(self, steps: Iterator[Step]) -> Iterator[tuple[Input, Document]]:
        """Whole, once the pictures that their Markdown links to are written."""
        return gather(steps, self._figures.save if self._figures else None)

    def has_its_pictures(self, document: Document, page: Page) -> bool:
        return self._figures is None or self._figures.are_saved(document, page)

    def text(self, document: Document, folder: Path, note_prefix: str = "") -> str:
        """One of `TEXTS`, for a file in this folder, from which the links to pictures start."""
        options: dict[str, object] = {"furniture": self.furniture} if self.furniture else {}
        if self.name == "chunks":
            options["size"] = self.chunk_tokens or self.chunk_size or CHUNK_SIZE
            options["length"] = self._length
        elif self.name == "markdown":
            options |= {"page_markers": self.page_markers, "note_prefix": note_prefix}
            options["images"] = self._figures.addresses(document, folder) if self._figures else None
        return TEXT_WRITERS[self.name](document, **options)

    def _dataset(self, steps: Iterator[Step]) -> object:
        """COCO or Label Studio: one value for the whole run. The pictures that it names are saved."""
        from layoutcli.outputs.coco import coco
        from layoutcli.outputs.label_studio import LOCAL_FILES, labelling_config, tasks
        from layoutcli.outputs.ledger import Owner
        from layoutcli.outputs.picture_folder import PictureFolder

        folder = PictureFolder(self.images, self.overwrite, self.notify)
        if folder.ledger and self.name == "label-studio":
            with folder.ledger.changing():
                owner = Owner("label-studio", "", "", None)
                folder.ledger.write(owner, CONFIG_NAME, labelling_config().encode())
        documents = [document for _, document in gather(steps, folder.save)]
        if self.name == "coco":
            return coco(documents, folder.page_images)
        url = LOCAL_FILES + folder.url_path if self.image_url is None else self.image_url
        return tasks(documents, folder.page_images, url)

    def _pieces(self, document: Document, folder: Path, number: int, tty: bool) -> list[str]:
        """One document's part of the output. `number` is its place among several, or 0."""
        if self.name == "json":
            return list(document_lines(document, indent=tty))
        if document.error:
            return []
        if self.name == "table":
            return list(_tables(document, tty))
        if self.name == "markdown" and number:
            from layoutcli.outputs.markdown_text import heading

            text = self.text(document, folder, note_prefix=f"{number}.")
            return [heading(document.source, 1), "\n\n", text, "\n"]
        return [self.text(document, folder)]

    def write(
        self, steps: Iterator[Step], stream: BinaryIO, folder: Path, several: bool, watcher: Watcher
    ) -> None:
        """Into a file in `folder`. In Markdown, `several` documents are each named."""
        if self.name in DATASETS:
            write(stream, [dumps(self._dataset(steps), stream.isatty()), "\n"])
        elif self.name == "jsonl":
            for step in steps:
                write(stream, [page_line(step.document, step.done.page if step.done else None)])
        else:
            for number, (_, document) in enumerate(self.documents(steps), 1):
                pieces: list[str] = []
                with watcher.finishing(document):
                    pieces = self._pieces(document, folder, number * several, stream.isatty())
                write(stream, pieces)
