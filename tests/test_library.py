"""What programs hand to the library, and the machines that they run on."""

import errno
import io
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from layoutcli import (
    Detector,
    Options,
    Resources,
    Run,
    UsageError,
    find_inputs,
    read_results,
    write_document,
)
from layoutcli.cli.terminal import write
from layoutcli.files import read_limited
from layoutcli.inputs.finding import read_file_list
from layoutcli.outputs.formats import WRITERS
from layoutcli.runners.resources import USUAL_TIMEOUT
from tests.support import pdfs
from tests.support.command import REPORT, ROOT


@pytest.mark.parametrize("name", ["a.pdf", Path("a.pdf")])
def test_one_name_is_one_input(name):
    for file in ("a.pdf", "b.pdf"):
        pdfs.save(file, b"")
    assert [item.source for item in find_inputs(name)] == ["a.pdf"]


@pytest.mark.parametrize("holder", [bytearray, memoryview, io.BytesIO])
def test_bytes_in_any_holder(detector, holder):
    data = pdfs.drawn(lambda canvas: canvas.showPage())
    assert detector.detect_document(holder(data)) == detector.detect_document(data)


@pytest.mark.parametrize("document", [io.StringIO("%PDF-"), 7, None])
def test_what_is_no_document_is_refused(detector, document):
    with pytest.raises(UsageError, match="a path, bytes or a binary file"):
        detector.detect_document(document)


def test_pages_may_be_numbers(detector):
    assert [page.page for page in detector.detect(REPORT, pages=2)] == [2]
    assert Detector("wren", pages=range(1, 3)).options.pages == "1,2"
    assert Options(pages=1) == Options(pages="1")


@pytest.mark.parametrize("pages", [0, -1, 1.5, [], True])
def test_other_numbers_are_no_pages(detector, pages):
    with pytest.raises(UsageError, match="--pages"):
        detector.detect_document(REPORT, pages=pages)


def test_ocr_gets_more_time_unless_a_timeout_was_chosen():
    assert (Resources().page_timeout, Resources(workers=2).ocr_timeout) == (60, 600)
    assert Resources(page_timeout=60).ocr_timeout == 60


def test_the_time_for_ocr_does_not_serve_a_page_that_hangs_in_drawing():
    pdfs.save("a.pdf", pdfs.drawn(pdfs.hang))
    resources = Resources(workers=1, page_timeout=type(USUAL_TIMEOUT)(1))
    with Run(
        find_inputs("a.pdf"), Options(direct=True, text=True), "wren", resources=resources
    ) as run:
        (document,) = run.documents()
    assert document.pages[0].error.message.startswith("not done after 1 s")


def test_a_detector_serves_both_sides_of_a_fork():
    program = f"""
import os, signal
from layoutcli import Detector
detector = Detector("wren", direct=True, threads=2, pages=1)
before = detector.detect_document({str(REPORT)!r})
if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
else:
    signal.alarm(60)
assert detector.detect_document({str(REPORT)!r}) == before
detector.close()
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


@pytest.mark.parametrize("read", [read_results, read_file_list])
def test_a_vast_file_is_refused_unread(read):
    with open("vast", "wb") as file:
        file.truncate(8 * 2**30)
    with pytest.raises(UsageError, match=r"vast: .*larger than the limit of"):
        read("vast")


def test_an_endless_stream_is_refused():
    with pytest.raises(ValueError, match="limit of 3 MiB"):
        read_limited("/dev/zero", 3 * 2**20)


def test_a_closed_pipe_as_windows_reports_it(monkeypatch):
    class WithoutReader(io.BytesIO):
        def write(self, _):
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="141"):  # noqa: PT012
        patch.setattr(sys, "platform", "win32")
        write(WithoutReader(), ["data"])


@pytest.mark.parametrize(
    ("heading", "written"),
    [("## Saving a document", "paper.chunks.jsonl"), ("Label Studio tasks need", "tasks.json")],
)
def test_the_manuals_programs_run(heading, written):
    section = (ROOT / "docs/python.md").read_text(encoding="utf-8").partition(heading)[2]
    shutil.copy(REPORT, "paper.pdf")
    exec(section.partition("```python")[2].partition("```")[0], {})
    assert "paper.pdf" in Path(written).read_text(encoding="utf-8")


def test_a_document_is_written_in_any_format(detector):
    document = detector.detect_document(REPORT, pages=2)
    pictures = {(document.source, 2): ("page.png", 600, 800)}
    expected = {
        "json": b'"pages":[', "jsonl": b'"page":2', "markdown": b"Next year", "chunks": b'"headings"',
        "fields": b"", "coco": b'"annotations"', "label-studio": b"/page.png", "xlsx": b"sheet1.xml",
    }  # fmt: skip
    assert expected.keys() == WRITERS.keys()
    for form, part in expected.items():
        options = {"page_images": pictures, "url": "/"} if form == "label-studio" else {}
        write_document(document, "out", form, **options)
        assert part in Path("out").read_bytes()
    boxes_alone = replace(document, settings=replace(document.settings, options=Options()))
    with pytest.raises(UsageError, match="needs a result with text"):
        write_document(boxes_alone, "out", "markdown")
