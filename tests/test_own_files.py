"""No command destroys a user's file, or leaves a result that is not its input's."""

import errno
import fcntl
import hashlib
import json
import os
import random
import shutil
from pathlib import Path

import pytest

from layoutcli import read_results
from layoutcli.runners.folder import OutputFolder
from tests.support import pdfs
from tests.support.command import REPORT, WREN, layout, records, tree
from tests.support.tables import BOLD_HEAD, LOOKS, Drawing
from tests.test_folders import NEWER, SETTINGS, fill, make

FLAGS = (*WREN, "--workers", "1")
STYLE = [*LOOKS["grid"], BOLD_HEAD]


def table_page(word, rows=6, top=150):
    page = Drawing()
    body = [[f"{word} {n}", f"{100 + n}", f"{7 * n}.50"] for n in range(rows)]
    page.table([["Item", "Count", "Price"], *body], STYLE, (60, top), colWidths=120)
    return page


def statement(word, pages=1):
    """Each page has a table of its own, under a heading."""
    drawings = [table_page(word) for _ in range(pages)]
    for number, page in enumerate(drawings, 1):
        page.text(60, 120, f"Orders of {word}, part {'ABC'[number - 1]}", 16, "Helvetica-Bold")
    return pdfs.drawn(*drawings)


def tables(*arguments, **more):
    return layout("tables", *arguments, *FLAGS, "--out-dir", "out", **more)


def listed(folder="out"):
    return json.loads(Path(folder, "index.json").read_text())


@pytest.mark.parametrize("name", ["missing.pdf", "locked.pdf"])
def test_a_run_in_which_nothing_succeeds_keeps_the_old_output(name):
    pdfs.save("locked.pdf", pdfs.locked(pdfs.articles(1)))
    Path("good.md").write_text("# Good")
    layout("detect", name, *FLAGS, "--format", "markdown", "--output", "good.md", code=1)
    assert Path("good.md").read_text() == "# Good"


@pytest.mark.parametrize("name", ["v1.pdf", "no-ending"])
def test_text_is_not_written_over_a_document(name):
    shutil.copy(REPORT, name)
    assert name in layout("detect", "--output", name, REPORT, *FLAGS, code=2).stderr
    assert Path(name).read_bytes() == REPORT.read_bytes()


def test_tables_keep_another_inputs_files_and_retire_their_own():
    pdfs.save("jan/report.pdf", statement("January"))
    pdfs.save("feb/report.pdf", statement("February", pages=2))
    for month in ("jan", "feb"):
        tables(f"{month}/report.pdf")
    pdfs.save("feb/report.pdf", statement("Corrected"))
    tables("feb/report.pdf")
    first_items = [Path("out", e["file"]).read_text().splitlines()[1].split()[0] for e in listed()]
    assert first_items == ["January", "Corrected"]
    assert len(list(Path("out").glob("*.csv"))) == 2


def test_fewer_pages_do_not_cut_a_joined_table():
    pdfs.save("a.pdf", pdfs.drawn(table_page("Bolt", 31, 70), table_page("Nut", 9, 70)))
    tables("a.pdf")
    whole = listed()
    assert [entry["rows"] for entry in whole] == [41]
    tables("a.pdf", "--pages", "1")
    assert listed() == whole
    assert len(Path("out", whole[0]["file"]).read_text().splitlines()) == 41


def test_tables_resume_and_clear_their_temporary_files():
    pdfs.save("in/a.pdf", statement("First"))
    first = tables("in").stdout
    written = os.stat(first.strip())
    pdfs.save("in/b.pdf", statement("Second"))
    left_behind = pdfs.save("out/.layout-tmp-999999999-0a0b0c0d", b"half")
    assert tables("in").stdout == first + first.replace("a.pdf", "b.pdf")
    assert os.stat(first.strip()).st_mtime_ns == written.st_mtime_ns
    assert not left_behind.exists()


def test_crops_leave_somebody_elses_index():
    index = pdfs.save("out/index.jsonl", b'{"id": 1, "title": "My own catalogue"}\n')
    done = layout("draw", REPORT, *FLAGS, "--pages", "1", "--crops", "--out-dir", "out", code=2)
    assert "index.jsonl" in done.stderr
    assert b"My own catalogue" in index.read_bytes()


def test_an_edited_markdown_file_stays_until_overwrite():
    make(in_a="first")
    fill("in", form="markdown")
    Path("out/a.pdf.md").write_text("my notes")
    said = []
    fill("in", form="markdown", notify=said.append)
    make(in_a="second")
    fill("in", form="markdown", notify=said.append)
    assert Path("out/a.pdf.md").read_text() == "my notes"
    assert ["a.pdf.md has been changed" in line for line in said] == [True, True]
    fill("in", form="markdown", overwrite=True)
    assert "second" in Path("out/a.pdf.md").read_text()


def test_an_edit_that_is_put_back_after_overwrite_is_still_the_users():
    make(in_a="first")
    fill("in", form="markdown")
    Path("out/a.pdf.md").write_text("my notes")
    make(in_a="second")
    fill("in", form="markdown", overwrite=True)
    Path("out/a.pdf.md").write_text("my notes")
    fill("in", form="markdown")
    assert Path("out/a.pdf.md").read_text() == "my notes"


def test_an_edited_half_result_is_completed_but_not_begun_again():
    make(in_a="first")
    fill("in", failing=[2])
    result = Path("out/a.pdf.json")
    result.write_text(edited := result.read_text().replace("first", "mended"))
    fill("in", settings=NEWER, failing=[2])
    assert result.read_text() == edited
    fill("in")
    assert [page.regions[0].text for page in read_results(result)[0].pages] == ["mended", "first"]


def test_a_result_that_was_cut_off_is_replaced_unless_it_was_edited_too():
    make(in_a="first")
    fill("in")
    result = Path("out/a.pdf.json")
    whole = result.read_text()
    result.write_text(whole[:40])
    fill("in")
    assert result.read_text() == whole
    result.write_text(edited := whole.replace("first", "mended") + "// checked\n")
    fill("in")
    assert result.read_text() == edited


def test_the_chunks_of_a_changed_input_are_retired():
    make(in_a="first")
    fill("in", form="chunks", render=lambda _: "old chunks")
    make(in_a="second")
    fill("in")
    assert [name for name in tree("out") if not name.startswith(".")] == ["a.pdf.json"]


def test_pictures_inside_the_input_folder_are_no_input():
    pdfs.save("in/a.pdf", REPORT.read_bytes())
    markdown = ("--pages", "1", "--format", "markdown", "--images", "in/figures")
    layout("detect", "in", *FLAGS, *markdown, "--out-dir", "out")
    assert list(Path("in/figures").glob("*.png"))
    later = layout("detect", "in", *FLAGS, "--pages", "1")
    assert [record["source"] for record in records(later.stdout)] == ["in/a.pdf"]


FAULTY_STRUCTURE = """
import layoutcli.structure.document as module
real = module.structure_of
def structure_of(document, *more, **named):
    return 1 / 0 if document.source == "bad.pdf" else real(document, *more, **named)
module.structure_of = structure_of
"""


@pytest.mark.parametrize("flags", [["--structure"], ["--format", "markdown"]], ids=str)
def test_a_fault_in_the_structure_costs_one_document(flags):
    pdfs.save("site/sitecustomize.py", FAULTY_STRUCTURE.encode())
    names = [pdfs.save(f"{name}.pdf", pdfs.articles(1, name)) for name in ("bad", "good")]
    path = os.pathsep.join(["site", *filter(None, [os.environ.get("PYTHONPATH")])])
    done = layout("detect", *names, *FLAGS, *flags, env={"PYTHONPATH": path}, code=1)
    assert "good number 1" in done.stdout
    assert done.stderr.startswith("layout: bad.pdf: internal error: ZeroDivisionError")


def test_a_resumed_run_repeats_the_warnings_of_what_it_skips():
    pdfs.save("a.pdf", pdfs.articles(1))
    command = ("detect", "a.pdf", *FLAGS, "--dpi", "200", "--out-dir", "out")
    first, again = (layout(*command).stderr.splitlines() for _ in range(2))
    assert "skips pixels" in first[0]
    assert (again[0], "1 skipped" in again[1]) == (first[0], True)


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_folder_works_where_flock_is_refused(monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", refuse)
    make(in_a="first")
    assert [fill("in"), fill("in")] == [["in/a.pdf"], []]
    assert OutputFolder(Path("out")).recorded == SETTINGS


class Office:
    """Inputs that change, a user who writes in the output folders, and the commands between."""

    INPUTS = ("jan/report.pdf", "feb/report.pdf")
    COMMANDS = (
        ("detect", "--out-dir", "out", "--format", "markdown"),
        ("detect", "--out-dir", "out", "--format", "chunks"),
        ("detect", "--out-dir", "out", "--text"),
        ("tables", "--out-dir", "out"),
        ("tables", "--out-dir", "out", "--pages", "1"),
        ("draw", "--out-dir", "out", "--crops", "--labels", "table"),
    )

    def __init__(self, seed):
        self.dice, self.users_files, self.words = random.Random(seed), {}, {}
        self.last_read = {}  # by command and input: the hash of the version that it last saw
        for name in self.INPUTS:
            self.change_input(name)

    def change_input(self, name):
        word = f"Edition{'abcdefghijklmnopqrstuvwxyz'[len(self.words)]}"
        data = self.users_files[name] = statement(word, self.dice.choice([1, 2]))
        self.words[hashlib.sha256(data).hexdigest()] = word
        pdfs.save(name, data)

    def edit_an_output(self):
        made = sorted(p for p in Path("out").glob("*") if p.suffix in (".md", ".csv", ".png"))
        if made:
            path = self.dice.choice(made)
            self.users_files[str(path)] = pdfs.save(path, path.read_bytes() + b"!").read_bytes()

    def step(self):
        name = self.dice.choice(self.INPUTS)
        if self.dice.random() < 0.5:
            self.change_input(name)
        if self.dice.random() < 0.4:
            self.edit_an_output()
        command, *flags = self.dice.choice(self.COMMANDS)
        layout(command, name, *flags, *FLAGS)
        self.last_read[command, name] = hashlib.sha256(self.users_files[name]).hexdigest()

    def listed_files(self):
        """Each with its command, and its input's name and hash."""
        for path in Path("out").glob("*.pdf*.json"):
            (saved,) = read_results(path)
            for each in (path, path.with_suffix(".md"), path.with_suffix(".chunks.jsonl")):
                if each == path or each.exists():
                    yield each, "detect", saved.source, saved.source_sha256
        crops = Path("out/index.jsonl")
        entries = [("draw", e) for e in records(crops.read_text() if crops.exists() else "")]
        entries += [("tables", e) for e in (listed() if os.path.exists("out/index.json") else ())]
        for command, entry in entries:
            yield Path("out", entry["file"]), command, entry["source"], entry["source_sha256"]

    def check(self):
        assert {name: Path(name).read_bytes() for name in self.users_files} == self.users_files
        found = list(self.listed_files())
        assert {(command, source) for _, command, source, _ in found} >= {
            key for key in self.last_read if key[0] == "detect"
        }
        for path, command, source, sha256 in found:
            assert (path.is_file(), sha256) == (True, self.last_read[command, source])
            if path.suffix != ".png" and str(path) not in self.users_files:
                assert self.words[sha256] in path.read_text()


@pytest.mark.parametrize("seed", [1, 2])
def test_any_sequence_of_commands_keeps_the_users_files_and_lists_only_what_is_current(seed):
    office = Office(seed)
    for _ in range(10):
        office.step()
        office.check()
