"""Pools DocLayNet's PDFs, and splits them by document into a part to study and a part set aside.

The part to study is also halved into two folds, so that the judge can learn from what the detector
makes of pages that it has not seen.
"""

import argparse
import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """One labelled page of a set."""

    folder: Path
    image: Json
    annotations: list[Json]


def shuffled(names: set[str]) -> list[str]:
    """The names in an order that nobody chose."""
    return sorted(names, key=lambda name: hashlib.sha256(name.encode()).hexdigest())


def every_nth_document(entries: list[Entry], step: int) -> tuple[list[Entry], list[Entry]]:
    """The pages of every `step`th document of each category, and the other pages."""
    chosen: set[str] = set()
    for category in {entry.image["category"] for entry in entries}:
        names = {e.image["document"] for e in entries if e.image["category"] == category}
        chosen.update(shuffled(names)[1::step])
    return (
        [entry for entry in entries if entry.image["document"] in chosen],
        [entry for entry in entries if entry.image["document"] not in chosen],
    )


def read_set(folder: Path) -> tuple[Json, list[Entry]]:
    truth = json.loads((folder / "truth.json").read_bytes())
    return truth, [
        Entry(folder, image, [a for a in truth["annotations"] if a["image_id"] == image["id"]])
        for image in truth["images"]
    ]


def write_part(truth: Json, entries: list[Entry], part: Path) -> None:
    images: list[Json] = []
    annotations: list[Json] = []
    for number, entry in enumerate(entries, 1):
        copy = part / entry.image["file_name"]
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(entry.folder / entry.image["file_name"], copy)
        images.append(entry.image | {"id": number})
        for annotation in entry.annotations:
            annotations.append(annotation | {"id": len(annotations) + 1, "image_id": number})
    pooled = truth | {"images": images, "annotations": annotations}
    (part / "truth.json").write_text(json.dumps(pooled))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="a quarter of its documents is set aside")
    parser.add_argument("studied", type=Path, help="a set that has guided development already")
    parser.add_argument("out", type=Path, help="gets `aside`, `dev`, `fold-1` and `fold-2`")
    args = parser.parse_args()
    truth, entries = read_set(args.set)
    studied_truth, studied = read_set(args.studied)
    if studied_truth["categories"] != truth["categories"]:
        parser.error("the two sets number their labels differently")
    aside, others = every_nth_document(entries, 4)
    first, second = every_nth_document(others, 2)
    parts = {"aside": aside, "dev": others + studied, "fold-1": first, "fold-2": second}
    for name, part in parts.items():
        write_part(truth, part, args.out / name)


if __name__ == "__main__":
    main()
