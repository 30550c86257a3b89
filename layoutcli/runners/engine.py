"""Gives each task to whichever worker is free, so that a slow page holds up only its own."""

import queue
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from layoutcli.runners.resources import Resources, usable_cpus
from layoutcli.runners.supervisor import Supervisor
from layoutcli.runners.tasks import A, Task


class Engine:
    """Workers on this machine, at first one. A thread waits for each that is busy."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._workers: list[Any] = []
        self._idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads = ThreadPoolExecutor(1)
        self.grow(1, resources.threads or 1)

    def cpus(self) -> int:
        return usable_cpus()

    def _new_worker(self, threads: int) -> Any:
        return Supervisor(self._resources)

    def grow(self, workers: int, threads: int) -> None:
        self._threads.shutdown()
        self._threads = ThreadPoolExecutor(workers)
        while len(self._workers) < workers:
            self._workers.append(self._new_worker(threads))
            self._idle.put(self._workers[-1])

    def _run(self, task: Task[Any]) -> Any:
        worker = self._idle.get()
        try:
            return worker.run(task)
        finally:
            self._idle.put(worker)

    def submit(self, task: Task[A]) -> Future[A]:
        return self._threads.submit(self._run, task)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()
