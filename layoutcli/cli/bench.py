"""layout bench"""

from dataclasses import asdict
from typing import Annotated

from layoutcli.cli.shared import (
    OptionalInputNames,
    ReportFormat,
    Shared,
    open_inputs,
    option,
    switch,
    with_shared_options,
)
from layoutcli.cli.terminal import report
from layoutcli.cli.watcher import Watcher
from layoutcli.errors import LayoutError
from layoutcli.quality import bench as timing
from layoutcli.quality.sample import SAMPLE
from layoutcli.quality.sweep import variant_name

SAMPLE_REPEATS = 40


def _bench_tensor(form: str) -> None:
    from layoutcli.quality.tensor_bench import bench_tensor

    fills = bench_tensor()
    rows = [
        (f.method, f"{f.ms:.3f}", f"{f.times_copy:.1f}", "yes" if f.agrees else "NO") for f in fills
    ]
    title, record = "A normalised float tensor of 640 x 640", {"methods": list(map(asdict, fills))}
    report(form, record, title, ("method", ">ms", ">x copy", "agrees"), rows)
    if not all(fill.agrees for fill in fills):
        raise LayoutError("the methods do not agree")


@with_shared_options
def bench(
    shared: Shared,
    names: OptionalInputNames = None,
    form: ReportFormat = "table",
    repeat: Annotated[int | None, option("Times to go through the inputs.", "N", min=1)] = None,
    tensor: Annotated[bool, switch("--tensor", "Compare the ways to fill a tensor.")] = False,
) -> None:
    """Time each stage on this machine, on your pages or on a built-in one.

    Without --resize, the model's own filter is timed.

    Example: layout bench --model wren
    """
    if tensor:
        _bench_tensor(form)
        return
    shared = shared.with_trained_filter()
    repeat = repeat or (1 if names else SAMPLE_REPEATS)
    with (
        open_inputs(names or [str(SAMPLE)]) as inputs,
        shared.start(inputs.files * repeat, shared.options(text=True)) as run,
        Watcher(shared, len(run.inputs)) as watcher,
    ):
        result = timing.bench(run, watcher.watch)
        watcher.stop_bar()
        title = (
            f"{run.settings.model} on {run.settings.device} with {variant_name(run.settings.options)}: "
            f"{result.pages} pages, {result.workers} workers x {result.threads} threads"
        )
        rows = [(stage, f"{ms:.2f}", "ms a page") for stage, ms in result.stage_ms.items()]
        rows += [("speed", f"{result.pages_per_second:.2f}", "pages a second"),
                 ("peak memory", f"{result.peak_memory_mb:.0f}", "MB a process")]  # fmt: skip
        if result.pages:
            record = {"settings": run.settings.as_dict(), **asdict(result)}
            report(form, record, title, ("stage", ">value", "unit"), rows)
