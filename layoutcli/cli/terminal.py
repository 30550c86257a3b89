"""Standard output for data, standard error for people. A user's text is never markup."""

import errno
import mimetypes
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from layoutcli.errors import OutputError, UsageError, first_line
from layoutcli.files import as_text, atomic_file
from layoutcli.inputs.finding import is_document
from layoutcli.outputs.records import dumps

STDOUT = sys.stdout  # kept, because `detect` points sys.stdout away from the data
CLOSED_PIPE = 141  # what a shell reports for any program whose reader has gone
Rows = Iterable[Sequence[object]]
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line that cannot move the cursor or change colours."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    with suppress(OSError, AttributeError):  # a closed standard error must not lose results
        sys.stderr.write(f"layout: {printable(message)}\n")
        sys.stderr.flush()


def _is_a_closed_pipe(error: OSError) -> bool:
    """Windows calls a write to a pipe without a reader an invalid argument."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    return on_windows or isinstance(error, BrokenPipeError)


def write(stream: BinaryIO, pieces: Iterable[str | bytes]) -> None:
    """Call it inside `open_output`. Each write reaches the reader at once."""
    try:
        for piece in pieces:
            stream.write(piece if isinstance(piece, bytes) else piece.encode("utf-8", "replace"))
        stream.flush()
    except BaseException as error:
        is_stdout = STDOUT and stream is STDOUT.buffer
        if is_stdout:  # or Python would flush it again at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, OSError) and _is_a_closed_pipe(error):
            raise SystemExit(CLOSED_PIPE) from None
        if isinstance(error, OSError) and is_stdout:
            raise OutputError(f"cannot write standard output: {first_line(error)}") from error
        raise


def refuse_to_replace_a_document(path: Path | None) -> None:
    """Forgetting the name after --output must not turn the first input into text."""
    if path and os.path.isfile(path):
        kind = mimetypes.guess_type(path)[0] or ""
        if kind.startswith("image/") or is_document(path):
            raise UsageError(f"--output {as_text(path)} is a PDF or an image, and would be lost")


def open_output(
    path: Path | None = None, is_wanted: Callable[[], bool] = lambda: True
) -> AbstractContextManager[BinaryIO]:
    """Where a command's data goes. A file takes its place at the end, if it `is_wanted` then."""
    if path and str(path) not in ("-", "/dev/stdout"):
        return atomic_file(path, is_wanted)
    if STDOUT is None:
        raise OutputError("cannot write standard output: it is closed")
    return nullcontext(STDOUT.buffer)


def emit(text: str) -> None:
    with open_output() as stream:
        write(stream, [text])


def emit_paths(paths: Iterable[Path]) -> None:
    emit("".join(printable(as_text(path)) + "\n" for path in paths))


def table_text(title: str, columns: Sequence[str], rows: Rows, colour: bool) -> str:
    """A table. A column whose name starts with > is aligned right."""
    from rich import box
    from rich.console import Console, JustifyMethod
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for column in columns:
        side: JustifyMethod = "right" if column.startswith(">") else "left"
        table.add_column(column.lstrip(">"), justify=side, overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console(force_terminal=colour, width=None if colour else 160)
    with console.capture() as captured:
        console.print(*([Text(printable(title), "bold"), table] if title else [table]))
    return "".join(line.rstrip() + "\n" for line in captured.get().splitlines())


def report(form: str, record: object, title: str, columns: Sequence[str], rows: Rows) -> None:
    """The same findings as JSON or as a table."""
    terminal = STDOUT.isatty()
    if form == "json":
        emit(dumps(record, terminal) + "\n")
    else:
        emit(table_text(title, columns, rows, terminal))
