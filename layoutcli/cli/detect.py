"""layout detect"""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from layoutcli.cli.formats import (
    FORMATS,
    write_dataset,
    write_steps,
    write_texts,
)
from layoutcli.cli.shared import (
    LabelFilter,
    OptionalInputNames,
    Shared,
    choice,
    open_inputs,
    option,
    switch,
    with_shared_options,
)
from layoutcli.cli.terminal import open_sink
from layoutcli.cli.text_formats import TEXT_FORMATS, TextFormat
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import UsageError
from layoutcli.inputs.finding import Input, Inputs, read_file_list
from layoutcli.options import COORDS, check_choice
from layoutcli.outputs.markdown_pictures import FIGURES, MarkdownPictures
from layoutcli.outputs.painting import Painting
from layoutcli.results.structure import CHUNK_SIZE
from layoutcli.results.types import Document, Page
from layoutcli.runners.resources import ENGINES
from layoutcli.runners.run import Run
from layoutcli.runners.stream import Job, gather

if TYPE_CHECKING:
    from layoutcli.runners.folder import OutputFolder

DATASETS = ("coco", "label-studio")


def _listed(files_from: str | None, names: list[str]) -> list[str]:
    if files_from is None:
        if not names:
            raise UsageError("name an INPUT: a PDF, an image, a folder, or - for standard input")
        return []
    if files_from == "-" and "-" in names:
        raise UsageError("standard input cannot be both an INPUT and --files-from")
    return read_file_list(files_from)


def refuse_to_replace_an_input(output: Path | None, inputs: Inputs) -> None:
    if (
        output
        and os.path.isfile(output)
        and any(os.path.realpath(output) == os.path.realpath(i.path) for i in inputs)
    ):
        raise UsageError(f"--output {output} is one of the inputs")


def _check_flags(
    form: str, coords: str, structure: bool, images: Path | None, image_url: str | None
) -> None:
    check_choice("--format", form, FORMATS)
    if form in DATASETS and coords != "page":
        raise UsageError(f"--format {form} has its own coordinates, so it cannot take --coords")
    if structure and form != "json":
        raise UsageError(f"--structure serves --format json, not {form}")
    if images and form not in (*DATASETS, "markdown"):
        raise UsageError("--images serves --format markdown, coco and label-studio")
    if image_url and form != "label-studio":
        raise UsageError("--image-url serves --format label-studio")


def _documents(
    run: Run, jobs: Iterable[Job], pictures: MarkdownPictures | None, watcher: Watcher
) -> Iterator[tuple[Input, Document]]:
    """Whole documents, once the pictures that they link to are written."""
    steps = watcher.watch(run.steps(jobs, FIGURES if pictures else None))
    return gather(steps, pictures.save if pictures else None)


def _folder(
    path: Path, text_format: TextFormat, overwrite: bool, places: Mapping[str, Path], shared: Shared
) -> "OutputFolder":
    from layoutcli.runners.folder import OutputFolder  # only --out-dir waits for it

    def render(document: Document) -> str:
        return text_format.text(document, places.get(document.source, path))

    def is_whole(document: Document, page: Page) -> bool:
        return text_format.pictures is None or text_format.pictures.are_saved(document, page)

    return OutputFolder(path, text_format.form, overwrite, render, shared.remark, is_whole)


def _into_folder(
    run: Run,
    folder: "OutputFolder",
    pictures: MarkdownPictures | None,
    shared: Shared,
    other_files: int,
) -> None:
    folder.begin(run.settings)
    with Watcher(shared, len(run.inputs), other_files, summarises=True) as watcher:
        jobs = folder.jobs(run.inputs, run.settings, watcher.skip)
        for item, document in _documents(run, jobs, pictures, watcher):
            folder.write(item, document)


@with_shared_options
def detect(
    shared: Shared,
    names: OptionalInputNames = None,
    form: Annotated[str, choice("The output's format.", FORMATS, "--format")] = "json",
    output: Annotated[
        Path | None, option("Write to this file, atomically.", "FILE", "--output", "-o")
    ] = None,
    out_dir: Annotated[
        Path | None, option("One result per input; run again to resume.", "FOLDER")
    ] = None,
    overwrite: Annotated[
        bool, switch("--overwrite", "With --out-dir: redo everything, with any settings.")
    ] = False,
    files_from: Annotated[
        str | None, option("More inputs, one to a line or NUL-separated.", "FILE|-")
    ] = None,
    coords: Annotated[str, choice("The coordinate system of the boxes.", COORDS)] = "page",
    labels: LabelFilter = None,
    text: Annotated[bool, switch("--text", "Give each region's text.")] = False,
    structure: Annotated[
        bool, switch("--structure", "For json: add headings, whole paragraphs and captions.")
    ] = False,
    page_markers: Annotated[
        bool, switch("--page-markers", "For markdown: a comment where each page begins.")
    ] = False,
    chunk_size: Annotated[
        int | None,
        option(f"For chunks: keep each under N characters. [default: {CHUNK_SIZE}]", "N"),
    ] = None,
    images: Annotated[
        Path | None,
        option(
            "Write pictures here: figures for markdown, pages for coco and label-studio.", "FOLDER"
        ),
    ] = None,
    image_url: Annotated[
        str | None, option("For label-studio: what precedes an image's name.", "PREFIX")
    ] = None,
    engine: Annotated[str, choice("What spreads the pages.", ENGINES)] = "local",
    address: Annotated[
        str | None, option("The Ray cluster to join. [default: start one here]", "HOST:PORT")
    ] = None,
) -> None:
    """Find the regions of every page.

    Example: layout detect paper.pdf --resize bilinear --text
    """
    _check_flags(form, coords, structure, images, image_url)
    if output and out_dir:
        raise UsageError("choose --output or --out-dir, not both")
    pictures = MarkdownPictures(images) if images and form == "markdown" else None
    text_format = TextFormat(form, page_markers, chunk_size, pictures)
    text = text or form in (*TEXT_FORMATS, "table")
    options = shared.options(coords=coords, labels=labels, text=text, structure=structure)
    places: dict[str, Path] = {}  # the folder of each input's Markdown, where its links start
    folder = _folder(out_dir, text_format, overwrite, places, shared) if out_dir else None
    recorded = folder.recorded.model if folder and folder.recorded else None
    if form == "label-studio" and images is None:
        shared.remark(
            "hint: these tasks need page images and a labelling config: add --images FOLDER"
        )

    listed = _listed(files_from, names or [])
    # Ray prints its remarks to standard output, which is for data alone.
    with open_inputs(names or [], listed, out_dir or images) as inputs, redirect_stdout(sys.stderr):
        refuse_to_replace_an_input(output, inputs)
        with shared.start(inputs, options, recorded, engine=engine, address=address) as run:
            if folder:
                places |= {item.source: folder.path / item.relative.parent for item in run.inputs}
                _into_folder(run, folder, pictures, shared, inputs.skipped)
                return
            watcher = Watcher(shared, len(run.inputs), inputs.skipped, streams=output is None)
            with watcher, open_sink(output) as sink:
                if form in TEXT_FORMATS:
                    found = _documents(run, map(Job, run.inputs), pictures, watcher)
                    start = output.parent if output and str(output) != "/dev/stdout" else Path()
                    write_texts(
                        (d for _, d in found), text_format, sink, start, len(run.inputs) > 1
                    )
                    return
                painting = Painting("page") if images or form == "label-studio" else None
                steps = watcher.watch(run.steps(painting=painting))
                if form in DATASETS:
                    write_dataset(steps, form, sink, images, image_url)
                else:
                    write_steps(steps, form, sink)
