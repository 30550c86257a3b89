"""Starts worker processes. It imports next to nothing, so that one can be started first of all."""

import os
import subprocess
import sys

_early: list["subprocess.Popen[bytes]"] = []


def _spawn() -> "subprocess.Popen[bytes]":
    # The same modules as here, and one thread for the small matrix products in NumPy.
    path = os.pathsep.join(os.path.abspath(entry) for entry in sys.path)
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "layoutcli.runners.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=None if os.environ.get("LAYOUT_DEBUG") else subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": path, "OPENBLAS_NUM_THREADS": "1"},
    )


def start_early() -> None:
    """Lets the first worker import its libraries while this process reads its arguments."""
    _early.append(_spawn())


def new_worker() -> "subprocess.Popen[bytes]":
    return _early.pop() if _early else _spawn()


def stop_unused() -> None:
    while _early:
        with _early.pop() as process:
            process.kill()
