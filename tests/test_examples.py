"""The recipes and the README's commands, run as a reader would."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import pdfs
from tests.support.command import REPORT, ROOT

RECIPES = ROOT / "examples/recipes"
README = (ROOT / "README.md").read_text()
DOCS = sorted(ROOT.glob("docs/*.md"))
ENV = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
CASES = {
    "jq.sh": ([REPORT], "2\t5 Next year\n"),
    "crop-tables.sh": ([REPORT, "tables"], "tables/report.pdf-p0002-"),
    "ci-smoke-test.sh": ([REPORT, REPORT.with_suffix(".json")], " matches "),
    "cited_chunks.py": (["Who may join a walk?", "hits", REPORT], "hits/hit-p2.png"),
    "invoices_to_csv.py": ([REPORT], "report.pdf,,,,"),
    "load_chunks.py": ([REPORT], "page 2, as a LangChain Document and a LlamaIndex TextNode"),
    "python_api.py": ([REPORT], "Species Winter Spring Summer"),
}


def run(*command):
    return subprocess.run(
        command, env=ENV, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )


@pytest.mark.parametrize("name", sorted(path.name for path in RECIPES.glob("*.*")))
def test_recipe(name):
    if name == "jq.sh" and not shutil.which("jq"):
        pytest.skip("jq is not installed")
    arguments, expected = CASES[name]
    done = run("python" if name.endswith(".py") else "bash", RECIPES / name, *arguments)
    assert done.returncode == 0, done.stdout
    assert expected in done.stdout


def test_the_ci_recipe_fails_on_another_layout():
    done = run(
        "bash",
        RECIPES / "ci-smoke-test.sh",
        pdfs.save("r.pdf", pdfs.articles(2)),
        REPORT.with_suffix(".json"),
    )
    assert (done.returncode, "vanished: table" in done.stdout) == (1, True)


def test_the_readmes_commands_and_code():
    shutil.copytree(ROOT / "examples", "examples")
    commands = re.findall(r"^layout .*", README, re.MULTILINE)
    assert len(commands) >= 6
    for command in commands:
        done = run("bash", "-o", "pipefail", "-c", command)
        assert done.returncode == 0, f"{command}\n{done.stdout}"
    (code,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    assert run("python", "-c", code).stdout.startswith("1 [(")


@pytest.mark.parametrize("page", [p.name for p in DOCS if "```python" in p.read_text()])
def test_the_python_in_the_docs(page):
    for name in ("paper.pdf", "report.pdf", "papers/paper.pdf"):
        pdfs.save(name, REPORT.read_bytes())
    saved = json.loads(REPORT.with_suffix(".json").read_text()) | {"source": "report.pdf"}
    Path("saved.json").write_text(json.dumps(saved))
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    done = run("python", "-c", "\n".join(blocks))
    assert done.returncode == 0, done.stdout


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_in_the_docs_lead_somewhere():
    broken = []
    for page in (*ROOT.glob("*.md"), *DOCS):
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert not broken
