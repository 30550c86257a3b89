"""Faults, kills and resuming, with real processes."""

import json
import os
import shutil
import signal
import time
from pathlib import Path

import pytest

from layoutcli import Options, Resources, Run, find_inputs
from layoutcli.runners.run import BATCHES_AHEAD
from layoutcli.runners.stream import Job
from tests.support import pdfs
from tests.support.command import (
    WREN,
    cpu_seconds,
    descendants,
    is_running,
    layout,
    records,
    start,
    tree,
    wait_for,
)

WORKER = "layoutcli.runners.worker"
TO_FOLDER = ("detect", "in", *WREN, "--out-dir")
HANGING = pdfs.drawn(pdfs.article, pdfs.hang, pdfs.article)


def make_corpus(count):
    for index in range(count):
        pdfs.save(f"in/{index % 3}/{index}.pdf", pdfs.articles(1 + index % 3, f"Text {index}"))


def results():
    return list(Path("out").rglob("*.pdf.json"))


def codes(pages):
    return [page.get("error", {}).get("code") for page in pages]


def test_a_mixed_folder_gives_every_good_result_and_resumes():
    make_corpus(3)
    for name, data in {
        "cut": pdfs.articles(1)[:500],
        "empty": b"",
        "locked": pdfs.locked(pdfs.articles(1)),
    }.items():
        pdfs.save(f"in/{name}.pdf", data)
    summary = layout(*TO_FOLDER, "out", code=1).stderr.splitlines()[-1]
    assert (
        "3 done (6 pages), 0 skipped as already done, 3 failed (unreadable: 2, password: 1)"
        in summary
    )
    assert len(json.loads(Path("out/2/2.pdf.json").read_text())["pages"]) == 3

    untouched = Path("out/0/0.pdf.json").stat().st_ino
    pdfs.save("in/1/1.pdf", pdfs.articles(1, "Changed"))
    Path("out/2/2.pdf.json").write_text('{"schema": "layoutcli/1", "sou')
    again = layout(
        "detect", "in", "--resize", "bilinear", "--out-dir", "out", "--password", "secret", code=1
    )
    assert "3 done (5 pages), 1 skipped as already done, 2 failed" in again.stderr
    assert "heron" not in again.stderr
    assert Path("out/0/0.pdf.json").stat().st_ino == untouched


def test_other_settings_need_overwrite():
    make_corpus(1)
    layout(*TO_FOLDER, "out")
    before = tree("out")
    assert "raw was False, is True" in layout(*TO_FOLDER, "out", "--raw", code=2).stderr
    assert "1 skipped" in layout(*TO_FOLDER, "out", "--workers", "3").stderr
    assert tree("out") == before
    layout(*TO_FOLDER, "out", "--raw", "--overwrite")
    assert json.loads(results()[0].read_text())["settings"]["raw"]


def test_a_recorded_model_never_falls_back():
    make_corpus(1)
    layout(*TO_FOLDER, "out")
    manifest = Path("out/.layoutcli-folder")
    manifest.write_text(manifest.read_text().replace('"wren"', '"heron"'))
    assert (
        "heron is not cached"
        in layout("detect", "in", "--resize", "bilinear", "--out-dir", "out", code=3).stderr
    )


def test_equal_names_from_separate_runs_keep_their_own_results():
    for folder in "ab":
        layout(
            "detect",
            pdfs.save(f"{folder}/x.pdf", pdfs.articles(1, folder)),
            *WREN,
            "--out-dir",
            "out",
        )
    assert "2 skipped" in layout("detect", "b/x.pdf", "a/x.pdf", *WREN, "--out-dir", "out").stderr
    assert sorted(json.loads(path.read_text())["source"] for path in Path("out").glob("x*")) == [
        "a/x.pdf",
        "b/x.pdf",
    ]


def test_a_list_of_files_to_markdown():
    make_corpus(2)
    layout(
        "detect",
        "--files-from",
        "-",
        *WREN,
        "--out-dir",
        "out",
        "--format",
        "markdown",
        stdin=b"in/1/1.pdf\0",
    )
    assert Path("out/in/1/1.pdf.md").read_text().startswith("## Text 1 number 1\n")


def test_markdown_left_behind_by_a_json_run_is_renewed():
    for name, flags in (
        ("Old", "--format=markdown"),
        ("New", "--text"),
        ("New", "--format=markdown"),
    ):
        pdfs.save("in/a.pdf", pdfs.articles(1, name))
        layout(*TO_FOLDER, "out", flags)
    assert "New number 1" in Path("out/a.pdf.md").read_text()


def test_output_does_not_depend_on_workers_or_threads():
    make_corpus(4)
    pdfs.save("in/0/long.pdf", pdfs.articles(20))
    outputs = [
        layout("detect", "in", *WREN, "--text", "--workers", n, "--threads", t).stdout
        for n, t in ("12", "31")
    ]
    assert outputs[0] == outputs[1]
    assert [page["page"] for page in records(outputs[0])[2]["pages"]] == list(range(1, 21))


def test_batches_give_the_same_pages(detector):
    path = pdfs.save("a.pdf", pdfs.articles(5))
    with Run(
        find_inputs([path]), detector.options, "wren", resources=Resources(workers=1, batch=3)
    ) as run:
        assert list(run.documents()) == [detector.detect_document(path)]


def test_a_slow_reader_holds_back_the_work():
    taken = []
    inputs = find_inputs([pdfs.save("a.pdf", pdfs.articles(1))] * 500)
    with Run(inputs, Options(resize="bilinear"), "wren", resources=Resources(workers=1)) as run:
        steps = run.steps(Job(taken.append(item) or item) for item in inputs)
        next(steps)
        time.sleep(0.5)
        next(steps)
    assert 2 <= len(taken) <= 2 * BATCHES_AHEAD  # so many are sent, and as many more opened


def test_killed_at_several_moments_then_resumed_gives_the_same_bytes():
    make_corpus(15)
    layout(*TO_FOLDER, "whole")
    for enough in (0, 1, 5, 10):
        with start(*TO_FOLDER, "out") as process:
            workers = wait_for(
                lambda n=enough: len(results()) >= n and descendants(process.pid, WORKER)
            )
            process.kill()
        wait_for(lambda pids=workers: not any(map(is_running, pids)), 10)
    assert len(results()) < 15
    pdfs.save(f"out/0/.layout-tmp-{process.pid}-00", b"half a result")
    layout(*TO_FOLDER, "out")
    assert tree("out") == tree("whole")


def test_a_hanging_page_costs_only_itself_and_is_retried_alone():
    pdfs.save("in/a.pdf", HANGING)
    layout(*TO_FOLDER, "out", "--page-timeout", "3", code=1)
    saved = json.loads(results()[0].read_text())
    assert codes(saved["pages"]) == [None, "timeout", None]
    saved["pages"][0]["regions"] = []  # a mark that only a kept page would still carry
    results()[0].write_text(json.dumps(saved))
    assert "page 2: not done" in layout(*TO_FOLDER, "out", "--page-timeout", "1", code=1).stderr
    assert json.loads(results()[0].read_text())["pages"][0]["regions"] == []


def test_a_hang_in_a_batch_costs_only_its_page():
    resources = Resources(workers=1, batch=3, page_timeout=1.5)
    with Run(
        find_inputs([pdfs.save("a.pdf", HANGING)]),
        Options(direct=True),
        "wren",
        resources=resources,
    ) as run:
        assert [page.error and page.error.code for page in next(run.documents()).pages] == [
            None,
            "timeout",
            None,
        ]


def stuck_worker(process):
    """The pid of the worker, once it is well into the hanging page."""
    assert json.loads(process.stdout.readline())["page"] == 1
    (worker,) = descendants(process.pid, WORKER)
    spent = cpu_seconds(worker)
    wait_for(lambda: cpu_seconds(worker) > spent + 0.3)
    return worker


ONE_WORKER = ("detect", "a.pdf", *WREN, "--format", "jsonl", "--workers", "1")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSEGV])
def test_a_killed_worker_costs_only_its_page(how):
    pdfs.save("a.pdf", HANGING)
    with start(*ONE_WORKER) as process:
        os.kill(stuck_worker(process), how)
        assert codes(records(process.stdout.read())) == ["crash", None]
    assert process.returncode == 1


def test_a_greedy_page_costs_only_itself():
    def vast(canvas):
        canvas.setPageSize((12000, 12000))
        pdfs.article(canvas)

    pdfs.save(
        "a.pdf",
        pdfs.drawn(pdfs.article, vast, lambda c: (c.setPageSize(pdfs.SIZE), pdfs.article(c))),
    )
    done = layout(*ONE_WORKER, "--dpi", "72", "--page-memory", "200MB", code=1)
    assert codes(records(done.stdout)) == [None, "memory", None]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_no_worker(how):
    pdfs.save("a.pdf", HANGING)
    with start(*ONE_WORKER) as process:
        worker = stuck_worker(process)
        process.send_signal(how)
        assert process.wait(20) in (128 + how, -signal.SIGKILL)  # long before the page would end
        assert process.stderr.read() == b""
    wait_for(lambda: not is_running(worker), 10)


def test_a_signal_leaves_no_partial_file():
    pdfs.save("a.pdf", HANGING)
    with start(*ONE_WORKER, "--output", "out/a.jsonl") as process:
        wait_for(lambda: any(tree("out").values()))
        process.terminate()
    assert tree("out") == {}


def test_one_page_starts_one_worker():
    pdfs.save("a.pdf", pdfs.articles(9))
    with Run(
        find_inputs(["a.pdf"]),
        Options(direct=True, pages="4"),
        "wren",
        resources=Resources(workers=8),
    ):
        assert len(descendants(os.getpid(), WORKER)) == 1


def test_an_unwritable_folder_is_a_clear_error():
    make_corpus(1)
    pdfs.save("file", b"")
    (line,) = layout(*TO_FOLDER, "file/out", code=1).stderr.splitlines()
    assert "cannot write file/out" in line


def test_ray_resumes_to_the_same_files_also_when_an_actor_is_killed():
    make_corpus(24)
    pdfs.save("in/empty.pdf", b"")
    layout(*TO_FOLDER, "local", code=1)
    shutil.copytree("local", "out")
    for lost in ("out/1", "out/2"):
        shutil.rmtree(lost)
    with start(*TO_FOLDER, "out", "--engine", "ray", "--workers", "2") as process:
        wait_for(lambda: len(results()) > 8)
        os.kill(wait_for(lambda: descendants(process.pid, "ray::PageActor"))[0], signal.SIGKILL)
        assert len(results()) < 20
        started = descendants(process.pid)
        printed, said = process.communicate()
    assert (printed, process.returncode) == (b"", 1)
    assert b"16 done (40 pages), 8 skipped" in said
    assert tree("out") == tree("local")
    wait_for(lambda: not any(map(is_running, started)), 30)
