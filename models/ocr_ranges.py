"""Measures the range of each layer's values in the OCR networks, for their int8 forms.

The networks see pages of born-digital PDFs, some of them worn as a scanner wears them.
"""

import argparse
import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

from layoutcli.arrays import Pixels
from layoutcli.files import sha256_of
from layoutcli.geometry import grown
from layoutcli.ocr import rapid
from layoutcli.ocr.engine import model_files
from layoutcli.ocr.int8 import INPUT, accept_any_height, backbone_of
from layoutcli.ocr.onnx_file import parse_model
from layoutcli.ocr.strips import cut_out, window_of
from layoutcli.pages.frame import as_boxes
from layoutcli.pages.ink import Ink
from layoutcli.pages.letter_shapes import scaled
from layoutcli.pages.source import open_source
from layoutcli.text.lines import runs_of
from layoutcli.text.reading import read_content
from models.pagegen.dice import Dice
from models.upright.patches import worn

PAGES, LINES_PER_PAGE = 24, 4
LONG_SIDE = 2000  # pixels
LONGEST_LINE = 12  # times its height
MARGIN = 0.2  # of a line's height, as the finder leaves it
PATCH = 320  # pixels of a page, for the finder
KEPT = 90  # percent of the samples lie wholly within a range


def samples(folder: Path) -> Iterator[tuple[Pixels, list[Pixels]]]:
    """For each page, a patch as the finder sees it, and strips as the reader sees them."""
    dice = Dice(0)
    for path in dice.sample(sorted(folder.rglob("*.pdf")), PAGES):
        with closing(open_source(path)) as source, source.page(1) as page:
            frame = replace(page.frame, raster=page.frame.scaled(LONG_SIDE / max(page.frame.size)))
            pixels = page.pixels(frame.raster)
            words = [word for word in read_content(page, Ink(pixels, frame)).words if not word.turn]
        if len(runs := runs_of(words)) < LINES_PER_PAGE:
            continue
        grey = np.asarray(cv2.cvtColor(worn(pixels, dice), cv2.COLOR_RGB2GRAY), np.uint8)
        strips = []
        for box in as_boxes(frame.to_raster([r.box for r in dice.sample(runs, LINES_PER_PAGE)])):
            left, top, _, bottom = box
            strip = cut_out(grey, window_of(grown(box, MARGIN * (bottom - top)), grey))
            height = dice.choice((rapid.GLANCE, rapid.CLOSE_LOOK))
            strips.append(rapid.fitted(strip[:, : LONGEST_LINE * len(strip)], height))
        zoom = dice.uniform(0.4, 0.9)
        corner = [max(0, round(edge * zoom) - PATCH // 2) for edge in (top, left)]
        patch = scaled(grey, zoom)[corner[0] :, corner[1] :][:PATCH, :PATCH]
        yield rapid.on_grid(patch), strips


def ranges_in(file: Path, images: Iterable[Pixels], is_reader: bool) -> dict[str, object]:
    model = parse_model(file.read_bytes())
    if is_reader:
        accept_any_height(model)
    names = [layer.output for layer in backbone_of(model.graph)[0]]
    for name in names:
        model.graph.output.add(name=name)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    seen = [
        [
            (values.min(), values.max())
            for values in session.run(names, {INPUT: rapid.tensor(image)})
        ]
        for image in images
    ]
    lows, highs = np.array(seen, float).transpose(2, 0, 1)
    extents = np.c_[np.percentile(lows, 100 - KEPT, axis=0), np.percentile(highs, KEPT, axis=0)]
    ranges = dict(zip(names, extents.round(3).tolist(), strict=True))
    return {"sha256": sha256_of(file), "ranges": ranges}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pdfs", type=Path, help="a folder of born-digital PDFs")
    patches, strips = zip(*samples(parser.parse_args().pdfs), strict=True)
    finder, reader = model_files()
    measured = {
        finder.name: ranges_in(finder, patches, is_reader=False),
        reader.name: ranges_in(reader, [strip for own in strips for strip in own], is_reader=True),
    }
    rapid.RANGES.write_text(json.dumps(measured) + "\n")


if __name__ == "__main__":
    main()
