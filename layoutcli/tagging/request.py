"""What `layout tag` is asked for, and what it answers. The parent imports only this."""

import re
from dataclasses import dataclass

from layoutcli.errors import UsageError
from layoutcli.results.types import Notice

LANGUAGE_TAG = re.compile(r"(?!und\b)[a-z]{2,3}(-[a-z0-9]{1,8})*", re.IGNORECASE | re.ASCII)
WHOLE_FILE = 0  # in place of a page's number
ToDo = tuple[int, Notice]  # a page, and what a person still has to do there


@dataclass(frozen=True, kw_only=True)
class TagOptions:
    """Each field is the flag of the same name."""

    language: str | None = None
    title: str | None = None
    replace_tags: bool = False
    declare_ua: bool = False

    def __post_init__(self) -> None:
        if self.language is not None and not LANGUAGE_TAG.fullmatch(self.language):
            raise UsageError(f"--language {self.language!r}: give a tag such as en, de or pt-BR")
        if self.title is not None and not self.title.strip():
            raise UsageError("--title cannot be empty")


@dataclass(frozen=True)
class TaggedPdf:
    data: bytes
    to_do: tuple[ToDo, ...]
