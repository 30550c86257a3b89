"""The product's own timings: speed, start-up, and growth with a document's length."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pypdfium2 as pdfium

from layoutcli import Document, Options, Page, Run, find_inputs
from layoutcli.outputs.markdown import markdown
from layoutcli.outputs.records import page_line
from layoutcli.quality.sample import SAMPLE
from layoutcli.runners.stream import Job

LAYOUT = (sys.executable, "-m", "layoutcli")
WREN = ("--model", "wren", "--resize", "bilinear")
START_UP_TURNS = 30  # with few, one lucky turn moves the ratio by a third


@contextmanager
def _warm_run(model: str, files: Sequence[str], options: Options) -> Iterator[Run]:
    """Each worker has loaded the model and done a page, as the peers' have."""
    with Run(find_inputs(files), options, model) as run:
        list(run.steps([Job(run.inputs[0])] * 2 * run.workers, options=replace(options, pages="1")))
        yield run


def regions(model: str, files: Sequence[str], options: Options) -> tuple[float, list[Page]]:
    """The seconds from the files to their JSON, and the pages."""
    with _warm_run(model, files, options) as run:
        started, pages = time.perf_counter(), []
        for step in run.steps():
            if step.done is None or step.done.page.error:
                raise RuntimeError(f"{step.document.source} failed")
            page_line(step.document, step.done.page)
            pages.append(step.done.page)
        return time.perf_counter() - started, pages


def to_markdown(
    files: Sequence[str], ocr: str = "off", furniture: str = "once"
) -> tuple[float, list[tuple[Document, str]]]:
    """The seconds from the files to their Markdown, and each one's result and text."""
    with _warm_run("wren", files, Options(resize="bilinear", text=True, ocr=ocr)) as run:
        started = time.perf_counter()
        texts = [(each, markdown(each, furniture=furniture)) for each in run.documents()]
        return time.perf_counter() - started, texts


def _timed(*command: str | Path) -> tuple[float, bytes]:
    started = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - started, output


def start_up() -> tuple[float, float]:
    """Seconds for one page, and for the bare imports: the best of several turns each."""
    imports = (sys.executable, "-c", "import cv2, onnxruntime, pypdfium2, typer")
    turns = [
        (_timed(*LAYOUT, "detect", SAMPLE, *WREN)[0], _timed(*imports)[0])
        for _ in range(START_UP_TURNS)
    ]
    return min(turn[0] for turn in turns), min(turn[1] for turn in turns)


def long_document(files: Sequence[str], count: int, work: Path) -> tuple[float, float]:
    """Seconds for the whole process, and the peak MB of the largest one, on a PDF this long."""
    path, whole = work / f"pages-{count}.pdf", pdfium.PdfDocument.new()
    for index in range(count):
        with pdfium.PdfDocument(files[index % len(files)]) as source:
            whole.import_pages(source, [0])
    whole.save(path)
    seconds, output = _timed(*LAYOUT, "bench", path, *WREN, "--ocr", "off", "--format", "json")
    path.unlink()
    return seconds, json.loads(output)["peak_memory_mb"]
