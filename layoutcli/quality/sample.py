"""A built-in portrait page whose layout is known, because we typeset it."""

import json
from pathlib import Path

from layoutcli.results.types import Region

SAMPLE = Path(__file__).with_name("sample.pdf")


def sample_regions() -> list[Region]:
    rows = json.loads(SAMPLE.with_suffix(".json").read_text())
    return [
        Region(id=index, label=label, score=1.0, box=tuple(box), order=index)
        for index, (label, box) in enumerate(rows)
    ]
