"""Regions that a user gives in place of the model's, and how they are matched with inputs."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from layoutcli.errors import InputError
from layoutcli.geometry import Box
from layoutcli.inputs.page_ranges import ranges_of
from layoutcli.results.types import Notice


@dataclass(frozen=True, slots=True)
class GivenRegion:
    label: str
    box: Box
    order: float | None = None  # without one, it goes where it would be read
    alt: str | None = None


@dataclass(frozen=True, slots=True)
class GivenPage:
    regions: tuple[GivenRegion, ...]
    coords: str  # of its boxes, as `--coords` names them
    size: tuple[float, float] | None = None  # of the page that was corrected, in any unit


@dataclass(frozen=True, slots=True)
class GivenDocument:
    source: str
    sha256: str | None
    pages: Mapping[int, GivenPage]


def _file_name(source: str) -> str:
    return PurePosixPath(source.replace("\\", "/")).name


@dataclass(frozen=True)
class Corrections:
    """What one file of `--from` holds."""

    name: str
    sha256: str
    documents: Sequence[GivenDocument]

    @cached_property
    def _by_hash_or_name(self) -> dict[str, list[GivenDocument]]:
        found: dict[str, list[GivenDocument]] = {}
        for document in self.documents:
            for key in filter(None, (document.sha256, _file_name(document.source))):
                found.setdefault(key, []).append(document)
        return found

    def for_input(self, source: str, sha256: str, page_count: int) -> GivenDocument:
        """By the input's content or else its name. Raises InputError unless just one fits."""
        found = self._by_hash_or_name.get(sha256) or self._by_hash_or_name.get(_file_name(source))
        if not found:
            raise InputError("no_pages", f"{self.name} has no regions for this file")
        by_path = [d for d in found if os.path.normpath(d.source) == os.path.normpath(source)]
        document, *others = by_path or found
        if document.sha256 not in (None, sha256) or max(document.pages, default=0) > page_count:
            raise InputError("unreadable", f"the file has changed since {self.name} was made of it")
        if others and document.sha256 is None:
            raise InputError(
                "unreadable", f"{self.name} has several files of this name: give its path as there"
            )
        return document

    def lack(self, numbers: Sequence[int]) -> Notice:
        """The error of each of these pages, for which there are no regions."""
        pages = f"page{'s' * (len(numbers) != 1)} {ranges_of(numbers)}"
        return Notice("no_pages", f"{self.name} lacks {pages}: add them, or choose with --pages")
