"""The Hugging Face hub and its cache. The client is slow to import, so each function does."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from layoutcli.errors import first_line
from layoutcli.models.card import Origin

QUICK = 2.0  # seconds that the hub has to answer before the default model gives way
PATIENCE = 30.0
PASSING = frozenset({429, 500, 502, 503, 504})  # answers that are worth asking again
FIRST_PAUSE = 0.25  # seconds; each further pause is twice as long
T = TypeVar("T")


class UnreachableError(Exception):
    pass


def _address(origin: Origin) -> dict[str, Any]:
    return {"repo_id": origin.repo, "filename": origin.file.as_posix(), "revision": origin.revision}


def cached(origin: Origin) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(**_address(origin))
    return Path(found) if isinstance(found, str) else None


def _refusal(error: BaseException | None) -> Any:
    """The hub's answer, which the client may have wrapped in errors of its own."""
    while error is not None and getattr(error, "response", None) is None:
        error = error.__cause__
    return getattr(error, "response", None)


def _cause(error: BaseException) -> str:
    if (response := _refusal(error)) is not None:
        return f"the hub answered {response.status_code}"
    if "socks" in str(error).lower() and isinstance(error, ImportError):
        return "the proxy is a SOCKS proxy, which needs a further package: pip install socksio"
    return first_line(error)


def _retried(request: Callable[[], T], seconds: float, on_fault: Callable[[str], None]) -> T:
    """Asks again while the hub says that it is busy, and the pause ends within this time."""
    deadline, pause = time.monotonic() + seconds, FIRST_PAUSE
    while True:
        try:
            return request()
        except Exception as error:  # the client's errors have no common base
            on_fault(_cause(error))
            response = _refusal(error)
            is_busy = response is not None and response.status_code in PASSING
            if is_busy and (asked := response.headers.get("Retry-After", "")).isdecimal():
                pause = max(pause, float(asked))
            if not is_busy or time.monotonic() + pause >= deadline:
                raise UnreachableError(_cause(error)) from error
        time.sleep(pause)
        pause *= 2


def probe(origin: Origin, seconds: float) -> None:
    """Raises UnreachableError unless the hub offers the file within this time."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise UnreachableError("HF_HUB_OFFLINE is set")
    if "HF_HUB_DISABLE_TELEMETRY" not in os.environ:
        # For its telemetry the client would first make another request, within our time.
        constants.HF_HUB_DISABLE_TELEMETRY = True
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    faults, answered = [f"no answer from the hub in {seconds:g} s"], threading.Event()

    def request() -> None:
        get_hf_file_metadata(hf_hub_url(**_address(origin)), timeout=seconds + 1)
        answered.set()

    def ask() -> None:
        with suppress(UnreachableError):
            _retried(request, seconds, faults.append)

    # A thread, because a socket's timeout does not cover a name lookup that hangs.
    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(seconds)
    if not answered.is_set():
        raise UnreachableError(faults[-1])


def download(origin: Origin, progress: bool) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not progress:
        disable_progress_bars("huggingface_hub")

    return Path(_retried(lambda: hf_hub_download(**_address(origin)), PATIENCE, lambda _: None))
