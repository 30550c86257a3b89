"""How every run begins and ends."""

import os
import signal
import sys
from contextlib import suppress

from layoutcli.errors import LayoutError, internal_error
from layoutcli.runners.garbage import lasting_objects
from layoutcli.runners.spawn import start_early, stop_unused

USE_A_WORKER = {"detect", "tables", "draw", "check", "eval", "sweep", "tensor"}


def _stop(number: int, _: object) -> None:
    """Unwinds, so that workers are stopped and temporary files removed. A second signal kills."""
    signal.signal(number, signal.SIG_DFL)
    raise SystemExit(128 + number)


def _hang_up(number: int, _: object) -> None:
    """A closing terminal and its shell each send one, and the second must not cut the tidying."""
    signal.signal(number, signal.SIG_IGN)
    raise SystemExit(128 + number)


def _stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    # nohup asks for a hang-up to be ignored, and Windows has none.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, _hang_up)


def _fail(message: str, exit_code: int) -> None:
    from layoutcli.cli.terminal import say  # --help does not wait for it

    say(message)
    sys.exit(exit_code)


def main() -> None:
    _stop_on_signals()
    words = sys.argv[1:]
    is_local_work = not {"-h", "--help", "ray", "--engine=ray"} & set(words)
    if words and words[0] in USE_A_WORKER and is_local_work:
        with suppress(OSError):  # it is tried again, and reported, when a worker is needed
            start_early()
    with lasting_objects():
        from layoutcli.cli.app import app_for

        app = app_for(words)
    try:
        app(prog_name="layout")
    except LayoutError as error:
        _fail(str(error), error.exit_code)
    except Exception as error:
        if os.environ.get("LAYOUT_DEBUG"):
            raise
        _fail(f"{internal_error(error)} (LAYOUT_DEBUG=1 shows where)", 1)
    finally:
        stop_unused()
