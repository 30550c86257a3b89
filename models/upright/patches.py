"""Cuts training patches from real PDFs and made-up sheets, worn as a scanner wears them."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.pages.ink import Ink
from layoutcli.pages.letter_shapes import find_letters
from layoutcli.pages.source import open_source
from layoutcli.text.reading import read_content
from models.pagegen.dice import Dice
from models.upright.sheets import clutter_sheet, text_sheets

PAGES_PER_PDF = 3
TEXT_SHEETS, CLUTTER_SHEETS = 1500, 80
PATCHES_PER_SHEET = 100


def worn(pixels: Pixels, dice: Dice) -> Pixels:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    if dice.chance(0.5):
        size = grey.shape[::-1]
        tilt = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), dice.gauss(0, 3), 1)
        grey = cv2.warpAffine(grey, tilt, size, borderMode=cv2.BORDER_REPLICATE)
    if dice.chance(0.3):
        grey = cv2.GaussianBlur(grey, (0, 0), dice.uniform(0.3, 0.8))
    if dice.chance(0.3):
        grain = np.random.default_rng(dice.getrandbits(32)).integers(0, 40, grey.shape, np.uint8)
        grey = cv2.subtract(grey, grain)
    if dice.chance(0.25):
        grey = cv2.threshold(grey, dice.randint(130, 190), 255, cv2.THRESH_BINARY)[1]
    return np.asarray(cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB), np.uint8)


def upright_pages(folder: Path, dice: Dice) -> Iterator[Pixels]:
    """Pages whose text layer shows that they are upright."""
    for path in sorted(folder.glob("*.pdf")):
        with closing(open_source(path)) as source:
            for _ in range(PAGES_PER_PDF):
                with source.page(dice.randint(1, source.page_count)) as page:
                    size = page.frame.scaled(dice.uniform(800, 1700) / max(page.frame.size))
                    pixels = page.pixels(size)
                    frame = replace(page.frame, raster=size)
                    words = read_content(page, Ink(pixels, frame)).words
                if len(words) > 30 and not any(word.turn for word in words):
                    yield pixels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path, help="a folder of born-digital PDFs")
    parser.add_argument("patches", type=Path, help="the .npz file to write")
    parser.add_argument("--fonts", type=Path, action="append", default=[], help="Noto's folder")
    args = parser.parse_args()
    dice = Dice(0)
    cv2.setNumThreads(1)

    def cut(sheets: Iterable[Pixels]) -> Pixels:
        return np.concatenate(
            [find_letters(worn(sheet, dice)).patches(PATCHES_PER_SHEET) for sheet in sheets]
        )

    np.savez(
        args.patches,
        made=cut(text_sheets(dice, TEXT_SHEETS, args.fonts)),
        real=cut(upright_pages(args.pdfs, dice)),
        clutter=cut(clutter_sheet(dice) for _ in range(CLUTTER_SHEETS)),
    )


if __name__ == "__main__":
    main()
