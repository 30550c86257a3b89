import json
import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from PIL import Image

from layoutcli import Detector, read_results
from layoutcli.outputs.records import document_lines
from tests.support import pdfs
from tests.support.command import LAYOUT, REPORT, WREN, layout, records, start

ARTICLE = pdfs.drawn(pdfs.article)


def test_the_example_is_found_as_the_library_finds_it(detector):
    done = layout("detect", REPORT, *WREN, "--text")
    assert done.stderr == ""
    assert done.stdout == "".join(document_lines(detector.detect_document(REPORT)))
    regions = json.loads(done.stdout)["pages"][0]["regions"]
    headings = [region["text"] for region in regions if region["label"] == "section_header"]
    assert headings == ["1 Introduction", "2 Method", "3 Results"]
    assert {"title", "table", "picture", "caption", "list_item", "formula"} <= {
        r["label"] for r in regions
    }


def test_without_a_filter_nothing_runs():
    done = layout("detect", "missing.pdf", REPORT, code=2)
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    for part in (
        "612 x 792",
        "640 x 640",
        "bilinear, nearest or bicubic",
        "trained with --resize bilinear --antialias",
        "--direct",
    ):
        assert part in line


def test_a_later_mismatch_is_an_error_record():
    Image.new("RGB", (90, 90)).save("small.png")
    pages = records(
        layout(
            "detect",
            REPORT,
            "small.png",
            "--model",
            "wren",
            "--direct",
            "--format",
            "jsonl",
            code=1,
        ).stdout
    )
    assert [page.get("error", {}).get("code") for page in pages] == [None, None, "size_mismatch"]
    assert pages[0]["dpi"] is None


@pytest.mark.parametrize(
    "flags",
    ["--direct --dpi 72", "--antialias", "--resize nearest --antialias", "--resize lanczos", "--dpi 0", "--dpi nan",
     "--threshold 2", "--pages 0", "--labels tabel", "--workers 0", "--page-memory lots", "--format xml",
     "--address x", "--output a --out-dir b", "--format coco --out-dir b", "--format coco --coords pdf"],
)  # fmt: skip
def test_wrong_usage_is_one_line(flags):
    done = layout("detect", REPORT, "--model", "wren", *flags.split(), code=2)
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)
    assert flags.split()[-2 if "--" not in flags.split()[-1] else -1] in done.stderr


@pytest.mark.parametrize("form", ["json", "jsonl"])
def test_output_with_errors_fits_the_schema_and_reads_back(form):
    pdfs.save("in/good.pdf", pdfs.articles(2))
    pdfs.save("in/locked.pdf", pdfs.locked(ARTICLE))
    pdfs.save("in/vast.pdf", pdfs.drawn(pdfs.article, size=(14000, 14000)))
    done = layout(
        "detect",
        "in",
        "gone.pdf",
        *WREN,
        "--dpi",
        "80",
        "--text",
        "--format",
        form,
        "-o",
        "out",
        code=1,
    )
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == [
        "in/locked.pdf",
        "in/vast.pdf",
        "gone.pdf",
    ]
    validator = jsonschema.Draft202012Validator(json.loads(layout("schema").stdout))
    saved = Path("out").read_text()
    for record in records(saved):
        validator.validate(record)
    assert not validator.is_valid(
        json.loads(saved.splitlines()[0].replace('"label":"text"', '"label":"prose"'))
    )
    documents = read_results("out")
    assert [d.ok for d in documents] == [True, False, False, False]
    assert (
        "".join(line for d in documents for line in document_lines(d, per_page=form == "jsonl"))
        == saved
    )


def test_standard_input_and_the_environment():
    env = {"LAYOUT_MODEL": "wren", "LAYOUT_PASSWORD": "secret"}
    done = layout("detect", "-", "--direct", "--pages", "2-9", "--coords", "normalized", "--labels", "text",
                  stdin=pdfs.locked(pdfs.articles(3)), env=env)  # fmt: skip
    result = json.loads(done.stdout)
    assert (result["source"], result["page_count"], [p["page"] for p in result["pages"]]) == (
        "-",
        3,
        [2, 3],
    )
    assert {(r["label"], max(r["box"]) < 1) for r in result["pages"][0]["regions"]} == {
        ("text", True)
    }
    assert "secret" not in done.stdout + done.stderr


def test_file_names_stay_text():
    names = ["[bold]é x.pdf", os.fsdecode(b"\xff.pdf"), "new\nline\x1b[31m.pdf"]
    for name in names:
        pdfs.save(f"in/{name}", ARTICLE if "\n" not in name else b"")
    done = layout("detect", "in", *WREN, code=1)
    assert {r["source"] for r in records(done.stdout)} == {
        "in/[bold]é x.pdf",
        "in/\\xff.pdf",
        f"in/{names[2]}",
    }
    assert done.stderr == "layout: in/new\\nline\\x1b[31m.pdf: the file is empty\n"
    assert (
        "in/[bold]é x.pdf" in layout("detect", f"in/{names[0]}", *WREN, "--format", "table").stdout
    )


def test_hints_and_warnings_come_once_and_quiet_drops_them():
    arguments = ("detect", REPORT, "--model", "wren", "--resize", "bicubic", "--dpi", "150")
    hint, warning = layout(*arguments).stderr.splitlines()
    assert "trained with --resize bilinear" in hint
    assert "--antialias" in warning
    assert layout(*arguments, "--quiet").stderr == ""


def test_nothing_to_do_is_no_success():
    pdfs.save("in/notes.txt", b"hello")
    assert "no PDF or image" in layout("detect", "in", *WREN, code=1).stderr


def test_a_failed_run_leaves_the_old_output():
    pdfs.save("out.json", b"old")
    layout("detect", REPORT, "--model", "wren", "--output", "out.json", code=2)
    layout("detect", pdfs.save("a.pdf", ARTICLE), *WREN, "--output", "a.pdf", code=2)
    assert (Path("out.json").read_bytes(), Path("a.pdf").read_bytes()) == (b"old", ARTICLE)


def test_a_closed_pipe_ends_quietly():
    with start(
        "detect", pdfs.save("long.pdf", pdfs.articles(200)), *WREN, "--format", "jsonl"
    ) as process:
        assert json.loads(process.stdout.readline())["page"] == 1
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_full_disk_is_a_clear_error():
    with open("/dev/full", "wb") as full:
        done = subprocess.run(
            [*LAYOUT, "detect", REPORT, *WREN], stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr) == (
        1,
        b"layout: cannot write standard output: no space left on device\n",
    )


@pytest.mark.parametrize(
    ("ending", "cause"),
    [("- <&-", "empty"), ('"$0" >&-', "closed"), ('"$0" -o ' + "x" * 300, "too long")],
    ids=["no input", "no output", "long name"],
)
def test_odd_streams_are_clear_errors(ending, cause):
    command = ["sh", "-c", f"{shlex.join([*LAYOUT, 'detect', *WREN])} {ending}", REPORT]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, cause in done.stderr, "internal" in done.stderr) == (1, True, False)


def on_a_terminal(*arguments):
    chunks = []
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*LAYOUT, *arguments], stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(theirs)
        try:
            while chunk := os.read(ours, 65536):
                chunks.append(chunk)
        except OSError:  # how a terminal says that it has closed
            os.close(ours)
    return b"".join(chunks).decode()


def test_a_terminal_gets_indented_json_and_progress():
    assert '\n  "schema": "layoutcli/1"' in on_a_terminal("detect", REPORT, *WREN)
    shown = on_a_terminal("detect", REPORT, *WREN, "--out-dir", "out")
    assert all(part in shown for part in ("2 pages,", "/s,", "left", "1 done (2 pages)"))


@pytest.mark.parametrize(
    "command",
    ["", "detect", "draw", "check", "eval", "sweep", "tensor", "bench", "schema", "models", "models list",
     "models pull", "models inspect", "models verify", "models optimize"],
)  # fmt: skip
def test_help_has_an_example(command):
    assert f"Example: layout {command}" in layout(*command.split(), "--help").stdout


def test_help_imports_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *LAYOUT[1:], "--help"], capture_output=True, text=True
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"cv2", "onnxruntime", "numpy", "pypdfium2", "huggingface_hub"}


def test_version_and_completion():
    assert layout("--version").stdout == f"layout {Detector('wren').settings.version}\n"
    env = {
        "_LAYOUT_COMPLETE": "complete_bash",
        "COMP_WORDS": "layout detect --resize bi",
        "COMP_CWORD": "3",
    }
    assert layout(env=env).stdout.split() == ["bilinear", "bicubic"]
