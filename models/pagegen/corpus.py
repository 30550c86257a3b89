"""Typesets seeded documents into a folder: SEED.pdf, with its boxes in SEED.json."""

import argparse
import json
import multiprocessing
import sys
from functools import partial
from pathlib import Path

import pypdfium2 as pdfium
import typst

from models.pagegen.artwork import draw_artwork
from models.pagegen.documents import document
from models.pagegen.style import ALL_FONTS
from models.pagegen.truth import true_regions

MOST_PAGES = 3
BATCH = 100  # documents for one compiler, which keeps all that it has read


def write_documents(folder: Path, seeds: range) -> None:
    """Skips the documents that are already there, so an interrupted run can go on."""
    folder.mkdir(parents=True, exist_ok=True)
    compiler = typst.Compiler(root=folder)
    for seed in seeds:
        labels = folder / f"{seed}.json"
        if labels.exists():
            continue
        source = document(seed)
        draw_artwork(folder, source)
        try:
            data = compiler.compile(
                input=source.encode(), format="pdf", pdf_tags=False, timestamp=0
            )
        except typst.TypstError as error:  # one odd document must not end hours of work
            print(f"document {seed} is left out: {error}", file=sys.stderr)
            continue
        assert isinstance(data, bytes)
        labels.with_suffix(".pdf").write_bytes(data)
        begun = set[str]()
        with pdfium.PdfDocument(data) as pdf:
            pages = [
                {"size": pdf[index].get_size(), "regions": true_regions(pdf[index], begun)}
                for index in range(min(len(pdf), MOST_PAGES))
            ]
        unfinished = labels.with_suffix(".part")
        unfinished.write_text(json.dumps(pages))
        unfinished.replace(labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--first", type=int, default=0, help="seed of the first document")
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("--processes", type=int, default=1)
    args = parser.parse_args()
    if missing := ALL_FONTS - set(typst.Fonts().families()):
        sys.exit(f"missing typefaces (run `make wren-fonts`): {', '.join(sorted(missing))}")
    seeds = range(args.first, args.first + args.count)
    batches = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
    with multiprocessing.Pool(args.processes) as pool:
        pool.map(partial(write_documents, args.folder), batches, chunksize=1)


if __name__ == "__main__":
    main()
