"""Scores any tool's regions as `layout eval` does, and its Markdown with a scorer given by path."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.peers import PageRef, Sighting
from layoutcli import Page, Region
from layoutcli.models.synonyms import usual_label
from layoutcli.quality.dataset import Dataset, TruePage
from layoutcli.quality.evaluate import evaluate

MARKDOWN_MEASURES = ("overall", "tables", "headings")
SCORER_HELP = (
    "a Python script, run as `SCRIPT SET FOLDER` with a NAME.md in FOLDER for each NAME.pdf, that "
    f"prints a JSON object with the keys {', '.join(MARKDOWN_MEASURES)}"
)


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


def region_f1(dataset: Dataset, found: Mapping[PageRef, Page | Sighting]) -> float:
    """Over the set's pages that were run. Only a region that names its parent goes unscored."""
    pages = tuple(true for true in dataset.pages if page_ref(true) in found)
    scored = evaluate(
        replace(dataset, pages=pages), lambda true: as_page(found[page_ref(true)]), with_map=False
    )
    return scored.overall.f1


def scored_by(script: Path, *arguments: Path | str, stdin: str = "") -> dict[str, Any]:
    command = [sys.executable, script, *arguments]
    done = subprocess.run(command, input=stdin, text=True, stdout=subprocess.PIPE, check=True)
    return dict(json.loads(done.stdout))


def markdown_scores(
    script: Path, labelled: Path, files: Sequence[str], texts: Sequence[str]
) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for file, text in zip(files, texts, strict=True):
            Path(folder, Path(file).stem + ".md").write_text(text, "utf-8")
        scores = scored_by(script, labelled, folder)
    return [f"{scores[measure]:.3f}" for measure in MARKDOWN_MEASURES]


def print_table(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (heads, ["---", *["---:"] * (len(heads) - 1)], *rows):
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)
