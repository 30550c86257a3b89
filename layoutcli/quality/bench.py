"""Time per stage, measured inside the workers of a real run."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from layoutcli.outputs.records import page_line
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.results.steps import Step
from layoutcli.runners.memory import peak_memory
from layoutcli.runners.run import Run

# Always reported. Any other stage, such as OCR, is reported when it ran.
STAGES = ("open", "render", "text", "resize", "tensor", "inference", "refine", "write")


@dataclass(frozen=True)
class Timing:
    pages: int
    workers: int
    threads: int
    stage_ms: dict[str, float]  # for a page, in one worker
    pages_per_second: float  # of all workers together, once the first has loaded the model
    peak_memory_mb: float  # of the largest process


def bench(run: Run, watch: Callable[[Iterator[Step]], Iterable[Step]] = iter) -> Timing:
    timed, pages, peak = Stopwatch(), 0, 0
    started = time.perf_counter()
    for step in watch(run.steps()):
        if step.done and not step.done.page.error:
            pages, peak = pages + 1, max(peak, step.done.peak_memory)
            for stage, seconds in step.done.seconds.items():
                timed.seconds[stage] += seconds
            with timed("write"):
                page_line(step.document, step.done.page).encode()
    stages = [*STAGES[:-1], *(name for name in timed.seconds if name not in STAGES), STAGES[-1]]
    return Timing(
        pages=pages,
        workers=run.workers,
        threads=run.threads,
        stage_ms={stage: round(1000 * timed.seconds[stage] / (pages or 1), 2) for stage in stages},
        pages_per_second=round(pages / (time.perf_counter() - started), 2),
        peak_memory_mb=round(max(peak, peak_memory()) / 2**20, 1),
    )
