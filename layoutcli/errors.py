"""One family of errors. Each knows the exit code that it earns."""

from collections.abc import Iterator
from contextlib import contextmanager

INPUT_ERROR_CODES = (
    "not_found",
    "unreadable",
    "password",
    "no_pages",
    "size_mismatch",
    "too_large",
    "unsupported",
    "timeout",
    "memory",
    "crash",
)


class LayoutError(Exception):
    exit_code = 1


class InputError(LayoutError):
    """An input, or one of its pages, cannot be processed. `code` is one of INPUT_ERROR_CODES."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class OutputError(LayoutError):
    """A result cannot be written."""


class UsageError(LayoutError):
    exit_code = 2


class SizeMismatchError(UsageError):
    """The raster needs resizing, and no filter was named."""


class ModelError(LayoutError):
    """The model is unavailable or unusable."""

    exit_code = 3


def first_line(error: BaseException) -> str:
    """The cause of another library's error, short enough for a one-line message."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    return next(iter(str(error).strip().splitlines()), type(error).__name__)


def internal_error(error: Exception) -> str:
    return f"internal error: {type(error).__name__}: {first_line(error)}"


@contextmanager
def own_faults() -> Iterator[None]:
    """Turns a fault of ours into an InputError, so that the other inputs do not pay for it."""
    try:
        yield
    except (LayoutError, BrokenPipeError):
        raise
    except Exception as error:
        raise InputError("crash", internal_error(error)) from error


def missing_extra(purpose: str, extra: str) -> UsageError:
    return UsageError(
        f"{purpose} needs the '{extra}' extra: in the checkout, pip install '.[{extra}]'"
    )
