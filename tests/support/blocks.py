"""Reads the structure of results that were made by hand."""

from layoutcli.structure.document import structure_of
from tests.support.results import PROSE

LINE = PROSE.replace("\n", " ")


def texts(result, *kinds):
    return [block.text for block in structure_of(result) if block.kind in kinds]


def outline(result, bookmarks=()):
    blocks = structure_of(result, bookmarks)
    return [(b.level or 0, b.text) for b in blocks if b.kind in ("title", "heading")]
