"""Times the stages of several checkouts on one core.

A shared machine changes its pace by half within seconds, so the checkouts take turns at each file.
Each has a process that runs this script, which must therefore work with every release.
"""

import gc
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path


def _timer(checkout: Path) -> "subprocess.Popen[str]":
    if not (checkout / "layoutcli").is_dir():  # the installed one would be timed in its place
        raise SystemExit(f"{checkout}: not a checkout of layoutcli")
    return subprocess.Popen(
        [sys.executable, "-P", __file__],
        env=os.environ | {"PYTHONPATH": os.path.abspath(checkout), "OPENBLAS_NUM_THREADS": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def _time(timer: "subprocess.Popen[str]", file: str) -> tuple[int, dict[str, float]]:
    """Its pages, and the seconds of each stage."""
    assert timer.stdin is not None
    assert timer.stdout is not None
    print(json.dumps(file), file=timer.stdin, flush=True)
    pages, seconds = json.loads(timer.stdout.readline())
    return pages, seconds


def stage_ms(checkouts: Sequence[Path], files: Sequence[str]) -> list[dict[str, float]]:
    """For each checkout, the mean time of a page in each stage."""
    with ExitStack() as stack:
        timers = [stack.enter_context(_timer(checkout)) for checkout in checkouts]
        totals = {timer: defaultdict[str, float](float) for timer in timers}
        for timer in timers:
            _time(timer, files[0])
        pages = 0
        for file in files:
            timers.reverse()  # whichever comes second finds the file in the processor's cache
            for timer in timers:
                count, seconds = _time(timer, file)
                for stage, spent in seconds.items():
                    totals[timer][stage] += spent
            pages += count
    return [{stage: 1000 * each / pages for stage, each in own.items()} for own in totals.values()]


def main() -> None:
    import cv2

    from layoutcli import Detector
    from layoutcli.runners import worker

    detector = Detector("wren", resize="bilinear", threads=1)
    cv2.setNumThreads(1)
    gc.set_threshold(getattr(worker, "SEARCH_AFTER", gc.get_threshold()[0]))  # as its workers do
    for line in sys.stdin:
        detector.stopwatch.seconds.clear()
        pages = len(list(detector.detect(json.loads(line))))
        print(json.dumps([pages, detector.stopwatch.seconds]), flush=True)


if __name__ == "__main__":
    main()
