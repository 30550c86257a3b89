"""layout tag"""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from layoutcli.cli.shared import (
    CorrectionsFile,
    InputNames,
    Overwrite,
    Shared,
    open_inputs,
    option,
    switch,
    with_shared_options,
)
from layoutcli.cli.terminal import emit_paths, open_output, write
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import InputError, UsageError
from layoutcli.files import as_text, writing
from layoutcli.inputs.finding import Input, Inputs
from layoutcli.outputs.tagged_folder import TaggedFolder
from layoutcli.results.types import Document, Notice
from layoutcli.runners.run import Run
from layoutcli.runners.stream import Job, ahead, gather
from layoutcli.runners.tasks import Examine, Tag
from layoutcli.tagging.request import WHOLE_FILE, TaggedPdf, TagOptions, ToDo
from layoutcli.tagging.seal import is_sealed


def _check_output(output: Path, inputs: Inputs, corrections: Path | None, overwrite: bool) -> None:
    """Without --overwrite, only a file that we tagged, and that is unchanged since, is replaced."""
    if len(inputs.files) > 1:
        raise UsageError("--output takes one input: for more, use --out-dir")
    if not output.is_file() or not output.stat().st_size:
        return
    read = [inputs.files[0].path, *([corrections] if corrections else [])]
    if any(os.path.exists(path) and output.samefile(path) for path in read):
        raise UsageError(f"--output {as_text(output)} is one of the inputs")
    with writing(as_text(output)):
        if not overwrite and not is_sealed(output.read_bytes()):
            raise UsageError(
                f"--output {as_text(output)} was not written by layout tag, or has been changed: "
                "--overwrite replaces it"
            )


def _check_folder(folder: Path, inputs: Inputs) -> None:
    for item in inputs:
        if (folder / item.relative).resolve() == item.path.resolve():
            raise UsageError(f"--out-dir {as_text(folder)}: the copy would replace {item.source}")


def _jobs(run: Run, items: Iterable[Input], options: TagOptions) -> Iterator[Job]:
    """A file that is refused fails before any of its pages is read."""
    password = run.settings.options.password
    asked = (
        (item, item.error or run.submit(Examine(item.path, options, password))) for item in items
    )
    for item, answer in ahead(asked, run.workers):
        yield Job(replace(item, error=answer if isinstance(answer, Notice) else answer.result()))


def _tagged(run: Run, item: Input, document: Document, options: TagOptions) -> TaggedPdf:
    if not document.ok:
        raise InputError("unreadable", "not tagged, since some of its pages failed")
    answer = run.submit(Tag(item.path, document, options, run.settings.options.password)).result()
    if isinstance(answer, Notice):
        raise answer.as_error()
    return answer


def _list(to_do: Iterable[ToDo], source: str, shared: Shared) -> None:
    for page, notice in to_do:
        where = source if page == WHOLE_FILE else f"{source}: page {page}"
        shared.remark(f"to do: {where}: {notice.message}")


@with_shared_options
def tag(
    shared: Shared,
    names: InputNames,
    output: Annotated[Path | None, option("The tagged copy.", "FILE", "--output", "-o")] = None,
    out_dir: Annotated[
        Path | None, option("A tagged copy of each input; run again to resume.", "FOLDER")
    ] = None,
    language: Annotated[
        str | None, option("Such as en or pt-BR. [default: the file's, or detected]", "TAG")
    ] = None,
    title: Annotated[
        str | None, option("[default: the file's, or the one on its first page]", "TEXT")
    ] = None,
    replace_tags: Annotated[
        bool, switch("--replace-tags", "Also tag a file that has tags, in place of those.")
    ] = False,
    declare_ua: Annotated[
        bool, switch("--declare-ua", "Claim PDF/UA-1. Only a person can check that it holds.")
    ] = False,
    overwrite: Overwrite = False,
    corrections: CorrectionsFile = None,
) -> None:
    """Write a copy of a PDF that screen readers can follow, and list what is left to do.

    Example: layout tag report.pdf --resize bilinear --output tagged.pdf
    """
    if (output is None) == (out_dir is None):
        raise UsageError("choose either --output FILE or --out-dir FOLDER")
    if shared.pages is not None:
        raise UsageError("tag cannot take --pages: a tagged file has tags on every page")
    choices = TagOptions(
        language=language, title=title, replace_tags=replace_tags, declare_ua=declare_ua
    )
    options = shared.options(structure=True)

    def undone() -> Iterator[Input]:
        for item in run.inputs:
            if out_dir and folder and (receipt := folder.receipt(item, run.settings)):
                watcher.skip(item)
                emit_paths(out_dir / file for file in receipt.files)
                _list(receipt.warnings, item.source, shared)
            else:
                yield item

    def save(item: Input, document: Document) -> None:
        tagged = _tagged(run, item, document, choices)
        if folder is None:
            with open_output(output) as stream:
                write(stream, [tagged.data])
        elif path := folder.save(item, document, tagged):
            emit_paths([path])
        _list(tagged.to_do, item.source, shared)

    with open_inputs(names, outputs=[out_dir]) as inputs:
        if title and len(inputs.files) > 1:
            raise UsageError("--title takes one input")
        if output:
            _check_output(output, inputs, corrections, overwrite)
        folder: TaggedFolder | None = None
        if out_dir:
            _check_folder(out_dir, inputs)
            folder = TaggedFolder(out_dir, inputs, choices, overwrite, shared.remark)
        with (
            shared.start(inputs, options, corrections=corrections) as run,
            Watcher(shared, len(run.inputs), inputs.skipped, streams=bool(out_dir)) as watcher,
        ):
            for item, document in gather(watcher.watch(run.steps(_jobs(run, undone(), choices)))):
                with watcher.finishing(document):
                    if document.error is None:
                        save(item, document)
