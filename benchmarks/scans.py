"""Draws a labelled set of born-digital pages to images, and measures what is got back from them."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from layoutcli import Detector, Page
from layoutcli.arrays import Pixels
from layoutcli.pages.frame import Frame, as_boxes, turned
from layoutcli.pages.source import open_source
from layoutcli.pages.upright import Pose
from layoutcli.quality.dataset import Dataset, TruePage, read_dataset
from layoutcli.quality.evaluate import evaluate

T = TypeVar("T")
ROOT = Path(__file__).parents[1]
DPI = 200
FLAGS = "--model wren --resize bilinear --antialias --workers 1 --threads 1 --text --ocr auto --format jsonl"
SKEW = 3.0  # degrees
REPEATS = 2
PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
detector_with = partial(Detector, "wren", resize="bilinear", antialias=True, threads=1)


def scan_of(true: TruePage) -> Pixels:
    with closing(open_source(true.path)) as source, source.page(true.page) as page:
        return page.pixels(page.frame.scaled(DPI / 72))


def as_file(pixels: Pixels) -> bytes:
    return cv2.imencode(".png", pixels[..., ::-1])[1].tobytes()


def timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    started = time.process_time()
    return work(*arguments), time.process_time() - started


def image_page(detector: Detector, data: bytes) -> Page:
    return next(detector.detect(data))


def pdf_page(detector: Detector, true: TruePage) -> Page:
    return next(detector.detect(true.path, pages=str(true.page)))


def _turned_back(page: Page, degrees: int) -> Page:
    boxes = turned([region.box for region in page.regions], (page.width, page.height), -degrees)
    regions = [replace(r, box=box) for r, box in zip(page.regions, as_boxes(boxes), strict=True)]
    width, height = (page.height, page.width) if degrees % 180 else (page.width, page.height)
    return replace(page, width=width, height=height, regions=tuple(regions))


def _skewed(true: TruePage, degrees: float) -> TruePage:
    """Its boxes as they lie on a scan that is turned this far clockwise."""
    pose = Pose(Frame((0, 0, *true.size)), skew=-degrees)
    regions = (replace(r, boxes=tuple(as_boxes(pose.to_displayed(r.boxes)))) for r in true.regions)
    return replace(true, regions=tuple(regions))


def orientation(dataset: Dataset) -> dict[str, str]:
    detector = detector_with()
    upright, lying, crooked, errors = {}, {}, {}, []
    righted = 0
    for index, true in enumerate(dataset.pages):
        scan, skew = scan_of(true), SKEW * (-1) ** index
        upright[true] = image_page(detector, as_file(scan))
        for degrees in (90, 180, 270):
            page = image_page(detector, as_file(np.rot90(scan, -degrees // 90)))
            righted += page.turned == 360 - degrees
            lying[true, degrees] = _turned_back(page, degrees)
        aslant = Pose(Frame((0, 0, *true.size)), skew=skew).pixels(scan)
        crooked[_skewed(true, skew)] = page = image_page(detector, as_file(aslant))
        errors.append(abs(page.skew + skew))

    def f1(pages: dict[TruePage, Page]) -> str:
        chosen = replace(dataset, pages=tuple(pages))
        return f"{evaluate(chosen, pages.get, with_map=False).overall.f1:.3f}"

    count = len(upright)
    by_turn = (f1({true: lying[true, degrees] for true in upright}) for degrees in (90, 180, 270))
    return {
        "Turned pages set upright": f"{righted} of {3 * count}",
        "Upright pages turned": f"{sum(bool(p.turned) for p in upright.values())} of {count}",
        "Level pages given a skew": f"{sum(bool(p.skew) for p in upright.values())} of {count}",
        f"Skew of {SKEW:g} degrees found within 0.2": f"{sum(e <= 0.2 for e in errors)} of {count}",
        "Layout F1, upright": f1(upright),
        "Layout F1, turned by 90, 180, 270": ", ".join(by_turn),
        "Layout F1, skewed": f1(crooked),
    }


def _counted(texts: Iterable[str | None]) -> Counter[str]:
    text = unicodedata.normalize("NFKC", " ".join(text or "" for text in texts))
    return Counter(text.translate(PLAIN_MARKS).split())


def _agreement(pairs: list[tuple[Counter[str], Counter[str]]]) -> str:
    right = sum((found & true).total() for found, true in pairs)
    found, true = (sum(words.total() for words in side) for side in zip(*pairs, strict=True))
    return f"{2 * right / (found + true):.3f} ({right / found:.3f}, {right / true:.3f})"


def _run(command: list[str], **environment: str) -> tuple[str, float]:
    """What it printed, and the processor time of all its processes."""
    before = os.times()
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    after = os.times()
    if not done.stdout:
        raise SystemExit(done.stderr)
    spent = after.children_user + after.children_system
    return done.stdout, spent - before.children_user - before.children_system


def _read_by_checkout(root: Path, files: list[str]) -> tuple[list[Counter[str]], float]:
    """With the command's start-up, and with the cache filled by a run before."""
    command = [sys.executable, "-P", "-m", "layoutcli", "detect", *FLAGS.split()]
    _run([*command, files[0]], PYTHONPATH=str(root))
    printed, seconds = _run([*command, *files], PYTHONPATH=str(root))
    pages = [json.loads(line) for line in printed.splitlines()]
    return [_counted(region["text"] for region in page["regions"]) for page in pages], seconds


def _read_by_tesseract(files: list[str]) -> tuple[list[Counter[str]], float]:
    listing = Path(files[0]).with_name("files.txt")
    listing.write_text("\n".join(files))
    command = ["tesseract", str(listing), "stdout", "--dpi", str(DPI)]
    printed, seconds = _run(command, OMP_THREAD_LIMIT="1")
    return [_counted([page]) for page in printed.split("\f")[: len(files)]], seconds


def worn(pixels: Pixels) -> Pixels:
    """As by a cheap scanner: blurred, grainy, of low contrast, and saved as a coarse JPEG."""
    grey = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (0, 0), 0.9)
    grainy = 0.7 * grey + np.random.default_rng(0).normal(45, 12, grey.shape)
    coarse = [cv2.IMWRITE_JPEG_QUALITY, 40]
    saved = cv2.imencode(".jpg", grainy.clip(0, 255).astype(np.uint8), coarse)[1]
    return np.asarray(cv2.imdecode(saved, cv2.IMREAD_COLOR), np.uint8)


def words(dataset: Dataset, against: Path | None = None, is_worn: bool = False) -> dict[str, str]:
    reference = detector_with(text=True, ocr="off")
    originals = [
        _counted(region.text for region in pdf_page(reference, true).regions)
        for true in dataset.pages
    ]
    readers = {"This checkout": partial(_read_by_checkout, ROOT)}
    if against:
        readers[f"The checkout {against.name}"] = partial(_read_by_checkout, against)
    if shutil.which("tesseract"):
        readers["Tesseract, without layout"] = partial(_read_by_tesseract)
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        files = [str(Path(folder, f"{index:04}.png")) for index in range(len(originals))]
        for file, true in zip(files, dataset.pages, strict=True):
            Path(file).write_bytes(as_file(worn(scan_of(true)) if is_worn else scan_of(true)))
        for name, read in readers.items():
            found, seconds = read(files)
            agreement = _agreement(list(zip(found, originals, strict=True)))
            figures[f"{name}: F1 of words (precision, recall)"] = agreement
            figures[f"{name}: seconds a page"] = f"{seconds / len(files):.2f}"
    return figures


def born_digital(dataset: Dataset) -> dict[str, str]:
    detectors = [detector_with(text=True, ocr=mode) for mode in ("off", "auto")]
    for detector in detectors:
        pdf_page(detector, dataset.pages[0])
    same, seconds = [], []
    for true in dataset.pages:
        runs = [[timed(pdf_page, each, true) for each in detectors] for _ in range(REPEATS)]
        (without, _), (with_auto, _) = runs[0]
        same.append(without.regions == with_auto.regions)
        seconds.append(np.min([[spent for _, spent in run] for run in runs], axis=0))
    off, auto = np.sum(seconds, axis=0)
    off_if_same, auto_if_same = np.array(seconds)[same].sum(axis=0)
    return {
        "Born-digital pages with the same regions under `auto`": f"{sum(same)} of {len(same)}",
        "Their time against `off`": f"{auto_if_same / off_if_same:.2f}x",
        "The same with the pages that gained words": f"{auto / off:.2f}x",
    }


MEASURES = ("orientation", "words", "born-digital")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a COCO file of upright, born-digital PDFs")
    parser.add_argument("--measure", choices=MEASURES, action="append", help="default: all")
    parser.add_argument("--sample", type=int, help="so many pages, evenly spaced; default: all")
    parser.add_argument("--against", type=Path, help="for words: another checkout to run too")
    parser.add_argument("--worn", action="store_true", help="for words: wear the scans first")
    args = parser.parse_args()
    measures: dict[str, Callable[[Dataset], dict[str, str]]] = {
        "orientation": orientation,
        "words": partial(words, against=args.against, is_worn=args.worn),
        "born-digital": born_digital,
    }
    cv2.setNumThreads(1)
    dataset = read_dataset(args.set)
    total = len(dataset.pages)
    count = min(args.sample or total, total)
    sample = tuple(dataset.pages[int((at + 0.5) * total / count)] for at in range(count))
    print(f"| Measure, on {count} pages | Value |\n| --- | --- |")
    for name in args.measure or MEASURES:
        for measure, value in measures[name](replace(dataset, pages=sample)).items():
            print(f"| {measure} | {value} |", flush=True)


if __name__ == "__main__":
    main()
