"""layout tables"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from layoutcli.cli.shared import (
    CorrectionsFile,
    InputNames,
    Overwrite,
    Shared,
    choice,
    format_choice,
    open_inputs,
    option,
    with_shared_options,
)
from layoutcli.cli.terminal import emit_paths
from layoutcli.cli.watcher import Watcher
from layoutcli.options import check_choice
from layoutcli.outputs.table_folder import ENDINGS, TableFolder
from layoutcli.runners.stream import Job, gather

NUMBERS = ("printed", "plain")


@with_shared_options
def tables(
    shared: Shared,
    names: InputNames,
    out_dir: Annotated[Path, option("Where the files and index.json go.", "FOLDER")],
    form: Annotated[str, format_choice("The files' format.", list(ENDINGS))] = "csv",
    numbers: Annotated[str, choice("As they are printed, or for machines.", NUMBERS)] = "printed",
    overwrite: Overwrite = False,
    corrections: CorrectionsFile = None,
) -> None:
    """Write each table to a file of its own. Prints the files. Run it again to resume.

    Example: layout tables report.pdf --resize bilinear --out-dir tables
    """
    check_choice("--numbers", numbers, NUMBERS)
    options = shared.options(text=True)
    folder = TableFolder(out_dir, form, numbers, overwrite, shared.remark)
    files: list[Path] = []
    wordless = 0

    def show(paths: Iterable[Path]) -> None:
        files.extend(paths := list(paths))
        emit_paths(paths)

    def jobs() -> Iterator[Job]:
        for item in run.inputs:
            if receipt := folder.receipt(item, run.settings):
                watcher.skip(item)
                watcher.warn(item.source, receipt.warnings)
                show(out_dir / file for file in receipt.files)
            else:
                yield Job(item)

    with (
        open_inputs(names, outputs=[out_dir]) as inputs,
        shared.start(inputs, options, corrections=corrections) as run,
        Watcher(shared, len(run.inputs), inputs.skipped, streams=True) as watcher,
    ):
        try:
            for item, document in gather(watcher.watch(run.steps(jobs()))):
                with watcher.finishing(document):
                    show(folder.save(item, document))
                wordless += sum(r.cells == () for page in document.pages for r in page.regions)
        finally:  # an interrupted run's files are listed too
            folder.index.save()
        if wordless:
            remedy = "" if options.ocr == "always" else ": --ocr always reads them from the pixels"
            shared.remark(f"warning: tables that have no words, and so no file: {wordless}{remedy}")
        elif not files:
            shared.remark("no table found")
