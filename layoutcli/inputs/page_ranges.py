"""Page selections such as `1-3,7,10-`."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from layoutcli.errors import InputError, UsageError

Pages = str | int | Iterable[int]
_RANGE = re.compile(r"([0-9]{1,12})?(?:\s*(-)\s*([0-9]{1,12})?)?")


def parse_ranges(text: str) -> list[tuple[int, int | None]]:
    """First and last page of each range; None means the document's end."""
    ranges = []
    for part in text.split(","):
        match = _RANGE.fullmatch(part.strip())
        if not match or not (match[1] or match[3]):
            raise UsageError(f"--pages {text!r}: expected numbers and ranges, like 1-3,7,10-")
        first = int(match[1] or 1)
        last = first if not match[2] else int(match[3]) if match[3] else None
        if first < 1 or (last is not None and last < first):
            raise UsageError(f"--pages {text!r}: pages count from 1, and ranges run upwards")
        ranges.append((first, last))
    return ranges


def as_ranges(pages: Pages) -> str:
    """Checked, and as text: a program may also give a number, or several."""
    if not isinstance(pages, str):
        numbers = [str(number) for number in (pages if isinstance(pages, Iterable) else [pages])]
        if not all(number.isdecimal() for number in numbers):  # -1 would read as "up to 1"
            raise UsageError(f"--pages {', '.join(numbers)}: pages are whole numbers, from 1")
        pages = ",".join(numbers)
    parse_ranges(pages)
    return pages


def ranges_of(numbers: Sequence[int]) -> str:
    """Rising numbers in short, such as 1-3,7."""
    by_run = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    runs = [[number for _, number in run] for _, run in by_run]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def is_selected(text: str | None, page: int) -> bool:
    return any(first <= page <= (last or page) for first, last in parse_ranges(text or "1-"))


def select_pages(text: str | None, page_count: int) -> list[int]:
    """The selected pages that exist, each once, in the document's order."""
    chosen: set[int] = set()
    for first, last in parse_ranges(text or "1-"):
        chosen.update(range(first, min(last or page_count, page_count) + 1))
    if not chosen:
        has = f"the document has {page_count} page{'s' * (page_count != 1)}"
        raise InputError("no_pages", f"--pages {text} selects nothing: {has}" if text else has)
    return sorted(chosen)
