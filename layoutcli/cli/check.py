"""layout check"""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from layoutcli.cli.shared import (
    RESULT_FLAGS,
    Shared,
    open_inputs,
    option,
    switch,
    with_shared_options,
)
from layoutcli.cli.terminal import emit, open_output, printable, write
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import LayoutError, UsageError
from layoutcli.options import Options
from layoutcli.outputs.reading import read_results
from layoutcli.outputs.records import document_lines
from layoutcli.quality.baseline import only_pages, overridden, updated
from layoutcli.quality.changes import Tolerance
from layoutcli.quality.check import differences
from layoutcli.quality.nudging import look_again
from layoutcli.results.types import Document
from layoutcli.runners.stream import gather


def _options(
    context: typer.Context, shared: Shared, recorded: Options | None, text: bool
) -> Options:
    """A flag counts as typed even when it spells out its default, as `--resize off` does."""
    if recorded is None:
        return shared.options(text=text)
    sources = {name: context.get_parameter_source(name) for name in RESULT_FLAGS}
    typed = [name for name, source in sources.items() if source and source.name != "DEFAULT"]
    recorded = replace(recorded, text=recorded.text or text)
    return overridden(recorded, {name: getattr(shared, name) for name in typed})


def _write(path: Path, documents: list[Document]) -> None:
    per_page, indent = path.suffix == ".jsonl", len(documents) == 1
    with open_output(path) as stream:
        for document in documents:
            write(stream, document_lines(document, per_page=per_page, indent=indent))


def _what_held(tolerance: Tolerance) -> str:
    if tolerance.loose:
        return "the same kinds in the same order"
    return f"IoU at least {tolerance.iou:g}, or edges within {tolerance.shift:g}"


@with_shared_options
def check(
    shared: Shared,
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="INPUT", help="A PDF, an image, a folder, or -.")],
    against: Annotated[Path, option("A result saved by detect, as json or jsonl.", "FILE")],
    update: Annotated[bool, switch("--update", "Write the new result to that file.")] = False,
    iou: Annotated[
        float, option("A region has stayed if it overlaps its old box this much,", "0..1")
    ] = Tolerance.iou,
    shift: Annotated[
        float, option("or if no edge moved further, in points or pixels.", "N")
    ] = Tolerance.shift,
    loose: Annotated[
        bool, switch("--loose", "Compare the kinds and order of regions, not their places.")
    ] = False,
    labels: Annotated[
        str | None, option("Compare only these labels, such as table,picture.", "LIST")
    ] = None,
    text: Annotated[bool, switch("--text", "Compare the words of each region too.")] = False,
) -> None:
    """Exit 1 when the layout differs from a saved result, whose settings are used again.

    Example: layout check report.pdf --against report.json
    """
    tolerance = Tolerance(iou, shift, loose, labels, text)
    is_new = not (os.path.exists(against) and os.path.getsize(against))
    saved = [] if update and is_new else read_results(against)
    recorded = next((document.settings for document in saved if document.settings), None)
    if recorded is None and not update:
        raise UsageError(f"{against}: holds only errors, so there is nothing to compare with")
    if recorded and recorded.options.corrected:
        raise UsageError(f"{against}: was made with --from, so no model can give it again")
    options = _options(context, shared, recorded.options if recorded else None, text)
    if text and recorded and not (recorded.options.text or update):
        raise UsageError(f"--text: {against} was saved without text: add --update to save it")
    if options.labels and (unsaved := set(tolerance.labels or ()).difference(options.labels)):
        raise UsageError(f"--labels {min(unsaved)}: {against} was saved without that label")
    with (
        open_inputs([name]) as inputs,
        shared.start(inputs, options, recorded.model if recorded else None) as run,
        Watcher(shared, len(run.inputs), streams=True) as watcher,
    ):
        found = [document for _, document in gather(watcher.watch(run.steps()))]
        whole = os.path.isdir(name)
        asked = [only_pages(document, shared.pages) for document in saved]
        lines = (
            differences(asked, found, tolerance, whole, partial(look_again, run)) if saved else []
        )
        emit("".join(printable(line) + "\n" for line in lines))
        if update and not all(document.ok for document in found):
            raise LayoutError(f"{against}: not updated, because an input failed")
        if update:
            _write(against, updated(saved, found, shared.pages, whole))
            shared.remark(f"wrote {against}")
        elif lines:
            raise LayoutError(f"{name} differs from {against}: --update accepts the new layout")
        else:
            shared.remark(f"{name} matches {against} ({_what_held(tolerance)})")
