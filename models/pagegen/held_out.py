"""Writes generated documents that training never sees, with a COCO file for `layout eval`."""

import argparse
import json
from pathlib import Path
from typing import Any

from layoutcli.labels import LABELS
from models.pagegen.corpus import write_documents

FIRST_SEED = 10**9  # far above any training seed


def write_set(folder: Path, count: int) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    write_documents(folder, seeds)
    images: list[dict[str, Any]] = []
    annotations: list[dict[str, Any]] = []
    for seed in seeds:
        for number, page in enumerate(json.loads((folder / f"{seed}.json").read_text()), 1):
            width, height = page["size"]
            name = f"{seed}.pdf"
            images.append(
                {
                    "id": len(images) + 1,
                    "file_name": name,
                    "page": number,
                    "width": width,
                    "height": height,
                }
            )
            for label, (x0, y0, x1, y1) in page["regions"]:
                where = {"image_id": len(images), "bbox": [x0, y0, x1 - x0, y1 - y0]}
                annotations.append(
                    {"id": len(annotations) + 1, "category_id": LABELS.index(label), **where}
                )
    categories = [{"id": index, "name": label} for index, label in enumerate(LABELS)]
    coco = {"images": images, "annotations": annotations, "categories": categories}
    (folder / "truth.json").write_text(json.dumps(coco))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=400)
    args = parser.parse_args()
    write_set(args.folder, args.count)
