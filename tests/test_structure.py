import re

import pytest

from tests.support.command import ROOT

STAGES = ["pages", "tensors", "models", "refine", "outputs", "runners", "quality", "cli"]
OWNERS = {
    "pypdfium2": "pages",
    "onnxruntime": "models",
    "typer": "cli",
    "rich": "cli",
    "torch": None,
}


@pytest.mark.parametrize("stage", STAGES)
def test_imports_flow_one_way(stage):
    source = "\n".join(path.read_text() for path in (ROOT / "layoutcli" / stage).rglob("*.py"))
    imported = set(re.findall(r"^\s*(?:from|import) (?:layoutcli\.)?(\w+)", source, re.MULTILINE))
    assert "errors" in imported or "geometry" in imported
    assert not imported & set(STAGES[STAGES.index(stage) + 1 :])
    assert not [name for name, owner in OWNERS.items() if name in imported and owner != stage]
