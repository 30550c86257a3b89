"""A worker process: pickled tasks on standard input, pickled answers on standard output.

The first message is its memory allowance, and the first answer says that it is ready.
"""

import gc
import math
import os
import pickle
import queue
import signal
import threading
import time
from typing import Any, BinaryIO

from layoutcli.errors import InputError, LayoutError, ModelError, first_line, internal_error
from layoutcli.runners.garbage import lasting_objects
from layoutcli.runners.memory import peak_memory
from layoutcli.runners.tasks import Load

OVER_MEMORY = 86  # the exit code of a worker that passed its allowance
REACHED_OCR = "reached OCR"  # sent before an answer: the page is drawn, and the rest may take long
WATCH_EVERY = 0.02
# Objects made between two searches for garbage. A page's words and boxes are fewer, and go with it.
SEARCH_AFTER = 20_000
_memory_limit = math.inf  # bytes


def _private_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Tasks and answers, out of the reach of libraries that use the standard streams."""
    tasks, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return tasks, answers


def _listen(tasks: BinaryIO, inbox: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes however the parent ends, even by SIGKILL, and the worker ends with it."""
    try:
        while True:
            inbox.put(pickle.load(tasks))
    finally:
        os._exit(0)


def _check_memory() -> None:
    if peak_memory() > _memory_limit:
        os._exit(OVER_MEMORY)


def _watch_memory() -> None:
    while True:
        time.sleep(WATCH_EVERY)
        _check_memory()


def _fault(task: object, error: Exception) -> LayoutError:
    if isinstance(error, LayoutError):
        return error
    if isinstance(error, MemoryError):
        os._exit(OVER_MEMORY)
    # A fault of ours, on this input: the others must not pay for it.
    cause = internal_error(error)
    return ModelError(cause) if isinstance(task, Load) else InputError("crash", cause)


def main() -> None:
    global _memory_limit
    for name in ("SIGINT", "SIGHUP"):  # a terminal sends these to the group; the parent decides
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    tasks, answers = _private_pipes()

    def answer(value: object) -> None:
        _check_memory()
        pickle.dump(value, answers)
        answers.flush()

    def on_stage(stage: str) -> None:
        if stage == "ocr":
            answer(REACHED_OCR)

    try:
        with lasting_objects():
            import cv2

            from layoutcli.runners.handlers import Handler
    except ImportError as error:
        answer(LayoutError(f"the installation is broken: {first_line(error)}"))
        os._exit(1)
    cv2.setNumThreads(1)
    gc.set_threshold(SEARCH_AFTER)
    # Only now: on Windows, NumPy's import deadlocks while a thread waits on standard input.
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(tasks, inbox), daemon=True).start()
    threading.Thread(target=_watch_memory, daemon=True).start()
    handle, allowance = Handler(on_stage), inbox.get()
    answer(None)
    while True:
        task = inbox.get()
        if isinstance(task, Load):  # the allowance is on top of the loaded model
            _memory_limit = math.inf
        elif _memory_limit == math.inf:
            _memory_limit = peak_memory() + allowance
        try:
            result = handle(task)
        except Exception as error:
            result = _fault(task, error)
        answer(result)


if __name__ == "__main__":
    main()
