"""Runs the product and its peers on the same pages, and prints the ratios as Markdown."""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import pypdfium2 as pdfium

from benchmarks import peers, product, scoring
from benchmarks.stages import stage_ms
from layoutcli import Detector, Options, find_inputs
from layoutcli import markdown as markdown_of
from layoutcli.models.card_file import card_text
from layoutcli.quality.dataset import read_dataset
from layoutcli.quality.optimize import sample_pages, write_int8
from layoutcli.quality.tensor_bench import bench_tensor
from layoutcli.runners.resources import usable_cpus

WREN = Options(resize="bilinear", text=True, ocr="off")  # the peers read no scans either
HERON = replace(WREN, antialias=True)
ROOT = Path(__file__).parents[1]
FILES_EACH, TRIAL_PAGES_EACH = 3, 4  # for each core
Ratios = dict[str, str]
T = TypeVar("T")


def heron_shaped_cards(work: Path, files: list[str]) -> tuple[str, str]:
    """In float32 and in int8. Random weights agree with nothing, so the accuracy gate is left out."""
    plain, small = work / "heron-shaped.toml", work / "heron-shaped-int8.toml"
    if not plain.exists():
        from models.heron_shaped import write_heron_shaped

        write_heron_shaped(plain)
    if not small.exists():
        model = Detector(plain).model
        pages = list(sample_pages(find_inputs(files[:2]).files, model, HERON, print))[:2]
        small.write_text(
            card_text(write_int8(model, pages, small.with_suffix(".onnx").absolute()).card)
        )
    return str(plain), str(small)


@dataclass
class Contender:
    label: str
    measure: Callable[[], tuple[float, list[Any]]]  # seconds for all, and what each gave
    seconds: float = math.inf  # its best turn
    results: list[Any] = field(default_factory=list)


def pages_of(files: list[str]) -> list[peers.PageRef]:
    return [(file, index) for file in files for index in range(len(pdfium.PdfDocument(file)))]


def spread(items: list[T], count: int) -> list[T]:
    return items[:: max(1, len(items) // count)][:count]


def peer(name: str, pages: list[peers.PageRef]) -> Contender:
    """All cores as threads, or as processes: whichever is faster on a sample."""
    cpus = usable_cpus()
    # Each page once for each core, so that no process waits for another's slow last page.
    sample = [page for page in spread(pages, TRIAL_PAGES_EACH) for _ in range(cpus)]
    processes, threads = min(
        {(1, cpus), (cpus, 1)}, key=lambda shape: peers.run(name, sample, *shape)[0]
    )
    label = f"{name}, {processes} x {threads} threads"
    return Contender(label, partial(peers.run, name, pages, processes, threads))


def ours(label: str, model: str, files: list[str], options: Options) -> Contender:
    return Contender(f"layoutcli, {label}", partial(product.regions, model, files, options))


def race(turns: int, *contenders: Contender) -> tuple[Contender, ...]:
    """Turns keep a busy minute from deciding a ratio."""
    for contender in contenders * turns:
        seconds, contender.results = contender.measure()
        contender.seconds = min(contender.seconds, seconds)
    return contenders


def print_race(
    files: list[str],
    contenders: Sequence[Contender],
    measures: Sequence[str] = (),
    score: Callable[[list[Any]], list[str]] = lambda _: [],
) -> None:
    count = len(pages_of(files))
    rows = [
        [c.label, count, f"{1000 * c.seconds / count:.1f}", *(score(c.results) if measures else ())]
        for c in contenders
    ]
    scoring.print_table(["Tool", "Pages", "ms a page", *measures], rows)


def against(one: Contender, other: Contender) -> str:
    ratio = other.seconds / one.seconds
    return f"{ratio:.2f}x faster" if ratio >= 1 else f"{1 / ratio:.2f}x slower"


def regions(args: argparse.Namespace, files: list[str]) -> Ratios:
    pages = pages_of(files)
    wren, with_text, mupdf, rapid, lite = contenders = race(
        args.turns,
        ours("wren", "wren", files, replace(WREN, text=False)),
        ours("wren, with --text", "wren", files, WREN),
        *(peer(name, pages) for name in peers.DETECTORS),
    )

    def score(results: list[Any]) -> list[str]:
        found = dict(zip(pages, results, strict=True))
        return [f"{scoring.evaluation(read_dataset(args.pages), found).overall.f1:.3f}"]

    print_race(files, contenders, ["F1"] if (args.pages / "truth.json").exists() else [], score)
    return {
        "Regions against PyMuPDF Layout": against(wren, mupdf),
        "Regions with their text against PyMuPDF Layout": against(with_text, mupdf),
        "Regions against RapidLayout": against(wren, rapid),
        "Regions against liteparse": against(wren, lite),
    }


def markdown(args: argparse.Namespace, files: list[str]) -> Ratios:
    """Without OCR, in any of the tools."""

    def our_texts() -> tuple[float, list[str]]:
        seconds, results = product.to_markdown(files)
        return seconds, [text for _, text in results]

    def score(texts: list[str]) -> list[str]:
        scores = scoring.markdown_scores(args.markdown_scorer, args.pages, files, texts)
        return [f"{scores[measure]:.3f}" for measure in scoring.MARKDOWN_MEASURES]

    wren, mupdf, lite = contenders = race(
        args.turns,
        Contender("layoutcli, wren, to Markdown", our_texts),
        *(peer(name, [(file, 0) for file in files]) for name in peers.CONVERTERS),
    )
    print_race(files, contenders, scoring.MARKDOWN_MEASURES if args.markdown_scorer else (), score)
    return {
        "Markdown against pymupdf4llm": against(wren, mupdf),
        "Markdown against liteparse": against(wren, lite),
    }


def olmocr(args: argparse.Namespace, files: list[str]) -> Ratios:
    """With each tool's OCR, which takes minutes: so once, and with a process for each core."""
    seconds, results = product.to_markdown(files, ocr="auto", furniture="drop")
    runs = {
        "layoutcli, --furniture drop": (seconds, [text for _, text in results]),
        "layoutcli, its defaults": (seconds, [markdown_of(document) for document, _ in results]),
    }
    for name in peers.WITH_OCR:
        runs[name] = peers.run(name, [(file, 0) for file in files], usable_cpus(), 1)
    rows, measures = [], list[str]()
    for name, (spent, texts) in runs.items():
        scores = scoring.markdown_scores(args.olmocr_scorer, args.pages, files, texts)
        rows.append([name, f"{1000 * spent / len(files):.0f}", *scores.values()])
        measures = list(scores)
    scoring.print_table(["Tool", "ms a page", *measures], rows)
    return {}


def stages(args: argparse.Namespace, files: list[str]) -> Ratios:
    """On one core, for this checkout and an earlier one."""
    checkouts = {"This checkout": ROOT} | ({"Earlier": args.earlier} if args.earlier else {})
    times = stage_ms(list(checkouts.values()), files * args.turns)
    rows = [[stage, *(f"{ms.get(stage, 0):.1f}" for ms in times)] for stage in times[0]]
    scoring.print_table(["Stage, ms a page", *checkouts], rows)
    if not args.earlier:
        return {}
    now, before = (ms["text"] + ms["refine"] for ms in times)
    figure = f"{before / now:.2f}x ({now:.1f} ms, was {before:.1f})"
    return {"Text and refinement against the earlier checkout": figure}


def start_up(args: argparse.Namespace, files: list[str]) -> Ratios:
    fill = next(fill for fill in bench_tensor() if fill.method.startswith("layoutcli"))
    page, imports = product.start_up()
    return {
        "A normalised tensor against copying it": f"{fill.times_copy}x ({fill.ms:.2f} ms)",
        "One page, whole process, against the imports": f"{page / imports:.2f}x ({page:.2f} s)",
    }


def long(args: argparse.Namespace, files: list[str]) -> Ratios:
    counts = args.long // 10, args.long
    (short_time, short_mb), (long_time, long_mb) = (
        product.long_document(files, count, args.work) for count in counts
    )
    name = f"{counts[1]} pages against {counts[0]}"
    return {
        f"{name}: time": f"{long_time / short_time:.1f}x",
        f"{name}: peak memory": f"{long_mb / short_mb:.2f}x ({long_mb:.0f} MB)",
    }


def heron(args: argparse.Namespace, files: list[str]) -> Ratios:
    few = spread(files * math.ceil(args.slow_files / len(files)), args.slow_files)
    plain, small = heron_shaped_cards(args.work, few)
    wren, on_torch, in_float, in_int8 = contenders = race(
        args.turns,
        ours("wren", "wren", few, WREN),
        peer(peers.ON_TORCH, pages_of(few)),
        ours("heron-shaped float32 (timing only)", plain, few, HERON),
        ours("heron-shaped int8 (timing only)", small, few, HERON),
    )
    print_race(few, contenders)
    return {
        "wren against heron's architecture on torch": against(wren, on_torch),
        "heron-shaped float32 against torch": against(in_float, on_torch),
        "heron-shaped int8 against torch": against(in_int8, on_torch),
    }


JOBS = {job.__name__: job for job in (regions, markdown, olmocr, stages, start_up, long, heron)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of PDFs; with truth.json, F1 is shown")
    parser.add_argument("--work", type=Path, required=True, help="for the files that it builds")
    usual = [job for job in JOBS if job not in ("olmocr", "heron")]
    parser.add_argument(
        "--jobs", nargs="+", choices=JOBS, default=usual, help="default: all but olmocr and heron"
    )
    parser.add_argument("--markdown-scorer", type=Path, help=scoring.SCORER_HELP)
    parser.add_argument("--olmocr-scorer", type=Path, help="likewise, for the job olmocr")
    parser.add_argument("--earlier", type=Path, help="another checkout, to compare the stages with")
    parser.add_argument("--limit", type=int, help="only so many files, evenly spread")
    parser.add_argument("--slow-files", type=int, default=12, help="how many the large model gets")
    parser.add_argument("--long", type=int, default=2000, help="pages of the long document")
    parser.add_argument("--turns", type=int, default=2, help="how often each tool is timed")
    args = parser.parse_args()
    if "olmocr" in args.jobs and (args.limit or not args.olmocr_scorer):
        parser.error("the job olmocr needs --olmocr-scorer, and all of the set's pages")
    files = [str(path.absolute()) for path in sorted(args.pages.rglob("*.pdf"))]
    if not files:
        parser.error(f"no PDF in {args.pages}")
    files = spread(files, args.limit or len(files))
    files *= math.ceil(FILES_EACH * usable_cpus() / len(files))  # to keep every core busy
    args.work.mkdir(parents=True, exist_ok=True)
    ratios: Ratios = {}
    for job in args.jobs:
        ratios |= JOBS[job](args, files)
    if ratios:
        scoring.print_table(["Measure", "Ratio"], list(ratios.items()))


if __name__ == "__main__":
    main()
