"""layout sweep"""

from dataclasses import asdict

from layoutcli.cli.shared import InputNames, ReportFormat, Shared, open_inputs, with_shared_options
from layoutcli.cli.terminal import check_report_format, report
from layoutcli.cli.watcher import Watcher
from layoutcli.quality import sweep as sweeping

COLUMNS = (
    "variant",
    ">pages changed",
    ">gained",
    ">lost",
    ">relabelled",
    ">F1",
    ">box drift",
    ">score drift",
)


@with_shared_options
def sweep(shared: Shared, names: InputNames, form: ReportFormat = "table") -> None:
    """Show how much the resize filter changes the result on your own pages.

    Every filter and --direct are compared with --resize, or else with the model's own filter.

    Example: layout sweep paper.pdf --model wren
    """
    check_report_format(form)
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
        rows = [
            (s.variant, f"{s.pages_changed} of {s.pages}", s.gained, s.lost, s.relabelled, f"{s.agreement:.3f}",
             f"{s.mean_box_drift:.2f} / {s.max_box_drift:.1f}", f"{s.mean_score_drift:.3f} / {s.max_score_drift:.2f}")
            for s in spreads
        ]  # fmt: skip
        if spreads:
            report(
                form,
                record,
                f"{run.settings.model}, against {reference} (drift: mean / largest)",
                COLUMNS,
                rows,
            )
