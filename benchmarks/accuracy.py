"""Scores wren and its peers on the same labelled pages, and prints the figures as Markdown."""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import peers, product, scoring
from layoutcli import Options, Page, Run, find_inputs
from layoutcli.models.catalog import ModelSpec, find_card
from layoutcli.outputs.records import page_record
from layoutcli.quality.dataset import Dataset, read_dataset
from layoutcli.runners.resources import usable_cpus

WREN, RAW, YOLO = "wren", "wren, raw", "YOLO"
READS_IMAGES = {WREN, RAW, YOLO, "RapidLayout"}
Found = dict[peers.PageRef, Page]


def by_layoutcli(model: ModelSpec, options: Options, pages: list[peers.PageRef]) -> Found:
    with Run(find_inputs(dict.fromkeys(file for file, _ in pages)), options, model) as run:
        steps = list(run.steps())
    return {(str(s.input.path), s.done.page.page - 1): s.done.page for s in steps if s.done}


def regions_by(name: str, pages: list[peers.PageRef], yolo: Path) -> Found:
    if name in (WREN, RAW):
        return by_layoutcli("wren", Options(resize="bilinear", raw=name == RAW), pages)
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


def pages_by_document(labelled: Path, dataset: Dataset) -> list[list[peers.PageRef]]:
    """By each image's `document`, where the set cuts its pages from longer files."""
    images = json.loads((labelled / "truth.json").read_bytes())["images"]
    documents = defaultdict[str, list[peers.PageRef]](list)
    for image, true in zip(images, dataset.pages, strict=False):
        documents[image.get("document", image["file_name"])].append(scoring.page_ref(true))
    return list(documents.values())


def region_rows(
    args: argparse.Namespace, dataset: Dataset, labels: list[str]
) -> Iterator[list[str]]:
    pages = list(map(scoring.page_ref, dataset.pages))
    has_images = not all(file.lower().endswith(".pdf") for file, _ in pages)
    documents = pages_by_document(args.set, dataset)
    for name in (WREN, RAW, *peers.DETECTORS, *([YOLO] if args.yolo else [])):
        if name in args.tools and (name in READS_IMAGES or not has_images):
            found = regions_by(name, pages, args.yolo)
            whole = scoring.evaluation(dataset, found)
            parts = ({page: found[page] for page in own if page in found} for own in documents)
            low, high = scoring.f1_interval([scoring.evaluation(dataset, p).overall for p in parts])
            by_label = [f"{whole.labels[label].f1:.3f}" for label in labels]
            order = order_scores(args.order_scorer, args.set, found) if args.order_scorer else []
            yield [name, f"{whole.overall.f1:.3f}", f"{low:.3f} to {high:.3f}", *by_label, *order]


def markdown_rows(args: argparse.Namespace, dataset: Dataset) -> Iterator[list[str]]:
    files = list(dict.fromkeys(str(true.path) for true in dataset.pages))
    for name in (WREN, *peers.CONVERTERS):
        if name not in args.tools:
            continue
        if name == WREN:
            texts = [text for _, text in product.to_markdown(files, ocr="auto")[1]]
        else:
            _, texts = peers.run(name, [(file, 0) for file in files], usable_cpus(), 1)
        scores = scoring.markdown_scores(args.markdown_scorer, args.set, files, texts)
        yield [name, *(f"{scores[measure]:.3f}" for measure in scoring.MARKDOWN_MEASURES)]


def main() -> None:
    tools = [WREN, RAW, YOLO, *peers.DETECTORS, *peers.CONVERTERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a folder with truth.json, as `layout eval` takes")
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
    labels = sorted({region.label for page in dataset.pages for region in page.regions})
    heads = ["Detector", "F1", "95% interval", *labels, *order]
    scoring.print_table(heads, list(region_rows(args, dataset, labels)))
    if args.markdown_scorer:
        rows = list(markdown_rows(args, dataset))
        scoring.print_table(["Markdown by", *scoring.MARKDOWN_MEASURES], rows)


if __name__ == "__main__":
    main()
