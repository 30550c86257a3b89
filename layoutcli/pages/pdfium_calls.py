"""Calls PDFium cheaply, and asks it one question about very many characters or objects.

A page needs some ten thousand answers. Through pypdfium2 most of their time would go to checking
and converting arguments, so here the same C functions are called with arguments that are ready.
"""

import ctypes
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np

from layoutcli.arrays import Array

Handle = Any  # a pointer in the form in which ctypes passes it on; its type has no public name
Address = ctypes.c_void_p  # as the result of a function: a number, or None
ROWS = 256  # answers that are collected at a time

handle_at: Callable[[int | None], Handle] = Address.from_param


def handle_of(pointer: Any) -> Handle:
    return handle_at(Address.from_buffer(pointer).value)


def handle_to(memory: Any) -> Handle:
    """For PDFium to write in an array or a `bytearray`."""
    return ctypes.byref(ctypes.c_char.from_buffer(memory))


def unchecked(function: Any, result: Any = ctypes.c_int) -> Callable[..., Any]:
    """The function, taking only `Handle`s and C ints."""
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, Address).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


class Getter:
    """A function that writes `width` numbers: to one struct, or `separately` to an argument each.

    Its rows are shared, so it may be called only under the lock that guards PDFium.
    """

    def __init__(self, function: Any, number: Any, width: int, separately: bool = False) -> None:
        self._function, self._width = unchecked(function), width
        self._memory = (number * (width * ROWS))()
        self._rows = np.frombuffer(self._memory, number).reshape(ROWS, width)
        self._outputs = width if separately else 1
        self._first_row = [self._cell(0, column) for column in range(self._outputs)]

    def _cell(self, row: int, column: int) -> Handle:
        return ctypes.byref(self._memory, (row * self._width + column) * self._rows.itemsize)

    @cached_property
    def _columns(self) -> list[list[Handle]]:
        return [[self._cell(row, column) for row in range(ROWS)] for column in range(self._outputs)]

    def one(self, subject: Handle) -> list[Any]:
        """Zeros if the call fails."""
        is_written = self._function(subject, *self._first_row)
        return self._memory[: self._width] if is_written else [0] * self._width

    def __call__(self, subjects: Sequence[Any], within: Handle | None = None) -> Array:
        """A row for each subject: an object, or a character's index `within` a text page."""
        answers = np.empty((len(subjects), self._width), order="F")  # they are used by column
        holder: list[Iterable[Handle]] = [] if within is None else [repeat(within)]
        for start in range(0, len(subjects), ROWS):
            some = subjects[start : start + ROWS]
            written = self._rows[: len(some)]
            written.fill(0)  # a call that fails writes nothing
            deque(map(self._function, *holder, some, *self._columns), maxlen=0)
            answers[start : start + ROWS] = written
        return answers
