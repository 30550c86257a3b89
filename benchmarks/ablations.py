"""F1 on a labelled set with each step of `regions/` left out in turn, as a Markdown table."""

import argparse
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from layoutcli import Detector
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish, infer
from layoutcli.pipeline.preparing import prepare
from layoutcli.quality.dataset import TruePage, read_dataset
from layoutcli.quality.evaluate import evaluate
from layoutcli.results.types import Page


def _unchanged(first: object, *_: object) -> object:
    return first


# Each step's place in layoutcli.regions, and what does nothing in its stead.
STEPS: dict[str, Callable[..., object]] = {
    "layout.without_line_numbers": lambda found, words: (found, words, []),
    "layout.font_icons": lambda *_: [],
    "judge.candidates._sideways_tables": lambda *_: [],
    "judge.candidates._is_ruled_grid": lambda evidence: evidence["runs"] < 0,
    "judge.candidates._is_mere_text": lambda _: False,
    "judge.candidates._is_running_text": lambda _: False,
    "judge.labels._weighed": lambda _, chances: chances,
    "judge.gathering._lined_up": lambda *_: {},
    "judge.labels.gathered": lambda _, blocks, __: blocks,
    "layout.fitted": _unchanged,
    "layout.checkboxes": _unchanged,
    "layout.unexplained_ink": _unchanged,
    "judge.candidates._ruled_parts": lambda *_: [],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a COCO file of PDFs")
    parser.add_argument("--model", default="wren")
    args = parser.parse_args()
    dataset, detector = read_dataset(args.set), Detector(args.model, resize="bilinear")
    model, options, timed, pages = detector.model, detector.options, detector.stopwatch, {}
    for true in dataset.pages:
        with closing(open_source(true.path)) as source:
            ready = prepare(source, true.page, model.card, options, timed)
        pages[true] = ready, infer([ready], model, options, timed).get(true.page, [])

    def score(raw: bool = False) -> float:
        def result(true: TruePage) -> Page:
            ready, found = pages[true]
            shown = [each for each in found if not (raw and each.is_weak)]
            return finish(ready, shown, replace(options, raw=raw))

        return evaluate(dataset, result, with_map=False).overall.f1

    full, rows = score(), {"`--raw`": score(raw=True)}
    for place, idle in STEPS.items():
        with patch(f"layoutcli.regions.{place}", idle):
            rows[f"without `{place.rpartition('.')[2]}`"] = score()
    print(f"| Steps | F1 | Change |\n| --- | ---: | ---: |\n| all | {full:.3f} | |")
    for name, value in rows.items():
        print(f"| {name} | {value:.3f} | {value - full:+.3f} |")


if __name__ == "__main__":
    main()
