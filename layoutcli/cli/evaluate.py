"""layout eval"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from layoutcli.cli.shared import ReportFormat, Shared, open_inputs, option, with_shared_options
from layoutcli.cli.terminal import report
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import LayoutError, UsageError, missing_extra
from layoutcli.inputs.page_ranges import is_selected
from layoutcli.quality.dataset import read_dataset
from layoutcli.quality.evaluate import Counts, Evaluation, evaluate
from layoutcli.results.types import Settings

RATES = ("precision", "recall", "f1")


def _row(counts: Counts) -> dict[str, float]:
    return {name: round(getattr(counts, name), 4) for name in RATES} | asdict(counts)


def _print(form: str, result: Evaluation, settings: Settings) -> None:
    averages = {"map": result.map, "ap50": result.ap50}
    record = {
        "settings": settings.as_dict(), "pages": result.pages, "pages_failed": result.pages_failed,
        **{name: value and round(value, 4) for name, value in averages.items()}, **_row(result.overall),
        "labels": {label: _row(counts) for label, counts in result.labels.items()},
    }  # fmt: skip
    totals = {"all": result.overall}
    if result.cells:
        record["cells"], totals["cells"] = _row(result.cells), result.cells
    title = f"{settings.model} on {result.pages} pages"
    if result.map is not None:
        title += f": mAP {result.map:.3f}, AP50 {result.ap50:.3f}"
    rows = [
        (label, *(f"{getattr(counts, name):.3f}" for name in RATES), counts.found, counts.true)
        for label, counts in (*result.labels.items(), *totals.items())
    ]
    report(form, record, title, ("label", ">precision", ">recall", ">F1", ">found", ">true"), rows)


@with_shared_options
def evaluate_set(
    shared: Shared,
    path: Annotated[
        Path, typer.Argument(metavar="SET", help="A COCO file, or the folder that holds it.")
    ],
    form: ReportFormat = "table",
    min_f1: Annotated[float | None, option("Exit 1 when the overall F1 is lower.", "0..1")] = None,
) -> None:
    """Score a model against a COCO file of PDFs or images.

    Example: layout eval truth.json --model wren --resize bilinear --min-f1 0.8
    """
    if min_f1 is not None and not 0 <= min_f1 <= 1:
        raise UsageError("--min-f1 must lie between 0 and 1")
    dataset = read_dataset(path)
    chosen = tuple(page for page in dataset.pages if is_selected(shared.pages, page.page))
    if not chosen:
        raise UsageError(f"--pages {shared.pages} selects none of the set's pages")
    numbers = ",".join(map(str, sorted({page.page for page in chosen})))
    options = shared.options(pages=numbers, text=dataset.has_cells)
    with (
        open_inputs(list(dict.fromkeys(str(page.path) for page in chosen))) as inputs,
        shared.start(inputs, options) as run,
        Watcher(shared, len(run.inputs)) as watcher,
    ):
        pages = {
            (s.input.path, s.done.page.page): s.done.page
            for s in watcher.watch(run.steps())
            if s.done
        }
        watcher.stop_bar()
        result = evaluate(
            replace(dataset, pages=chosen),
            lambda true: pages.get((true.path.absolute(), true.page)),
            raw=options.raw,
        )
        if result.map is None and result.overall.true:
            shared.remark(str(missing_extra("mAP", "eval")))
        _print(form, result, replace(run.settings, options=shared.options()))
        if min_f1 is not None and result.overall.f1 < min_f1:
            raise LayoutError(f"F1 {result.overall.f1:.4f} is under --min-f1 {min_f1:g}")
    if result.pages_failed:
        raise LayoutError(f"{path}: {result.pages_failed} of its pages are not in their files")
