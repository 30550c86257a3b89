"""Spares the command's own processes the searches for garbage that cannot find any."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# Objects made between two searches. A page's words and boxes are fewer, and go with it.
SEARCH_AFTER = 20_000


def search_seldom() -> None:
    gc.set_threshold(SEARCH_AFTER)


@contextmanager
def lasting_objects() -> Iterator[None]:
    """For imports: what is made here is never searched, not even when the process ends."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
