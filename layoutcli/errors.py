"""One family of errors. Each knows the exit code that it earns."""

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


def missing_extra(purpose: str, extra: str) -> UsageError:
    return UsageError(
        f"{purpose} needs the '{extra}' extra: in the checkout, pip install '.[{extra}]'"
    )
