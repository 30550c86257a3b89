"""Reads made-up lines in the typefaces that training leaves out, each as a page of its own."""

import argparse
from collections import Counter

import numpy as np

from layoutcli.ocr.marking import with_marks
from layoutcli.ocr.rapid import RapidEngine
from layoutcli.ocr.spotter import FOREIGN, KNOWN
from layoutcli.ocr.strips import paper_gaps
from models.pagegen.dice import Dice
from models.spotter.strips import made_lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3000)
    args = parser.parse_args()
    engine, counts = RapidEngine(threads=1), Counter[tuple[str, bool]]()
    for line in made_lines(Dice("score"), args.count, held_out=True):
        (reading,) = with_marks(engine, engine.read_lines([line.pixels]), [line.pixels])
        is_marked = np.zeros(len(line.kinds), bool)
        for token in reading:
            is_marked[max(round(token.left), 0) : round(token.right)] |= token.is_mark
        is_told = any(token.is_foreign for token in reading)
        if FOREIGN in line.kinds:
            counts["Lines with a foreign word that are told", is_told] += 1
        elif KNOWN in line.kinds:
            counts["Other lines that are told so", is_told] += 1
        for kind, name in ((FOREIGN, "Foreign"), (KNOWN, "Known")):
            for start, end in zip(*paper_gaps(line.kinds != kind), strict=True):
                counts[
                    f"{name} words that are marked", bool(is_marked[start:end].mean() > 0.5)
                ] += 1
    for name in sorted({name for name, _ in counts}):
        print(f"{name}: {counts[name, True]} of {counts[name, True] + counts[name, False]}")


if __name__ == "__main__":
    main()
