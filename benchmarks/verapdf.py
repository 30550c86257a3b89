"""Tags some PDFs, and judges the copies with veraPDF and poppler. Prints Markdown.

Needs `verapdf` (from conda-forge), and `pdfinfo` and `pdftoppm` (from poppler), on the PATH.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2 as pdfium

from benchmarks.product import LAYOUT, WREN
from layoutcli import Document, read_results
from layoutcli.structure.document import regions_by_reference

POPPLER_DPI, OTHER_SCALE = 50, 1.5  # `tag` itself looks at neither
# The claim, missing alternative text, and the file's own fonts.
EXCUSED = re.compile(r"5-1|7\.3-1|7\.7-1|7\.18\.1-[23]|7\.18\.5-2|7\.21\..*")
_CONTENT = re.compile(r'^ *"(.*?)"$', re.MULTILINE | re.DOTALL)


def copy_of(source: Path, target: Path, pages: int | None) -> None:
    """With only its first pages, and without the encryption that may forbid tagging."""
    with pikepdf.open(source) as pdf:
        if pdf.is_encrypted or (pages and len(pdf.pages) > pages):
            del pdf.pages[pages or len(pdf.pages) :]
            pdf.save(target)
        else:
            shutil.copyfile(source, target)


def processor_seconds(*arguments: str | Path) -> float:
    """Of one command and its workers. What it leaves to do is not shown, but its errors are."""
    before = os.times()
    command = [*LAYOUT, *arguments, *WREN, "--workers", "1", "--threads", "1", "--quiet"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])


def _output(*command: str | Path) -> bytes:
    return subprocess.run(command, capture_output=True, check=False).stdout


def same_in_poppler(before: Path, after: Path) -> list[bool]:
    """For each page."""
    drawn = (_output("pdftoppm", "-r", str(POPPLER_DPI), file) for file in (before, after))
    old, new = (re.split(rb"P6\n\d+ \d+\n255\n", pictures)[1:] for pictures in drawn)
    return [a == b for a, b in zip(old, new, strict=True)]


def same_in_pdfium(before: Path, after: Path) -> list[bool]:
    with closing(pdfium.PdfDocument(before)) as old, closing(pdfium.PdfDocument(after)) as new:
        return [
            np.array_equal(*(page.render(OTHER_SCALE).to_numpy() for page in pair))
            for pair in zip(old, new, strict=True)
        ]


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFKC", text))


def words_in_tree(file: Path) -> list[str]:
    """Nothing is put between two pieces of content: the file must have its own spaces."""
    listing = _output("pdfinfo", "-struct-text", file).decode(errors="replace")
    return words_of("".join(_CONTENT.findall(listing)))


def words_in_structure(document: Document) -> list[str]:
    """Those of a table are its cells': its text repeats a cell in each place that it spans."""
    regions, texts = regions_by_reference(document), []
    for block in document.structure or ():
        cells = [cell.text for ref in block.regions for cell in regions[ref].cells or ()]
        texts += cells if block.kind == "table" and cells else [block.marker or "", block.text]
    return words_of(" ".join(texts))


def in_order(wanted: Sequence[str], found: Sequence[str]) -> int:
    """The length of their longest common subsequence, with a bit for each wanted word."""
    places: defaultdict[str, int] = defaultdict(int)
    for place, word in enumerate(wanted):
        places[word] |= 1 << place
    everything = unmatched = (1 << len(wanted)) - 1
    for word in found:
        matches = unmatched & places[word]
        unmatched = ((unmatched + matches) | (unmatched - matches)) & everything
    return len(wanted) - unmatched.bit_count()


def faults(files: Sequence[Path]) -> dict[str, set[str]]:
    """By file name, the rules of PDF/UA-1 that it breaks. One call, as Java is slow to start."""
    report = _output(
        "verapdf", "-f", "ua1", "--format", "json", "--maxfailuresdisplayed", "1", *files
    )
    found = {}
    for job in json.loads(report)["report"]["jobs"]:
        results = job.get("validationResult")
        rules = results[0]["details"]["ruleSummaries"] if results else ()
        broken = {f"{rule['clause']}-{rule['testNumber']}" for rule in rules}
        found[Path(job["itemDetails"]["name"]).name] = broken if results else {"unreadable"}
    return found


def _row(measure: str, good: int, total: int) -> None:
    print(f"| {measure} | {good:,} of {total:,} | {good / max(total, 1):.2%} |", flush=True)


def judge(documents: Sequence[Document], tagged: Path) -> None:
    """A file that was not tagged counts against every measure."""
    pairs = [(Path(each.source), tagged / Path(each.source).name) for each in documents]
    pairs = [(before, after) for before, after in pairs if after.exists()]
    pages = sum(document.page_count for document in documents)
    for name, compare in (("poppler", same_in_poppler), ("PDFium", same_in_pdfium)):
        same = {after.name: compare(before, after) for before, after in pairs}
        _row(f"Pages that draw the same in {name}", sum(map(sum, same.values())), pages)
        for file in (file for file, each in same.items() if not all(each)):
            print(f"{file}: {same[file].count(False)} draw otherwise", file=sys.stderr)
    good = 0
    for file, rules in faults([after for _, after in pairs]).items():
        if others := sorted(rule for rule in rules if not EXCUSED.fullmatch(rule)):
            print(f"{file}: breaks {', '.join(others)}", file=sys.stderr)
        good += not others
    _row(
        "Files that veraPDF faults only for the claim, descriptions or fonts", good, len(documents)
    )
    found = wanted = 0
    for document in documents:
        words = words_in_structure(document)
        found += in_order(words, words_in_tree(tagged / Path(document.source).name))
        wanted += len(words)
    _row("Words that poppler finds in the tree, in order", found, wanted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", type=Path, nargs="+", help="PDFs, or folders of them")
    parser.add_argument("--pages", type=int, help="use only the first so many of each file")
    parser.add_argument("--keep", type=Path, help="a new folder to work in, which is kept")
    args = parser.parse_args()
    files = [
        f
        for each in args.inputs
        for f in (sorted(each.rglob("*.pdf")) if each.is_dir() else [each])
    ]
    with tempfile.TemporaryDirectory() as scratch:
        work = args.keep or Path(scratch)
        inputs, tagged, results = work / "inputs", work / "tagged", work / "results.json"
        inputs.mkdir(parents=True)
        for file in files:
            copy_of(file, inputs / file.name, args.pages)
        detecting = processor_seconds("detect", inputs, "--structure", "--output", results)
        tagging = processor_seconds("tag", inputs, "--replace-tags", "--out-dir", tagged)
        print("| Measure | Count | Share |\n| --- | ---: | ---: |")
        times = f"{tagging:.0f} s and {detecting:.0f} s | {tagging / detecting:.2f}x"
        print(f"| Processor time, against `detect --structure` | {times} |", flush=True)
        judge(list(read_results(results)), tagged)


if __name__ == "__main__":
    main()
