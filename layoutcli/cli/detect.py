"""layout detect"""

import os
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from layoutcli.cli.formats import DATASETS, FORMATS, TEXTS, Format
from layoutcli.cli.shared import (
    CorrectionsFile,
    LabelFilter,
    OptionalInputNames,
    Overwrite,
    Shared,
    choice,
    format_choice,
    open_inputs,
    option,
    switch,
    with_shared_options,
)
from layoutcli.cli.terminal import open_output, refuse_to_replace_a_document
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import UsageError
from layoutcli.inputs.finding import Inputs, read_file_list
from layoutcli.options import COORDS
from layoutcli.results.structure import CHUNK_SIZE, FURNITURE_MODES
from layoutcli.results.types import Document
from layoutcli.runners.resources import ENGINES
from layoutcli.runners.run import Run

if TYPE_CHECKING:
    from layoutcli.runners.folder import OutputFolder


def _listed(files_from: str | None, names: list[str]) -> list[str]:
    if files_from is None:
        if not names:
            raise UsageError("name an INPUT: a PDF, an image, a folder, or - for standard input")
        return []
    if files_from == "-" and "-" in names:
        raise UsageError("standard input cannot be both an INPUT and --files-from")
    return read_file_list(files_from)


def refuse_to_replace_an_input(output: Path | None, inputs: Inputs) -> None:
    places = (os.path.realpath(item.path) for item in inputs)
    if output and os.path.isfile(output) and os.path.realpath(output) in places:
        raise UsageError(f"--output {output} is one of the inputs")


def _folder(
    path: Path, chosen: Format, overwrite: bool, places: Mapping[str, Path], shared: Shared
) -> "OutputFolder":
    from layoutcli.runners.folder import OutputFolder  # only --out-dir waits for it

    def render(document: Document) -> str:
        return chosen.text(document, places.get(document.source, path))

    return OutputFolder(
        path, chosen.name, overwrite, render, shared.remark, chosen.has_its_pictures
    )


def _fill(folder: "OutputFolder", run: Run, chosen: Format, watcher: Watcher) -> None:
    folder.begin(run.settings)
    jobs = folder.jobs(
        run.inputs, run.settings, watcher.skip, lambda d: watcher.warn(d.source, d.warnings)
    )
    for item, document in chosen.documents(watcher.watch(run.steps(jobs, chosen.painting))):
        with watcher.finishing(document):
            folder.write(item, document)


def _print(output: Path | None, run: Run, chosen: Format, watcher: Watcher) -> None:
    """A run in which nothing succeeds leaves an earlier file as it was."""
    start = output.parent if output and str(output) != "/dev/stdout" else Path()
    lists_errors = chosen.name in ("json", "jsonl", "coco") and not (
        output and os.path.exists(output)
    )
    with open_output(output, lambda: watcher.has_results or lists_errors) as stream:
        steps = watcher.watch(run.steps(painting=chosen.painting))
        chosen.write(steps, stream, start, len(run.inputs) > 1, watcher)


@with_shared_options
def detect(
    shared: Shared,
    names: OptionalInputNames = None,
    form: Annotated[str, format_choice("The output's format.", FORMATS)] = "json",
    output: Annotated[
        Path | None, option("Write to this file, atomically.", "FILE", "--output", "-o")
    ] = None,
    out_dir: Annotated[
        Path | None, option("One result per input; run again to resume.", "FOLDER")
    ] = None,
    overwrite: Overwrite = False,
    corrections: CorrectionsFile = None,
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
    chunk_tokens: Annotated[
        int | None, option("For chunks: keep each under N tokens of --tokenizer.", "N")
    ] = None,
    tokenizer: Annotated[
        str | None, option("A tokenizer.json, or a model on the Hugging Face hub.", "NAME|FILE")
    ] = None,
    furniture: Annotated[
        str | None,
        choice("For markdown and chunks: headers and footers. [default: once]", FURNITURE_MODES),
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
    if form in DATASETS and coords != "page":
        raise UsageError(f"--format {form} has its own coordinates, so it cannot take --coords")
    if structure and form != "json":
        raise UsageError(f"--structure serves --format json, not {form}")
    chosen = Format(
        form,
        page_markers,
        chunk_size,
        images,
        image_url,
        overwrite,
        shared.remark,
        furniture,
        chunk_tokens,
        tokenizer,
    )
    if output and out_dir:
        raise UsageError("choose --output or --out-dir, not both")
    text = text or form in (*TEXTS, "table")
    options = shared.options(coords=coords, labels=labels, text=text, structure=structure)
    places: dict[str, Path] = {}  # the folder of each input's Markdown, where its links start
    folder = _folder(out_dir, chosen, overwrite, places, shared) if out_dir else None
    earlier = folder.recorded if folder else None
    recorded = earlier.model if earlier and not earlier.options.corrected else None
    if form == "label-studio" and images is None:
        shared.remark(
            "hint: these tasks need page images and a labelling config: add --images FOLDER"
        )

    listed = _listed(files_from, names or [])
    # Ray prints its remarks to standard output, which is for data alone.
    with open_inputs(names or [], listed, [out_dir, images]) as inputs, redirect_stdout(sys.stderr):
        refuse_to_replace_an_input(output, inputs)
        refuse_to_replace_a_document(output)
        if output and corrections and os.path.realpath(output) == os.path.realpath(corrections):
            raise UsageError(f"--output {output} holds your corrections: write to another file")
        where = {"engine": engine, "address": address}
        with shared.start(inputs, options, recorded, corrections, **where) as run:
            if folder:
                places |= {item.source: folder.path / item.relative.parent for item in run.inputs}
                with Watcher(shared, len(run.inputs), inputs.skipped, summarises=True) as watcher:
                    _fill(folder, run, chosen, watcher)
            else:
                streams = output is None
                with Watcher(shared, len(run.inputs), inputs.skipped, streams) as watcher:
                    _print(output, run, chosen, watcher)
