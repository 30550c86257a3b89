"""Splits the DocLayNet PDFs into the documents that guide development, and a third set aside."""

import argparse
import hashlib
import json
import shutil
from pathlib import Path
from typing import Any


def documents_set_aside(images: list[dict[str, Any]]) -> set[str]:
    """Every third document of each category, in an order that nobody chose."""
    chosen: set[str] = set()
    for category in {image["category"] for image in images}:
        names = {image["document"] for image in images if image["category"] == category}
        shuffled = sorted(names, key=lambda name: hashlib.sha256(name.encode()).hexdigest())
        chosen.update(shuffled[1::3])
    return chosen


def write_part(whole: Path, truth: dict[str, Any], documents: set[str], part: Path) -> None:
    images = [image for image in truth["images"] if image["document"] in documents]
    kept = {image["id"] for image in images}
    annotations = [box for box in truth["annotations"] if box["image_id"] in kept]
    for image in images:
        copy = part / image["file_name"]
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(whole / image["file_name"], copy)
    (part / "truth.json").write_text(
        json.dumps(truth | {"images": images, "annotations": annotations})
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path, help="its images name their `document` and `category`")
    parser.add_argument("out", type=Path, help="gets the folders `dev` and `aside`")
    args = parser.parse_args()
    truth = json.loads((args.set / "truth.json").read_bytes())
    aside = documents_set_aside(truth["images"])
    others = {image["document"] for image in truth["images"]} - aside
    write_part(args.set, truth, aside, args.out / "aside")
    write_part(args.set, truth, others, args.out / "dev")


if __name__ == "__main__":
    main()
