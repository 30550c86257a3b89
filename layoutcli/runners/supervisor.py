"""Keeps one worker process alive, so that a crash, a hang or a runaway costs only its task."""

import pickle
import queue
import signal
import subprocess
import threading
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

from layoutcli.errors import InputError, LayoutError, ModelError
from layoutcli.results.steps import Done
from layoutcli.results.types import Notice, Page
from layoutcli.runners.resources import Resources
from layoutcli.runners.spawn import new_worker
from layoutcli.runners.tasks import Detect, Load, Open, Tag, Task
from layoutcli.runners.worker import OVER_MEMORY, REACHED_OCR

TICK = 0.1
START_ATTEMPTS = 3
START_TIMEOUT = 600.0  # for imports and for loading the model, which are no page's fault
_DIED = object()


def _relay(stream: IO[bytes], answers: "queue.SimpleQueue[Any]") -> None:
    with suppress(Exception), stream:
        while True:
            answers.put(pickle.load(stream))
    answers.put(_DIED)


class Supervisor:
    """`run` is for one thread at a time; `close` may come from any."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._ready = self._closed = False
        self._loaded: tuple[Load, str] | None = None
        self._lock = threading.RLock()
        self._start()

    def _start(self) -> None:
        """Does not wait: the worker's imports overlap with whatever the caller does next."""
        with self._lock:
            if self._closed:
                raise LayoutError("the run was stopped")
            if self._process and self._process.poll() is None:
                return
            self._discard()
            self._process = new_worker()
            self._answers, self._ready, self._loaded = queue.SimpleQueue(), False, None
            threading.Thread(
                target=_relay, args=(self._process.stdout, self._answers), daemon=True
            ).start()

    def _discard(self) -> int:
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        with suppress(OSError):
            assert process.stdin is not None
            process.stdin.close()
        return process.wait()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._discard()

    def _death(self) -> InputError:
        if (code := self._discard()) == OVER_MEMORY:
            allowed = self._resources.page_memory / 2**20
            return InputError("memory", f"needs more than {allowed:g} MB (--page-memory)")
        how = f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
        return InputError("crash", f"the worker process died ({how})")

    def _ask(self, task: Task[Any] | int, timeout: float, for_ocr: float = 0) -> Any:
        """`for_ocr` is the timeout once the worker says that it has come to OCR."""
        with suppress(OSError, ValueError):  # it has died, which the answer will show
            if (process := self._process) and process.stdin:
                pickle.dump(task, process.stdin)
                process.stdin.flush()
        waited = 0.0
        while waited < timeout:  # counted in ticks, so that time spent suspended does not count
            with suppress(queue.Empty):
                answer = self._answers.get(timeout=min(TICK, timeout - waited))
                if answer is _DIED:
                    raise self._death()
                if isinstance(answer, LayoutError):
                    raise answer
                if not (isinstance(answer, str) and answer == REACHED_OCR):
                    return answer
                timeout = max(timeout, for_ocr)
                continue
            waited += TICK
        self._discard()
        raise InputError("timeout", f"not done after {timeout:g} s (--page-timeout)")

    def _prepare(self, load: Load | None) -> None:
        """A worker that is ready, and has this model."""
        for _ in range(START_ATTEMPTS):
            try:
                self._start()
                if not self._ready:
                    self._ask(self._resources.page_memory, START_TIMEOUT)
                    self._ready = True
                if load and not (self._loaded and self._loaded[0] == load):
                    self._loaded = load, self._ask(load, START_TIMEOUT)
                return
            except InputError as error:
                cause = error
        if load and self._ready:
            raise ModelError(f"{load.weights.name}: cannot be loaded: {cause}") from cause
        raise LayoutError(f"a worker cannot start: {cause}") from cause

    def run(self, task: Task[Any], is_repeat: bool = False) -> Any:
        """The answer, of the type that the task declares. The fault of an input is part of it."""
        if isinstance(task, Load):
            self._prepare(task)
            return self._loaded and self._loaded[1]
        self._prepare(task.load if isinstance(task, Detect) else None)
        pages = len(task.numbers) if isinstance(task, Detect) else 1
        pages = task.document.page_count if isinstance(task, Tag) else pages
        may_read = isinstance(task, Detect) and task.options.ocr != "off"
        for_ocr = self._resources.ocr_timeout if may_read else 0
        try:
            return self._ask(task, self._resources.page_timeout * pages, for_ocr * pages)
        except InputError as error:
            fault = Notice.of(error)
        if isinstance(task, Detect):
            if pages == 1:
                return [Done(Page(task.numbers[0], error=fault))]
            # Each alone, to find the page that is to blame.
            return [self.run(replace(task, numbers=(number,)))[0] for number in task.numbers]
        if isinstance(task, Open) and fault.code == "crash" and not is_repeat:
            return self.run(task, True)  # a worker killed from outside must not cost a document
        return fault
