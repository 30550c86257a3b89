"""Finds the PDFs that pages.jsonl labels, and writes COCO files: to learn from, and held out."""

import argparse
import gzip
import hashlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from layoutcli.geometry import Box
from models.labelled import LabelledPage, write_coco

LABELS_FILE = Path(__file__).with_name("pages.jsonl")


class CorrectedPage(msgspec.Struct, frozen=True):
    package: str | None  # of Debian 12; None for a tagged PDF
    file: str
    sha256: str
    page: int
    kind: str
    held_out: bool  # with every other page of its package, or of its LaTeX class
    size: tuple[float, float]
    regions: tuple[tuple[str, Box], ...]


def corrected_pages(path: Path = LABELS_FILE) -> list[CorrectedPage]:
    return msgspec.json.Decoder(CorrectedPage).decode_lines(path.read_bytes())


def _pdf_of(page: CorrectedPage, packages: Path, tagged: Path) -> Path | None:
    """None if it is missing, or not the version that was labelled."""
    path = (packages / page.package if page.package else tagged) / page.file
    packed = path.with_name(f"{path.name}.gz")
    if packed.exists():
        path.write_bytes(gzip.decompress(packed.read_bytes()))
    is_same = path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == page.sha256
    return path if is_same else None


def found(pages: Iterable[CorrectedPage], packages: Path, tagged: Path) -> list[LabelledPage]:
    return [
        LabelledPage(path, page.page, page.size, page.regions)
        for page in pages
        if (path := _pdf_of(page, packages, tagged))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, nargs="?", help="without it, the packages are listed")
    parser.add_argument("--tagged", type=Path, default=Path(), help="the folder of tagged PDFs")
    args = parser.parse_args()
    pages = corrected_pages()
    if args.work is None:
        print(*sorted({page.package for page in pages if page.package}))
        return
    parts: dict[str, list[CorrectedPage]] = {}
    for page in pages:
        part = "held-out" if page.held_out else "corrected"
        for name in (part, f"{part}-{page.kind}"):
            parts.setdefault(name, []).append(page)
    for name, wanted in parts.items():
        present = found(wanted, args.work / "packages", args.tagged)
        write_coco(args.work / f"{name}.json", present)
        print(f"{name}.json: {len(present)} of {len(wanted)} pages")


if __name__ == "__main__":
    main()
