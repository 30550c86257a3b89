"""How many workers and threads a run gets, and what a page may cost."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from layoutcli.errors import UsageError
from layoutcli.options import check_choice

ENGINES = ("local", "ray")
GPU_BATCH = 8
LARGE_MODEL = 40 * 2**20  # bytes
MOST_LARGE_COPIES = 4  # each holds the weights and their activations: more cores become threads
QUOTA_FILES = (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])  # cgroup versions 2 and 1
OCR_TIMEOUT = 600.0  # seconds: a dense page takes half a minute on a free core


class _NotChosen(float):
    """A default that can be told from the same number given on purpose."""


USUAL_TIMEOUT = _NotChosen(60)


@dataclass(frozen=True, kw_only=True)
class Resources:
    """None of these changes a page's result, except by ending it with an error."""

    workers: int | None = None
    threads: int | None = None
    page_timeout: float = USUAL_TIMEOUT  # seconds
    page_memory: int = 2 * 2**30  # bytes, on top of the loaded model
    engine: str = "local"
    address: str | None = None
    batch: int | None = None  # pages to an inference; by default 1 on a CPU

    def __post_init__(self) -> None:
        for name in ("workers", "threads", "page_timeout", "page_memory", "batch"):
            value = getattr(self, name)
            if value is not None and not value > 0:
                raise UsageError(f"--{name.replace('_', '-')} must be above zero")
        check_choice("--engine", self.engine, ENGINES)
        if self.address is not None and self.engine != "ray":
            raise UsageError("--address needs --engine ray")

    @property
    def ocr_timeout(self) -> float:
        """For a page that has come as far as OCR: longer, unless a timeout was chosen."""
        return OCR_TIMEOUT if isinstance(self.page_timeout, _NotChosen) else self.page_timeout


def parse_bytes(text: str) -> int:
    """A size such as 2GB or 500M. A bare number is refused: it could mean any unit."""
    match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])i?b?|b)\s*", text.lower())
    if not match:
        raise UsageError(
            f"--page-memory {text!r}: expected a size with its unit, like 2GB or 500MB"
        )
    return int(float(match[1]) * 1024 ** "bkmgt".index(match[2] or "b"))


def _cpu_quotas(root: Path, membership: Path) -> Iterator[float]:
    """The limits of this process's cgroup and of those above it, in CPUs."""
    folders = [root, root / "cpu"]
    with suppress(OSError):
        for line in membership.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                own = Path(group.lstrip("/"))
                folders += [root / controllers / part for part in (own, *own.parents)]
    for folder, names in product(folders, QUOTA_FILES):
        with suppress(OSError, ValueError):  # "max" means no limit
            text = " ".join((folder / name).read_text() for name in names)
            quota, period = map(int, text.split())
            if quota > 0:
                yield quota / period


def usable_cpus(
    root: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")
) -> int:
    """What the affinity mask and the container allow, which can be far fewer than the host has."""
    allowed = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    return max(1, min([allowed, *map(math.ceil, _cpu_quotas(root, membership))]))


def share_cpus(asked: Resources, cpus: int, model_bytes: int, pages: int | None) -> tuple[int, int]:
    """Workers, and threads for each. Processes scale better, and overlap rendering with inference."""
    workers = asked.workers
    if workers is None:
        workers = max(1, cpus // (asked.threads or 1))
        if model_bytes > LARGE_MODEL and asked.threads is None and asked.engine == "local":
            workers = min(workers, MOST_LARGE_COPIES)
    workers = min(workers, pages or workers)
    return workers, asked.threads or max(1, cpus // workers if asked.engine == "local" else 1)


def batch_size(device: str) -> int:
    return 1 if device == "cpu" else GPU_BATCH


def batches(numbers: Sequence[int], size: int) -> Iterator[tuple[int, ...]]:
    return (tuple(numbers[start : start + size]) for start in range(0, len(numbers), size))
