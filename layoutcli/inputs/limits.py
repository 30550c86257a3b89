"""Sizes beyond which an input is refused at once. docs/inputs.md states them."""

from layoutcli.errors import InputError, UsageError
from layoutcli.geometry import Size

MIN_DPI = 1
MAX_DPI = 2400
MAX_PIXELS = 200_000_000  # an A0 sheet at 300 DPI has 139 million
MAX_INPUT_BYTES = 8 * 2**30
MAX_LIST_BYTES = 256 * 2**20  # some millions of names
MAX_RESULT_BYTES = 2**30  # some hundred thousand pages with their text


def check_dpi(flag: str, dpi: float) -> None:
    if not MIN_DPI <= dpi <= MAX_DPI:
        raise UsageError(f"{flag} {dpi:g}: must lie between {MIN_DPI} and {MAX_DPI}")


def check_pixels(size: Size) -> None:
    if size[0] * size[1] > MAX_PIXELS:
        raise InputError(
            "too_large",
            f"a raster of {size[0]} x {size[1]} is over the limit of {MAX_PIXELS // 10**6} million pixels",
        )


def check_bytes(count: int) -> None:
    if count > MAX_INPUT_BYTES:
        raise InputError("too_large", f"larger than the limit of {MAX_INPUT_BYTES // 2**30} GiB")
