"""An output folder never loses or mixes finished results."""

import json
import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from layoutcli import (
    Document,
    Notice,
    Options,
    Page,
    Region,
    Resources,
    Run,
    Settings,
    UsageError,
    find_inputs,
    read_results,
)
from layoutcli.files import sha256_if_readable
from layoutcli.runners.folder import OutputFolder
from tests.support import pdfs
from tests.support.command import WREN, layout, records, start, tree, wait_for

SETTINGS = Settings(
    model="wren", model_sha256="a" * 64, device="cpu", options=Options(resize="bilinear", text=True)
)
NEWER = replace(SETTINGS, model_sha256="b" * 64)
TIMEOUT = Notice("timeout", "not done")


def result_of(job, settings, failing=()):
    """Two pages that hold the file's own bytes as their text, in place of a model's work."""
    item, digest = job.input, sha256_if_readable(job.input.path)
    if digest is None:
        return Document(item.source, error=Notice("not_found", "no such file"))
    regions = (
        Region(
            id=0,
            label="text",
            score=1.0,
            box=(0.0, 0.0, 9.0, 9.0),
            order=0,
            text=item.path.read_text(),
        ),
    )
    made = (
        Page(n, error=TIMEOUT) if n in failing else Page(n, 9.0, 9.0, regions=regions)
        for n in (1, 2)
    )
    pages = tuple(job.kept.get(page.page, page) for page in made)
    return Document(item.source, digest, 2, settings, pages)


def fill(*names, cwd=".", out="out", settings=SETTINGS, failing=(), **arguments):
    """A run into the folder. Gives the sources that it worked on."""
    home, skipped = os.getcwd(), []
    folder = OutputFolder(Path(out).absolute(), **arguments)
    os.chdir(cwd)
    try:
        folder.begin(settings)
        jobs = list(folder.jobs(find_inputs(names or "."), settings, skipped.append))
        for job in jobs:
            folder.write(job.input, result_of(job, settings, failing))
    finally:
        os.chdir(home)
    return [job.input.source for job in jobs if job.input not in skipped]


def texts(out="out"):
    saved = (read_results(path)[0] for path in Path(out).rglob("*.json"))
    return sorted(document.pages[0].regions[0].text for document in saved)


def make(**files):
    for name, text in files.items():
        pdfs.save(f"{name.replace('_', '/')}.pdf", text.encode())


@pytest.mark.parametrize("overwrite", [False, True])
def test_unreachable_inputs_keep_their_results(overwrite):
    make(in_a="first", elsewhere_b="")
    fill("a.pdf", cwd="in", form="markdown")
    before = tree("out")
    fill("a.pdf", cwd="elsewhere", form="markdown", overwrite=overwrite)
    os.rename("in", "unmounted")
    fill("in/a.pdf", form="markdown", overwrite=overwrite)
    assert tree("out") == before
    assert b"first" in before["a.pdf.md"]


def test_a_page_that_fails_now_keeps_its_earlier_result():
    make(in_a="first")
    fill("in")
    before = tree("out")
    fill("in", overwrite=True, failing=[2])
    make(in_a="changed")
    fill("in", failing=[1, 2])
    assert tree("out") == before
    fill("in", failing=[2])
    assert texts() == ["changed"]


def test_equal_names_in_two_working_folders_are_two_files():
    make(corpus_2023_report="old year", corpus_2024_report="new year")
    for year in ("2023", "2024"):
        assert fill(cwd=f"corpus/{year}") == ["./report.pdf"]
    assert texts() == ["new year", "old year"]

    make(corpus_2024_report="corrected")
    assert [fill(cwd=f"corpus/{year}") for year in ("2024", "2023")] == [["./report.pdf"], []]
    assert texts() == ["corrected", "old year"]

    shutil.copytree("corpus", "moved", copy_function=shutil.copy)
    shutil.rmtree("corpus")
    assert [fill(cwd=f"moved/{year}") for year in ("2024", "2023")] == [[], []]
    make(moved_2023_report="also corrected")
    fill(cwd="moved/2023")
    assert texts() == ["also corrected", "corrected"]


def test_a_file_that_was_archived_keeps_its_result():
    make(y2023_report="old year", y2023_terms="same", y2023_notes="old notes")
    make(y2023_plan="old plan")
    fill(cwd="y2023")
    shutil.rmtree("y2023")
    make(y2024_report="new year", y2024_terms="same")
    fill(cwd="y2024")
    assert texts() == ["new year", "old notes", "old plan", "old year", "same"]


def test_a_corpus_that_moved_with_its_results_still_tells_its_files_apart():
    make(project_2023_report="old year", project_2024_report="new year")
    fill(cwd="project/2023", out="project/out")
    os.rename("project", "renamed")
    make(renamed_2023_report="corrected")
    for year in ("2024", "2023"):
        fill(cwd=f"renamed/{year}", out="renamed/out")
    assert texts("renamed/out") == ["corrected", "new year"]


def test_a_file_that_changed_while_its_corpus_moved_is_the_same_file():
    make(old_a="first", old_sub_b="second", old_sub_c="third")
    fill("old")
    shutil.rmtree("old")
    make(far_new_a="changed", far_new_sub_b="second", far_new_sub_c="third")
    assert fill("far/new") == ["far/new/a.pdf"]
    assert texts() == ["changed", "second", "third"]


def test_a_lone_file_that_changed_in_a_renamed_folder_is_the_same_file():
    make(old_a="first")
    fill("old")
    os.rename("old", "new")
    make(new_a="changed")
    fill("new")
    assert texts() == ["changed"]


def test_a_copy_of_the_corpus_resumes():
    make(old_a="first")
    fill(cwd="old")
    shutil.copytree("old", "copy")
    assert fill(cwd="copy") == []


def test_a_torn_journal_costs_nothing():
    make(one_a="first", two_a="second", two_b="third")
    fill(cwd="one")
    with open("out/.layoutcli-origins", "ab") as journal:
        journal.write(b'7\n{"result": "a.p')
    fill(cwd="two")
    make(one_b="fourth")
    fill(cwd="one")
    assert texts() == ["first", "fourth", "second", "third"]


def test_of_two_runs_that_start_together_one_passes_the_guard():
    first, second = OutputFolder(Path("out")), OutputFolder(Path("out"))
    first.begin(SETTINGS)
    with pytest.raises(UsageError, match="raw was False"):
        second.begin(replace(SETTINGS, options=replace(SETTINGS.options, raw=True)))


def test_two_runs_share_a_folder_without_taking_each_others_names():
    make(one_a="first", two_a="second")
    begun = []
    for name in ("one", "two"):
        folder = OutputFolder(Path("out"))
        folder.begin(SETTINGS)
        begun.append((folder, next(folder.jobs(find_inputs(name), SETTINGS, print))))
    for folder, job in begun:
        folder.write(job.input, result_of(job, SETTINGS))
    assert texts() == ["first", "second"]


def test_a_run_stops_when_another_overwrites_its_folder():
    make(in_a="first")
    folder = OutputFolder(Path("out"))
    folder.begin(SETTINGS)
    (job,) = folder.jobs(find_inputs("in"), SETTINGS, print)
    OutputFolder(Path("out"), overwrite=True).begin(replace(SETTINGS, device="cuda"))
    with pytest.raises(UsageError, match="another run"):
        folder.write(job.input, result_of(job, SETTINGS))


def test_a_folder_resumes_with_a_newer_wren():
    make(in_done="first")
    fill("in", form="markdown")
    make(in_half="second")
    fill("in", form="markdown", failing=[2])
    Path("out/done.pdf.md").write_text("as the earlier version wrote it")
    before, said = tree("out"), []
    make(in_new="third")
    for expected in (["in/half.pdf", "in/new.pdf"], []):
        assert fill("in", settings=NEWER, form="markdown", notify=said.append) == expected
    assert ["earlier wren" in line for line in said] == [True]
    assert all(tree("out")[name] == before[name] for name in ("done.pdf.json", "done.pdf.md"))
    hashes = [read_results(f"out/{n}.pdf.json")[0].settings.model_sha256 for n in ("half", "new")]
    assert hashes == [NEWER.model_sha256] * 2

    os.remove("out/done.pdf.md")
    fill("in", settings=NEWER, form="markdown")
    assert "first" in Path("out/done.pdf.md").read_text()
    assert tree("out")["done.pdf.json"] == before["done.pdf.json"]


@pytest.mark.parametrize(
    "other",
    [{"model": "heron"}, {"card_sha256": "c" * 64}, {"options": Options(resize="nearest")}],
    ids=str,
)
def test_any_other_change_beside_new_weights_is_refused(other):
    OutputFolder(Path("out")).begin(SETTINGS)
    with pytest.raises(UsageError, match="other settings"):
        OutputFolder(Path("out")).begin(replace(NEWER, **other))


def test_text_follows_its_renderer_and_needs_no_new_pages():
    make(in_a="first")
    fill("in", form="chunks", render=lambda _: "long")
    assert fill("in", form="chunks", render=lambda _: "long") == []
    fill("in", form="chunks", render=lambda _: "short", failing=[1, 2])
    assert Path("out/a.pdf.chunks.jsonl").read_text() == "short"


def test_a_file_replaced_in_mid_run_gives_no_page_of_the_other():
    pdfs.save("a.pdf", pdfs.articles(12, "Old"))
    options, resources = Options(direct=True, text=True), Resources(workers=1, threads=1)
    with Run(find_inputs("a.pdf"), options, "wren", resources=resources) as run:
        steps = run.steps()
        pages = [next(steps).done.page]
        os.utime("a.pdf")  # no change of content
        pages.append(next(steps).done.page)
        os.replace(pdfs.save("b.pdf", pdfs.articles(12, "New")), "a.pdf")
        pages += [step.done.page for step in steps]
    assert [page.error for page in pages[:2]] == [None, None]
    assert pages[-1].error.message == "the file changed during the run"
    assert not any("New number" in region.text for page in pages for region in page.regions)


def test_a_file_removed_in_mid_run_is_one_line():
    pdfs.save("a.pdf", pdfs.articles(60))
    with start("detect", "a.pdf", *WREN, "--format", "jsonl", "--workers", "1") as process:
        assert "error" not in json.loads(process.stdout.readline())
        os.remove("a.pdf")
        assert records(process.stdout.read())[-1]["error"]["code"] == "not_found"
        assert process.stderr.read() == b"layout: a.pdf: the file went missing during the run\n"
    assert process.returncode == 1


def test_a_hang_up_leaves_nothing_behind(monkeypatch):
    os.mkdir("out")
    monkeypatch.setenv("TMPDIR", os.path.abspath("out"))
    with (
        open(pdfs.save("a.pdf", pdfs.drawn(pdfs.article, pdfs.hang)), "rb") as piped,
        start("detect", "-", *WREN, "--format=jsonl", "-o", "out/a.jsonl", stdin=piped) as process,
    ):
        wait_for(lambda: sum(name.startswith((".layout", "layout")) for name in tree("out")) == 2)
        process.send_signal(signal.SIGHUP)
        assert process.wait(20) == 129
    assert tree("out") == {}


def test_the_command_names_the_newer_wren_once_and_keeps_what_is_done():
    pdfs.save("in/a.pdf", pdfs.articles(1))
    command = ("detect", "in", *WREN, "--out-dir", "out", "--workers", "1")
    layout(*command)
    digest = read_results("out/a.pdf.json")[0].settings.model_sha256
    for path in (Path("out/a.pdf.json"), Path("out/.layoutcli-folder")):
        path.write_text(path.read_text().replace(digest, "0" * 64))
    pdfs.save("in/b.pdf", pdfs.articles(1))
    upgrade, summary = layout(*command).stderr.splitlines()
    assert "earlier wren" in upgrade
    assert "1 done (1 page), 1 skipped" in summary
    hashes = [read_results(f"out/{name}.pdf.json")[0].settings.model_sha256 for name in "ab"]
    assert hashes == ["0" * 64, digest]
