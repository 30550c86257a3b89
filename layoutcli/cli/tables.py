"""layout tables"""

from pathlib import Path
from typing import Annotated

from layoutcli.cli.shared import (
    InputNames,
    Shared,
    format_choice,
    open_inputs,
    option,
    with_shared_options,
)
from layoutcli.cli.terminal import emit, printable
from layoutcli.cli.watcher import Watcher
from layoutcli.files import as_text
from layoutcli.runners.stream import gather

FORMATS = ("csv", "html", "markdown")


@with_shared_options
def tables(
    shared: Shared,
    names: InputNames,
    out_dir: Annotated[Path, option("Where the files and index.json go.", "FOLDER")],
    form: Annotated[str, format_choice("The files' format.", FORMATS)] = "csv",
) -> None:
    """Write each table to a file of its own. Prints the files written.

    Example: layout tables report.pdf --resize bilinear --out-dir tables
    """
    from layoutcli.outputs.table_folder import TableFolder

    options, folder = shared.options(text=True), TableFolder(out_dir, form)
    written = wordless = 0
    with (
        open_inputs(names, out_dir=out_dir) as inputs,
        shared.start(inputs, options) as run,
        Watcher(shared, len(run.inputs), inputs.skipped, streams=True) as watcher,
    ):
        try:
            for item, document in gather(watcher.watch(run.steps())):
                for path in folder.save(item, document):
                    emit(printable(as_text(path)) + "\n")
                    written += 1
                wordless += sum(r.cells == () for page in document.pages for r in page.regions)
        finally:  # an interrupted run's files are listed too
            folder.save_index()
        if wordless:
            remedy = "" if options.ocr == "always" else ": --ocr reads a table that is an image"
            shared.remark(f"warning: tables that have no words, and so no file: {wordless}{remedy}")
        elif not written:
            shared.remark("no table found")
