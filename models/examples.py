"""Typesets the example report, and the built-in sample page with its true boxes."""

import json
from pathlib import Path

import pypdfium2 as pdfium
import typst

from layoutcli.quality.sample import SAMPLE
from models.pagegen.truth import true_regions

ROOT = Path(__file__).parent.parent


def main() -> None:
    for name, target in (("report", ROOT / "examples/report.pdf"), ("sample", SAMPLE)):
        source = ROOT / f"examples/sources/{name}.typ"
        typst.compile(
            source, output=target, root=ROOT, ignore_system_fonts=True, timestamp=0, pdf_tags=False
        )
    with pdfium.PdfDocument(SAMPLE) as pdf:
        rows = [
            json.dumps([label, [round(edge, 1) for edge in box]])
            for label, box in true_regions(pdf[0], set())
        ]
    SAMPLE.with_suffix(".json").write_text("[\n" + ",\n".join(rows) + "\n]\n")


if __name__ == "__main__":
    main()
