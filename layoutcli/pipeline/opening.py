"""What is settled about an open file before any page is read."""

from pathlib import Path

from layoutcli.errors import InputError, SizeMismatchError
from layoutcli.inputs.identity import Stamp, identify
from layoutcli.inputs.page_ranges import select_pages
from layoutcli.models.card import Card
from layoutcli.options import Options
from layoutcli.pages.source import Source
from layoutcli.pipeline.document import Opened
from layoutcli.pipeline.planning import plan_page


def pages_to_do(source: Source, options: Options) -> list[int]:
    if options.coords == "pdf" and source.unit == "px":
        raise InputError("unsupported", "--coords pdf needs a PDF, and this is an image")
    return select_pages(options.pages, source.page_count)


def check_size(source: Source, options: Options, name: str, card: Card) -> None:
    """Stops a run that lacks a filter before it downloads or infers anything."""
    first = pages_to_do(source, options)[0]
    if options.resize != "off":
        return
    try:
        with source.page(first) as page:
            plan_page(page.frame, card, options)
    except InputError as error:
        if error.code == "size_mismatch":  # any other fault is reported with its page
            raise SizeMismatchError(f"{name}: {error}") from None


def look_over(source: Source, options: Options, data: Path | bytes, stamp: Stamp) -> Opened:
    """`source` was opened from `data`, and `stamp` taken before that."""
    numbers = pages_to_do(source, options)
    bookmarks = source.bookmarks() if options.text else ()
    return Opened(identify(data, stamp), source.page_count, numbers, bookmarks)
