"""`layout tag`, as it is run."""

import json
import shutil
from pathlib import Path

import pytest

from layoutcli.tagging.seal import is_sealed
from tests.support import pdfs, scans
from tests.support.command import REPORT, WREN, layout
from tests.support.tags import Tags, pixels


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_folder_is_tagged_and_resumed_and_the_users_changes_stay():
    pdfs.save("in/report.pdf", REPORT.read_bytes())
    pdfs.save("in/deep/a.pdf", pdfs.articles(1))
    pdfs.save("in/scan.png", scans.png(scans.scan(pdfs.article)))
    command = ("tag", "in", *WREN, "--workers", "1", "--out-dir", "out")
    first = layout(*command, code=1)
    assert first.stdout.split() == ["out/deep/a.pdf", "out/report.pdf"]
    assert "layout: in/scan.png: not a PDF, and only a PDF can be tagged\n" in first.stderr
    assert (
        "to do: in/deep/a.pdf: PDF/UA needs these fonts to be embedded: Helvetica-Bold"
        in first.stderr
    )
    data = Path("out/report.pdf").read_bytes()
    assert pixels(data) == pixels(REPORT.read_bytes())
    assert {"H1", "P", "L", "Table", "Figure"} <= {role for role, *_ in Tags(data).outline}

    written = Path("out/report.pdf").stat().st_mtime_ns
    again = layout(*command, code=1)
    assert (again.stdout, sorted(again.stderr.splitlines())) == (
        first.stdout,
        sorted(first.stderr.splitlines()),
    )
    assert Path("out/report.pdf").stat().st_mtime_ns == written

    Path("out/deep/a.pdf").write_bytes(b"mine")
    other = layout("tag", "in/deep", "--language", "cy", *WREN, "--out-dir", "out/deep")
    assert (other.stdout, Path("out/deep/a.pdf").read_bytes()) == ("", b"mine")


def test_output_from_corrections_replaces_only_our_own_unchanged_file():
    pdfs.save("a.pdf", pdfs.articles(1))
    regions = [{"label": "section_header", "box": [60, 80, 300, 108]}]
    result = {
        "schema": "layoutcli/1",
        "source": "a.pdf",
        "pages": [{"page": 1, "regions": regions}],
    }
    Path("fixed.json").write_text(json.dumps(result))
    command = ("tag", "a.pdf", "--from", "fixed.json", "--output", "b.pdf")
    layout(*command)
    data = Path("b.pdf").read_bytes()
    assert Tags(data).outline[0] == ("H1", "Part number 1 ")
    assert is_sealed(data)
    assert not is_sealed(data.replace(b"1.7", b"1.6", 1))

    shutil.copy("b.pdf", "tagged.pdf")
    refused = layout("tag", "tagged.pdf", *WREN, "--output", "b.pdf", code=1)
    assert (
        refused.stderr
        == "layout: tagged.pdf: the PDF has tags already: --replace-tags replaces them\n"
    )
    assert Path("b.pdf").read_bytes() == data

    Path("b.pdf").write_bytes(data + b"%mine\n")
    assert "has been changed: --overwrite" in layout(*command, code=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--output", "./a.pdf", "--overwrite"], "is one of the inputs"),
        (["--out-dir", ".", "--overwrite"], "the copy would replace a.pdf"),
        (["--output", "b.pdf", "--pages", "1"], "cannot take --pages"),
        (["--output", "b.pdf", "--language", "English"], "give a tag such as en"),
        ([], "--output FILE or --out-dir FOLDER"),
    ],
)
def test_wrong_usage_writes_nothing(arguments, cause):
    path = pdfs.save("a.pdf", data := pdfs.articles(1))
    assert cause in layout("tag", "a.pdf", *WREN, *arguments, code=2).stderr
    assert (list(Path().iterdir()), path.read_bytes()) == ([path], data)
