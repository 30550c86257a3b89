"""Find the layout of PDF pages and images."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from layoutcli.errors import (
    InputError,
    LayoutError,
    ModelError,
    OutputError,
    SizeMismatchError,
    UsageError,
)
from layoutcli.labels import LABELS
from layoutcli.version import __version__

if TYPE_CHECKING:
    from layoutcli.detector import Detector
    from layoutcli.inputs.finding import find_inputs
    from layoutcli.options import Options
    from layoutcli.outputs.formats import write_document
    from layoutcli.outputs.markdown import markdown
    from layoutcli.outputs.reading import read_results
    from layoutcli.pipeline.document import read_bookmarks
    from layoutcli.results.spans import Span
    from layoutcli.results.structure import Bookmark, Chunk, StructureBlock
    from layoutcli.results.types import Cell, Document, Field, Notice, Page, Region, Settings, Style
    from layoutcli.runners.resources import Resources
    from layoutcli.runners.run import Run
    from layoutcli.structure.chunks import chunks_of
    from layoutcli.structure.document import structure_of
    from layoutcli.tensors.normalizer import Normalizer

__all__ = [
    "LABELS", "Bookmark", "Cell", "Chunk", "Detector", "Document", "Field", "InputError",
    "LayoutError", "ModelError", "Normalizer", "Notice", "Options", "OutputError", "Page", "Region",
    "Resources", "Run", "Settings", "SizeMismatchError", "Span", "StructureBlock", "Style",
    "UsageError", "__version__", "chunks_of", "find_inputs", "markdown", "read_bookmarks",
    "read_results", "structure_of", "write_document",
]  # fmt: skip

# Imported on first use, so that a command starts its first worker before anything else loads.
_LAZY = {
    "detector": ("Detector",),
    "inputs.finding": ("find_inputs",),
    "options": ("Options",),
    "outputs.formats": ("write_document",),
    "outputs.markdown": ("markdown",),
    "outputs.reading": ("read_results",),
    "pipeline.document": ("read_bookmarks",),
    "results.spans": ("Span",),
    "results.structure": ("Bookmark", "Chunk", "StructureBlock"),
    "results.types": ("Cell", "Document", "Field", "Notice", "Page", "Region", "Settings", "Style"),
    "runners.resources": ("Resources",),
    "runners.run": ("Run",),
    "structure.chunks": ("chunks_of",),
    "structure.document": ("structure_of",),
    "tensors.normalizer": ("Normalizer",),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"layoutcli.{module}"), name)
    raise AttributeError(f"module 'layoutcli' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
