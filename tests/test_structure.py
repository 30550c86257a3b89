"""The package's imports flow one way."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from tests.support.command import ROOT

FOUNDATION = ("version", "errors", "labels", "geometry", "arrays", "files")
# These three lean on each other's small modules, so only the test for circles orders them.
SHARED = ("options", "results", "inputs")
STAGES = (
    "pages",
    "text",
    "tensors",
    "models",
    "ocr",
    "regions",
    "content",
    "structure",
    "pipeline",
)
ABOVE = ("tagging", "outputs", "runners", "detector", "quality", "cli", "__init__", "__main__")
LAYERS = [*([name] for name in FOUNDATION), SHARED, *(name.split() for name in (*STAGES, *ABOVE))]
RANKS = {name: rank for rank, layer in enumerate(LAYERS) for name in layer}
OWNERS = {
    "pypdfium2": "pages text",
    "PIL": "pages tensors",
    "onnxruntime": "models",
    "typer": "cli",
    "rich": "cli",
    "torch": "",
    "models": "",  # the folder at the top, which makes them
}


def imports_of(source):
    """Every dotted name imported, also inside functions, but not those for annotations alone."""
    found, waiting = set(), [ast.parse(source)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import would pass unseen"
            found |= {f"{node.module}.{alias.name}" for alias in node.names}
        is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        waiting += node.orelse if is_for_types else ast.iter_child_nodes(node)
    return found


def faults_of(module, source):
    own, faults = module.split(".")[1], []
    for name in imports_of(source):
        library, part, *_ = [*name.split("."), "__init__"]
        is_ours = library == "layoutcli"
        is_later = is_ours and RANKS.get(part, RANKS["__init__"]) > RANKS[own]
        if is_later or own not in OWNERS.get(library, own).split():
            faults.append(name)
    return faults


SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text()
    for path in (ROOT / "layoutcli").rglob("*.py")
}


@pytest.mark.parametrize(
    "line",
    ["from layoutcli import cli", "import layoutcli.cli.app", "from layoutcli import Detector",
     "def f():\n    from layoutcli.regions.block import Block", "import typer", "import layoutcli"],
)  # fmt: skip
@pytest.mark.parametrize("module", ["layoutcli.pages.pdf", "layoutcli.options"])
def test_a_backward_import_is_noticed(module, line):
    assert faults_of(module, line)


def test_imports_flow_one_way():
    faults = {module: faults_of(module, source) for module, source in SOURCES.items()}
    assert {module: names for module, names in faults.items() if names} == {}


def module_of(name):
    """The module that a dotted name is, or lies in."""
    parent = name.rpartition(".")[0]
    candidates = (name, f"{name}.__init__", parent, f"{parent}.__init__")
    return next((module for module in candidates if module in SOURCES), None)


def test_no_import_runs_in_a_circle():
    graph = {
        module: {module_of(name) for name in imports_of(source)} - {None}
        for module, source in SOURCES.items()
    }
    assert "layoutcli.pipeline.page" in graph["layoutcli.detector"]
    TopologicalSorter(graph).prepare()  # raises CycleError, naming the modules


def test_no_two_public_classes_share_a_name():
    names = Counter(
        node.name
        for source in SOURCES.values()
        for node in ast.parse(source).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert names["Block"] == 1
    assert [name for name, count in names.items() if count > 1] == []
