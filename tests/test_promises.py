"""What a release wrote and offered, every later version opens and honours.

Each file in data/release-* was written by that release, and is never renewed. Only the path of the
weights in the card was made relative.
"""

import json
import os
import pkgutil
import re
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import jsonschema
import pytest

from layoutcli import Detector, Page, Region, markdown, read_results
from layoutcli.outputs.reading import json_values
from layoutcli.outputs.records import document_lines, document_record
from layoutcli.outputs.schema import json_schema
from tests.support import surface
from tests.support.command import ROOT, layout, records, tree

FIRST, SECOND = RELEASES = [ROOT / f"tests/data/release-{v}" for v in ("0.1.0", "0.2.0")]
REPORT = FIRST / "report.pdf"
RESULTS = [
    *(FIRST / name for name in ("result.json", "result.jsonl", "result-of-card.json")),
    SECOND / "structure.json",
    SECOND / "folder/scan.png.json",
]
# What has changed on purpose. Each has its upgrade step in CHANGELOG.md.
KEYWORD_ONLY = {"layoutcli:Region": ["the order"], "layoutcli:Settings": ["the order"]}
OCR_BY_DEFAULT = {"layoutcli:Detector": ['ocr="off"'], "layoutcli:Options": ['ocr="off"']}
UNDOCUMENTED = {"layoutcli:Resources.suited_to"}  # members that no page showed, and that have gone
FLAGS = ("--resize", "bilinear", "--device", "cpu", "--workers", "1")


def surface_of(release):
    return dict(records((release / "surface.jsonl").read_text()))


def is_public(name):
    return name.startswith(("layoutcli:", *(f"{each}." for each in surface.IN_MODULES))) or (
        name in surface.IN_MODULES
    )


def positional(parameters):
    return parameters[: parameters.index("*")] if "*" in parameters else parameters


def broken_calls(released, now):
    """What would make a call fail, or mean something else, that worked with the release."""
    names = [[text.partition("=")[0] for text in positional(given)] for given in (released, now)]
    required = {text for text in now if "=" not in text}
    defaults = {text for text in released if "=" in text and not text.startswith("version=")}
    gone = {text.partition("=")[0] for text in released} - {text.partition("=")[0] for text in now}
    moved = [] if names[1][: len(names[0])] == names[0] else ["the order"]
    return sorted(((required - set(released)) | (defaults - set(now)) | gone) - {"*"}) + moved


@pytest.mark.parametrize(
    ("now", "broken"),
    [("a b=1 c=2 * d=3 e=4", False), ("a=0 b=1 d=3", False), ("b=1 a=0 * d=3", True),
     ("a b=2 * d=3", True), ("a b=1 * d=3 e", True), ("a b=1", True), ("a * b=1 d=3", True)],
)  # fmt: skip
def test_the_comparison_of_parameters(now, broken):
    assert bool(broken_calls(["a", "b=1", "*", "d=3"], now.split())) == broken


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_public_names_take_the_same_calls(release):
    broken = {}
    for name, released in surface_of(release).items():
        value = pkgutil.resolve_name(name) if is_public(name) and name not in UNDOCUMENTED else None
        if value and released and (faults := broken_calls(released, surface.parameters(value))):
            broken[name] = faults
    assert broken == KEYWORD_ONLY | (OCR_BY_DEFAULT if release == SECOND else {})


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_commands_take_the_same_flags(release):
    now = surface.flags()
    commands = {name: flags for name, flags in surface_of(release).items() if ":" not in name}
    assert "--resize=" in commands["layout detect"]
    assert not [
        (name, flag) for name in commands for flag in commands[name] if flag not in now[name]
    ]


def test_a_detectors_card_keeps_its_attributes(detector):
    card = detector.card
    assert card.origin.file.name == "wren.onnx"
    assert (card.input.size, card.input.letterbox) == ((640, 640), False)
    assert (card.trained_resize, card.nms_iou, card.built_in) == ("bilinear", 0.7, True)


def test_results_are_still_dataclasses():
    region = replace(Region(id=0, label="text", score=0.5, box=(0, 0, 1, 1), order=0), text="a")
    assert asdict(Page(1, regions=(region,)))["regions"][0]["text"] == "a"


@pytest.mark.parametrize("path", RESULTS, ids=lambda path: path.name)
def test_a_stored_result_opens_whole_and_fits_the_schema(path):
    stored, documents = path.read_text(), read_results(path)
    lines = (line for d in documents for line in document_lines(d, path.suffix == ".jsonl"))
    assert "".join(lines) == stored
    validator = jsonschema.Draft202012Validator(json_schema())
    for record in records(stored):
        validator.validate(record)


def test_a_stored_result_gives_markdown_with_its_headings_and_cells():
    text = markdown(read_results(SECOND / "structure.json")[0])
    assert re.search(r"^#+ 5 Next year$", text, re.MULTILINE)
    assert re.search(r"^\| Species +\| Winter +\| Spring", text, re.MULTILINE)


def test_a_new_result_fits_the_released_schemas(detector):
    record = document_record(detector.detect_document(REPORT))
    released = [json.loads((release / "schema.json").read_text()) for release in RELEASES]
    for schema in (*released, json_schema()):
        jsonschema.Draft202012Validator(schema).validate(record)


def copy_inputs(*names):
    Path("in").mkdir()
    return [shutil.copy(REPORT, f"in/{name}.pdf") for name in names]


def test_a_half_done_folder_resumes():
    shutil.copytree(FIRST / "folder", "out")
    inputs = copy_inputs(*"abc")
    layout("detect", *inputs, *FLAGS, "--pages", "2", "--format", "markdown", "--out-dir", "out")
    stored, now = tree(FIRST / "folder"), tree("out")
    assert now["a.pdf.json"] == stored["a.pdf.json"]
    assert sorted(name for name in now if name.endswith(".json")) == [
        f"{n}.pdf.json" for n in "abc"
    ]
    assert all(b"Next year" in now[f"{name}.pdf.md"] for name in "bc")


def test_a_folder_from_before_ocr_keeps_its_results_and_reads_its_scans():
    shutil.copytree(SECOND / "folder", "out", copy_function=shutil.copy)
    for path in Path("out").iterdir():
        os.utime(path, (0, 0))  # a checkout gives them any times, and newer text counts as edited
    copy_inputs(*"ab")
    shutil.copy(SECOND / "scan.png", "in")
    layout("detect", "in", *FLAGS, "--pages", "1", "--format", "markdown", "--out-dir", "out")
    stored, now = tree(SECOND / "folder"), tree("out")
    assert all(now[name] == stored[name] for name in ("a.pdf.json", "a.pdf.md", "b.pdf.json"))
    assert now["a.pdf.md"].splitlines()[0] in now["b.pdf.md"].splitlines()
    assert len(now["scan.png.md"].split()) > 5 > len(stored["scan.png.md"].split())


@pytest.mark.parametrize(
    ("index", "command"),
    [("tables/index.json", ["tables"]), ("crops/index.jsonl", ["draw", "--crops"])],
)
def test_a_stored_index_keeps_its_entries_and_files(index, command):
    stored = (SECOND / index).parent
    shutil.copytree(stored, "out")
    (source,) = copy_inputs("other")
    layout(*command, source, "--model", "wren", *FLAGS, "--pages", "2", "--out-dir", "out")
    was, now = (
        list(json_values((f / Path(index).name).read_text())) for f in (stored, Path("out"))
    )
    assert now[: len(was)] == was
    assert {entry["source"] for entry in now[len(was) :]} == {source}
    assert all(tree("out")[entry["file"]] == tree(stored)[entry["file"]] for entry in was)


def test_a_card_opens_with_the_fingerprint_that_its_results_hold():
    (stored,) = read_results(FIRST / "result-of-card.json")
    assert Detector(FIRST / "card.toml").card.fingerprint() == stored.settings.card_sha256
