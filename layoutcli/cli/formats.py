"""The formats of `detect`. Each imports its own writer, so that no other waits for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from layoutcli.cli.terminal import table_text, write
from layoutcli.errors import UsageError
from layoutcli.files import write_atomically
from layoutcli.inputs.finding import Input
from layoutcli.outputs.markdown_pictures import FIGURES, MarkdownPictures
from layoutcli.outputs.painting import Painting
from layoutcli.outputs.picture_folder import PictureFolder
from layoutcli.outputs.records import document_lines, dumps, page_line
from layoutcli.results.steps import Step
from layoutcli.results.structure import CHUNK_SIZE, check_chunk_size
from layoutcli.results.types import Document, Page
from layoutcli.runners.stream import gather

TEXTS, DATASETS = ("markdown", "chunks"), ("coco", "label-studio")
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

    def __post_init__(self) -> None:
        if self.images and self.name not in (*DATASETS, "markdown"):
            raise UsageError("--images serves --format markdown, coco and label-studio")
        if self.image_url and self.name != "label-studio":
            raise UsageError("--image-url serves --format label-studio")
        if self.page_markers and self.name != "markdown":
            raise UsageError("--page-markers serves --format markdown")
        if self.chunk_size is not None:
            if self.name != "chunks":
                raise UsageError("--chunk-size serves --format chunks")
            check_chunk_size(self.chunk_size)

    @property
    def painting(self) -> Painting | None:
        if self.images and self.name == "markdown":
            return FIGURES
        return Painting("page") if self.images or self.name == "label-studio" else None

    def documents(self, steps: Iterator[Step]) -> Iterator[tuple[Input, Document]]:
        """Whole, once the pictures that their Markdown links to are written."""
        return gather(steps, MarkdownPictures(self.images).save if self.images else None)

    def has_its_pictures(self, document: Document, page: Page) -> bool:
        return self.images is None or MarkdownPictures(self.images).are_saved(document, page)

    def text(self, document: Document, folder: Path, note_prefix: str = "") -> str:
        """Markdown or chunks, for a file in this folder, from which the links to pictures start."""
        from layoutcli.outputs.chunks import chunk_lines
        from layoutcli.outputs.markdown import markdown

        if self.name == "chunks":
            return chunk_lines(document, self.chunk_size or CHUNK_SIZE)
        links = MarkdownPictures(self.images).addresses(document, folder) if self.images else None
        return markdown(
            document, page_markers=self.page_markers, images=links, note_prefix=note_prefix
        )

    def _dataset(self, steps: Iterator[Step]) -> object:
        """COCO or Label Studio: one value for the whole run. The pictures that it names are saved."""
        from layoutcli.outputs.coco import coco
        from layoutcli.outputs.label_studio import LOCAL_FILES, labelling_config, tasks

        folder = PictureFolder(self.images)
        if self.images and self.name == "label-studio":
            write_atomically(self.images / CONFIG_NAME, labelling_config().encode())
        documents = [document for _, document in gather(steps, folder.save)]
        if self.name == "coco":
            return coco(documents, folder.page_images)
        url = LOCAL_FILES + folder.url_path if self.image_url is None else self.image_url
        return tasks(documents, folder.page_images, url)

    def write(self, steps: Iterator[Step], stream: BinaryIO, folder: Path, several: bool) -> None:
        """Into a file in `folder`. In Markdown, `several` documents are each named."""
        if self.name in DATASETS:
            write(stream, [dumps(self._dataset(steps), stream.isatty()), "\n"])
            return
        if self.name == "jsonl":
            for step in steps:
                write(stream, [page_line(step.document, step.done.page if step.done else None)])
            return
        for count, (_, document) in enumerate(self.documents(steps), 1):
            if self.name == "json":
                write(stream, document_lines(document, indent=stream.isatty()))
            elif document.error:
                continue
            elif self.name == "table":
                write(stream, _tables(document, stream.isatty()))
            elif self.name == "markdown" and several:
                from layoutcli.outputs.markdown_text import heading

                text = self.text(document, folder, note_prefix=f"{count}.")
                write(stream, [heading(document.source, 1), "\n\n", text, "\n"])
            else:
                write(stream, [self.text(document, folder)])
