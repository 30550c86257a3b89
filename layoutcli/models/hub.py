"""The Hugging Face hub and its cache. The client is slow to import, so each function does."""

import logging
import threading
from pathlib import Path

from layoutcli.errors import first_line
from layoutcli.models.card import Origin

QUICK = 2.0  # seconds that the hub has to answer before the default model gives way
PATIENCE = 30.0


class UnreachableError(Exception):
    pass


def cached(origin: Origin) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    found = try_to_load_from_cache(
        str(origin.repo), origin.file.as_posix(), revision=origin.revision
    )
    return Path(found) if isinstance(found, str) else None


def _cause(error: BaseException) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    return f"the hub answered {status}" if status else first_line(error)


def probe(origin: Origin, seconds: float) -> None:
    """Raises UnreachableError unless the hub offers the file within this time."""
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    if constants.HF_HUB_OFFLINE:
        raise UnreachableError("HF_HUB_OFFLINE is set")
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    problem = [f"no answer from the hub in {seconds:g} s"]

    def ask() -> None:
        try:
            url = hf_hub_url(str(origin.repo), origin.file.as_posix(), revision=origin.revision)
            get_hf_file_metadata(url, timeout=seconds + 1)
            problem.clear()
        except Exception as error:  # the client's errors have no common base
            problem[0] = _cause(error)

    # A thread, because a socket's timeout does not cover a name lookup that hangs.
    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(seconds)
    for reason in problem[:]:
        raise UnreachableError(reason)


def download(origin: Origin, progress: bool) -> Path:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not progress:
        disable_progress_bars("huggingface_hub")
    try:
        return Path(
            hf_hub_download(str(origin.repo), origin.file.as_posix(), revision=origin.revision)
        )
    except Exception as error:
        raise UnreachableError(_cause(error)) from error
