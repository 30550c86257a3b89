"""Writes a run's steps in one of the formats of `detect`. Each imports its own writer."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from layoutcli.cli.terminal import Sink, table_text
from layoutcli.cli.text_formats import TextFormat
from layoutcli.files import write_atomically
from layoutcli.outputs.picture_folder import PictureFolder
from layoutcli.outputs.records import document_lines, dumps, page_line
from layoutcli.results.steps import Step
from layoutcli.results.types import Document
from layoutcli.runners.stream import gather

FORMATS = ("json", "jsonl", "table", "markdown", "chunks", "coco", "label-studio")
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


def write_dataset(
    steps: Iterator[Step], form: str, sink: Sink, images: Path | None, image_url: str | None
) -> None:
    """COCO or Label Studio: one value for the whole run, and the pictures that it names."""
    from layoutcli.outputs.coco import coco
    from layoutcli.outputs.label_studio import LOCAL_FILES, labelling_config, tasks

    folder = PictureFolder(images)
    if images and form == "label-studio":
        write_atomically(images / CONFIG_NAME, labelling_config().encode())
    documents = [document for _, document in gather(steps, folder.save)]
    url = LOCAL_FILES + folder.url_path if image_url is None else image_url
    pictures = folder.page_images
    whole = coco(documents, pictures) if form == "coco" else tasks(documents, pictures, url)
    sink.write([dumps(whole, sink.is_terminal), "\n"])


def write_steps(steps: Iterator[Step], form: str, sink: Sink) -> None:
    """The formats that give regions, page by page or document by document."""
    if form == "jsonl":
        for step in steps:
            sink.write([page_line(step.document, step.done.page if step.done else None)])
        return
    for _, document in gather(steps):
        if form == "json":
            sink.write(document_lines(document, indent=sink.is_terminal))
        else:
            sink.write(_tables(document, sink.is_terminal))


def write_texts(
    documents: Iterable[Document], text_format: TextFormat, sink: Sink, folder: Path, several: bool
) -> None:
    """Markdown or chunks, into a file in `folder`. Several documents in Markdown are each named."""
    from layoutcli.outputs.markdown_text import heading

    for count, document in enumerate(documents, 1):
        if document.error:
            continue
        if several and text_format.form == "markdown":
            text = text_format.text(document, folder, note_prefix=f"{count}.")
            sink.write([heading(document.source, 1), "\n\n", text, "\n"])
        else:
            sink.write([text_format.text(document, folder)])
