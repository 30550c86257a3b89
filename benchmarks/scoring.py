"""Scores any tool's regions as `layout eval` does, and its Markdown with a scorer given by path."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.peers import PageRef, Sighting
from layoutcli import Page, Region
from layoutcli.files import write_atomically
from layoutcli.models.synonyms import usual_label
from layoutcli.quality.dataset import Dataset, TruePage
from layoutcli.quality.evaluate import Counts, Evaluation, evaluate

MARKDOWN_MEASURES = ("overall", "tables", "headings")
SCORER_HELP = (
    "a Python script, run as `SCRIPT SET FOLDER` with a FOLDER/NAME.md for each SET/pages/NAME, "
    "that prints its scores as a JSON object"
)
RESAMPLINGS = 2000


def page_ref(true: TruePage) -> PageRef:
    return str(true.path.absolute()), true.page - 1


def as_page(found: Page | Sighting) -> Page:
    """A peer's labels become ours by the names that public data sets use."""
    if isinstance(found, Page):
        return found
    regions = (
        Region(
            id=index,
            label=usual_label(label) or label,
            score=score,
            box=(left, top, right, bottom),
            order=index,
        )
        for index, (label, score, (left, top, right, bottom)) in enumerate(found.regions)
    )
    return Page(1, found.size[0], found.size[1], regions=tuple(regions))


def evaluation(dataset: Dataset, found: Mapping[PageRef, Page | Sighting]) -> Evaluation:
    """Over the set's pages that were run. Only a region that names its parent goes unscored."""
    pages = tuple(true for true in dataset.pages if page_ref(true) in found)
    return evaluate(
        replace(dataset, pages=pages), lambda true: as_page(found[page_ref(true)]), with_map=False
    )


def f1_interval(by_document: Sequence[Counts]) -> tuple[float, float]:
    """Where F1 lies in 95% of resamplings of the documents, whose pages fail together."""
    counts = np.array([(each.right, each.found + each.true) for each in by_document])
    chosen = np.random.default_rng(0).integers(len(counts), size=(RESAMPLINGS, len(counts)))
    right, both = counts[chosen].sum(axis=1).T
    low, high = np.percentile(2 * right / both.clip(1), [2.5, 97.5])
    return float(low), float(high)


def scored_by(script: Path, *arguments: Path | str, stdin: str = "") -> dict[str, Any]:
    command = [sys.executable, script, *arguments]
    done = subprocess.run(command, input=stdin, text=True, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def markdown_scores(
    script: Path, labelled: Path, files: Sequence[str], texts: Sequence[str]
) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        for file, text in zip(files, texts, strict=True):
            name = Path(file).absolute().relative_to(labelled.absolute() / "pages")
            write_atomically(Path(folder, f"{name}.md"), text.encode("utf-8", "replace"))
        return scored_by(script, labelled, folder)


def print_table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (heads, ["---", *["---:"] * (len(heads) - 1)], *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
