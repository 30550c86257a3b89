"""Typesets the PDFs of this folder: `python tests/data/formulas/make.py`.

It needs Debian's texlive-latex-recommended, texlive-fonts-recommended, texlive-luatex and lmodern.
cases.txt has each formula as LaTeX and then as Typst. The tests run Typst themselves.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

FOLDER = Path(__file__).parent
CASES = [case.split("\n") for case in (FOLDER / "cases.txt").read_text().strip().split("\n\n")]
WIDTH, SLOT = 400, 60  # points: each formula is centred in a strip of the page
ENGINES = {
    "computer-modern": ("pdflatex", r"\usepackage{amssymb}"),
    "times": ("pdflatex", r"\usepackage{txfonts}"),
    "opentype": ("lualatex", r"\usepackage{unicode-math}"),
}


def sheet(preamble):
    strips = (rf"\vbox to {SLOT}bp{{\vss\[{latex}\]\vss}}\nointerlineskip" for latex, _ in CASES)
    return "\n".join(
        [
            rf"\documentclass{{article}}\usepackage{{amsmath}}{preamble}\pagestyle{{empty}}",
            rf"\usepackage[papersize={{{WIDTH}bp,{SLOT * len(CASES) + 1}bp}},margin=0pt]{{geometry}}",
            r"\begin{document}\abovedisplayshortskip=-12pt\belowdisplayshortskip=0pt",
            *strips,
            r"\end{document}",
        ]
    )


def typeset(engine, source, target):
    undated = os.environ | {"SOURCE_DATE_EPOCH": "0", "FORCE_SOURCE_DATE": "1"}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "a.tex").write_text(source)
        for _ in range(1 + (r"\ref" in source)):
            command = [engine, "-interaction=nonstopmode", "a.tex"]
            subprocess.run(command, cwd=scratch, env=undated, check=True, capture_output=True)
        shutil.copy(Path(scratch, "a.pdf"), target)


if __name__ == "__main__":
    for name, (engine, preamble) in ENGINES.items():
        typeset(engine, sheet(preamble), FOLDER / f"{name}.pdf")
    typeset("pdflatex", (FOLDER / "paper.tex").read_text(), FOLDER / "paper.pdf")
