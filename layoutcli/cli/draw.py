"""layout draw"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from layoutcli.cli.shared import (
    LabelFilter,
    OptionalInputNames,
    Overwrite,
    Shared,
    open_inputs,
    option,
    switch,
    with_shared_options,
)
from layoutcli.cli.terminal import emit_paths
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import UsageError
from layoutcli.options import WITH_TEXT
from layoutcli.outputs.painting import Painting
from layoutcli.outputs.picture_folder import CropFolder, PictureFolder
from layoutcli.outputs.reading import read_results
from layoutcli.results.steps import Step
from layoutcli.results.types import WORDS_MISSING
from layoutcli.runners.without_model import repaint


def _without_text_warnings(step: Step) -> Step:
    """A scan draws as well as any page."""
    if step.done is None:
        return step
    kept = tuple(w for w in step.done.page.warnings if w.code not in WORDS_MISSING)
    return replace(step, done=replace(step.done, page=replace(step.done.page, warnings=kept)))


@with_shared_options
def draw(
    shared: Shared,
    out_dir: Annotated[Path, option("Where the PNG files go.", "FOLDER")],
    names: OptionalInputNames = None,
    crops: Annotated[
        bool, switch("--crops", "One image for each region, not for each page, and an index.")
    ] = False,
    crop_dpi: Annotated[
        float, option("Crops of a PDF are drawn afresh at this resolution.", "N")
    ] = 200,
    labels: LabelFilter = None,
    saved_path: Annotated[
        Path | None, option("Draw this saved result; no model runs.", "FILE", "--from")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Draw the regions on each page, or cut them out. Prints the files written.

    Example: layout draw paper.pdf --resize bilinear --out-dir tables --crops --labels table
    """
    # With text, tables have their grids, and crops their captions. No overlay is worth OCR.
    ocr = "off" if shared.ocr == WITH_TEXT and not (crops or shared.ocr_language) else shared.ocr
    options = shared.options(labels=labels, text=True, ocr=ocr)
    painting = Painting("overlay", crop_dpi)
    if crops:  # the index needs the captions, whichever labels are cut out
        painting = Painting("crops", crop_dpi, options.labels)
        options = replace(options, labels=None)
    saved = read_results(saved_path) if saved_path else []
    names = names or list(dict.fromkeys(document.source for document in saved))
    if not names:
        raise UsageError("name an INPUT, or a saved result with --from")
    if crops:
        folder: PictureFolder = CropFolder(out_dir, painting, overwrite, shared.remark)
    else:
        folder = PictureFolder(out_dir, overwrite, shared.remark, "overlays")
    with ExitStack() as stack:
        inputs = stack.enter_context(open_inputs(names, outputs=[out_dir]))
        steps: Iterator[Step]
        if saved:
            steps = repaint(inputs.files, saved, options, painting, shared.resources())
        else:
            steps = stack.enter_context(shared.start(inputs, options)).steps(painting=painting)
        watcher = Watcher(shared, len(inputs.files), inputs.skipped, streams=True)
        stack.enter_context(watcher)
        stack.callback(folder.close)  # an interrupted run's crops are listed too
        count = 0
        for step in watcher.watch(map(_without_text_warnings, steps)):
            written = folder.save(step)
            emit_paths(written)
            count += len(written)
        if crops and not count:
            shared.remark("no region to crop")
