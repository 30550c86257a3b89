"""F1 on a labelled set with each refinement rule left out in turn, as a Markdown table."""

import argparse
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from layoutcli import Detector, Options
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.quality.dataset import read_dataset
from layoutcli.quality.evaluate import evaluate
from layoutcli.regions.rules import RULES

OTHER_STEPS = ("checkboxes", "unexplained_ink", "whole_images", "panels", "tables")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a COCO file of PDFs")
    parser.add_argument("--model", default="wren")
    args = parser.parse_args()
    dataset, detector = read_dataset(args.set), Detector(args.model, resize="bilinear")
    model, options, pages = detector.model, detector.options, {}
    for true in dataset.pages:
        with closing(open_source(true.path)) as source:
            drawn = prepare(source, true.page, model.card, options, detector.stopwatch)
        pages[true] = drawn, model.detect(model.tensor([drawn.image]), [drawn.plan.frame], None)[0]

    def score(chosen: Options, without: frozenset[str]) -> float:
        return evaluate(
            dataset, lambda true: finish(*pages[true], chosen, without), with_map=False
        ).overall.f1

    full = score(options, frozenset())
    rows = {
        f"without `{name}`": score(options, frozenset([name])) for name in (*RULES, *OTHER_STEPS)
    }
    rows["without any rule"] = score(options, frozenset(RULES))
    rows["`--raw`"] = score(replace(options, raw=True), frozenset())
    print(f"| Refinement | F1 | Change |\n| --- | ---: | ---: |\n| all of it | {full:.3f} | |")
    for name, value in rows.items():
        print(f"| {name} | {value:.3f} | {value - full:+.3f} |")


if __name__ == "__main__":
    main()
