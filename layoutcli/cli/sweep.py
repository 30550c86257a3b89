"""layout sweep"""

from dataclasses import asdict

from layoutcli.cli.shared import InputNames, ReportFormat, Shared, open_inputs, with_shared_options
from layoutcli.cli.terminal import report
from layoutcli.cli.watcher import Watcher
from layoutcli.quality import sweep as sweeping


def _row(spread: sweeping.Spread) -> dict[str, object]:
    return {
        "variant": spread.variant,
        ">pages changed": f"{spread.pages_changed} of {spread.pages}",
        ">gained": spread.gained,
        ">lost": spread.lost,
        ">relabelled": spread.relabelled,
        ">F1": f"{spread.agreement:.3f}",
        ">box drift": f"{spread.mean_box_drift:.2f} / {spread.max_box_drift:.1f}",
        ">score drift": f"{spread.mean_score_drift:.3f} / {spread.max_score_drift:.2f}",
    }


@with_shared_options
def sweep(shared: Shared, names: InputNames, form: ReportFormat = "table") -> None:
    """Show how much the resize filter changes the result on your own pages.

    Every filter and --direct are compared with --resize, or else with the model's own filter.

    Example: layout sweep paper.pdf --model wren
    """
    shared = shared.with_trained_filter()
    with (
        open_inputs(names) as inputs,
        shared.start(inputs, shared.options()) as run,
        Watcher(shared, len(run.inputs) * (len(sweeping.FILTERS) + 1)) as watcher,
    ):
        spreads = sweeping.sweep(run, watcher.watch)
        watcher.stop_bar()
        reference = sweeping.variant_name(run.settings.options)
        record = {
            "settings": run.settings.as_dict(),
            "reference": reference,
            "variants": list(map(asdict, spreads)),
        }
        if rows := [_row(spread) for spread in spreads]:
            title = f"{run.settings.model}, against {reference} (drift: mean / largest)"
            report(form, record, title, list(rows[0]), (list(row.values()) for row in rows))
