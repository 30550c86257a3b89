"""Adds up the time that each stage takes."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stopwatch:
    """`on_stage` is told the name of each stage as it begins."""

    def __init__(self, on_stage: Callable[[str], None] = lambda _: None) -> None:
        self._on_stage = on_stage
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        self._on_stage(stage)
        started = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[stage] += time.perf_counter() - started
