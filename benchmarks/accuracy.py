"""Scores wren and its peers on the same labelled pages, and prints the figures as Markdown."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import peers, product, scoring
from layoutcli import Options, Page, Run, find_inputs
from layoutcli.models.catalog import ModelSpec, find_card
from layoutcli.outputs.records import page_record
from layoutcli.quality.dataset import Dataset, read_dataset
from layoutcli.runners.resources import usable_cpus

WREN, YOLO = "wren", "YOLO"
READS_IMAGES = {WREN, YOLO, "RapidLayout"}
Found = dict[peers.PageRef, Page]


def by_layoutcli(model: ModelSpec, options: Options, pages: list[peers.PageRef]) -> Found:
    with Run(find_inputs(dict.fromkeys(file for file, _ in pages)), options, model) as run:
        steps = list(run.steps())
    return {(str(s.input.path), s.done.page.page - 1): s.done.page for s in steps if s.done}


def regions_by(name: str, pages: list[peers.PageRef], yolo: Path) -> Found:
    if name == WREN:
        return by_layoutcli("wren", Options(resize="bilinear"), pages)
    if name == YOLO:  # drawn at its own size, and with none of our refinement
        card = replace(find_card(yolo), nms_iou=0.5, nms_across_labels=True)
        return by_layoutcli(card, Options(resize="bilinear", direct=True, raw=True), pages)
    _, sightings = peers.run(name, pages, usable_cpus(), 1)
    return dict(zip(pages, map(scoring.as_page, sightings), strict=True))


def order_scores(script: Path, labelled: Path, found: Found) -> list[str]:
    records = (
        {"source": file} | page_record(replace(page, page=index + 1))
        for (file, index), page in found.items()
    )
    scores = scoring.scored_by(script, labelled, stdin="\n".join(map(json.dumps, records)))
    return ["" if scores[key] is None else f"{scores[key]:.3f}" for key in ("order", "order_pages")]


def region_rows(args: argparse.Namespace, dataset: Dataset) -> Iterator[list[str]]:
    pages = list(map(scoring.page_ref, dataset.pages))
    has_images = not all(file.lower().endswith(".pdf") for file, _ in pages)
    for name in (WREN, *peers.DETECTORS, *([YOLO] if args.yolo else [])):
        if name in args.tools and (name in READS_IMAGES or not has_images):
            found = regions_by(name, pages, args.yolo)
            order = order_scores(args.order_scorer, args.set, found) if args.order_scorer else []
            yield [name, f"{scoring.region_f1(dataset, found):.3f}", *order]


def markdown_rows(args: argparse.Namespace, dataset: Dataset) -> Iterator[list[str]]:
    files = list(dict.fromkeys(str(true.path) for true in dataset.pages))
    for name in (WREN, *peers.CONVERTERS):
        if name not in args.tools:
            continue
        if name == WREN:
            _, texts = product.to_markdown(files)
        else:
            _, texts = peers.run(name, [(file, 0) for file in files], usable_cpus(), 1)
        yield [name, *scoring.markdown_scores(args.markdown_scorer, args.set, files, texts)]


def main() -> None:
    tools = [WREN, YOLO, *peers.DETECTORS, *peers.CONVERTERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a folder with a COCO file, as `layout eval` takes")
    parser.add_argument("--tools", nargs="+", choices=tools, default=tools)
    parser.add_argument("--yolo", type=Path, help="an Ultralytics export to score as well")
    parser.add_argument("--markdown-scorer", type=Path, help=scoring.SCORER_HELP)
    parser.add_argument(
        "--order-scorer",
        type=Path,
        help="a Python script, run as `SCRIPT SET` on JSON Lines of pages, that prints a JSON "
        "object with the keys order and order_pages",
    )
    parser.add_argument("--limit", type=int, help="only the first so many pages, to try it out")
    args = parser.parse_args()
    dataset = read_dataset(args.set)
    dataset = replace(dataset, pages=dataset.pages[: args.limit])
    order = ["order", "order_pages"] if args.order_scorer else []
    scoring.print_table(["Detector", "F1", *order], list(region_rows(args, dataset)))
    if args.markdown_scorer:
        rows = list(markdown_rows(args, dataset))
        scoring.print_table(["Markdown by", *scoring.MARKDOWN_MEASURES], rows)


if __name__ == "__main__":
    main()
