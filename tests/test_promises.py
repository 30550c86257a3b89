"""What a release wrote and offered, every later version opens and honours.

Each file in data/release-0.1.0 was written by that release, and is never renewed. Only the path
of the weights in the card was made relative.
"""

import json
import pkgutil
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import jsonschema
import pytest

from layoutcli import Detector, Page, Region, read_results
from layoutcli.outputs.records import document_lines, document_record
from layoutcli.outputs.schema import json_schema
from tests.support import surface
from tests.support.command import ROOT, layout, records, tree

RELEASE = ROOT / "tests/data/release-0.1.0"
SURFACE = dict(records((RELEASE / "surface.jsonl").read_text()))
COMMANDS = {key: flags for key, flags in SURFACE.items() if ":" not in key}
NAMES = {key: parameters for key, parameters in SURFACE.items() if ":" in key}
RESULTS = ("result.json", "result.jsonl", "result-of-card.json")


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


def test_public_names_take_the_same_calls():
    broken = {}
    for name, released in NAMES.items():
        value = pkgutil.resolve_name(name)
        if released is not None and (faults := broken_calls(released, surface.parameters(value))):
            broken[name] = faults
    assert not broken


def test_commands_take_the_same_flags():
    now = surface.flags()
    assert not [
        (name, flag) for name in COMMANDS for flag in COMMANDS[name] if flag not in now[name]
    ]


def test_a_detectors_card_keeps_its_attributes(detector):
    card = detector.card
    assert card.origin.file.name == "wren.onnx"
    assert (card.input.size, card.input.letterbox) == ((640, 640), False)
    assert (card.trained_resize, card.nms_iou, card.built_in) == ("bilinear", 0.7, True)


def test_results_are_still_dataclasses():
    region = replace(Region(id=0, label="text", score=0.5, box=(0, 0, 1, 1), order=0), text="a")
    assert asdict(Page(1, regions=(region,)))["regions"][0]["text"] == "a"


@pytest.mark.parametrize("name", RESULTS)
def test_a_stored_result_opens_whole_and_fits_the_schema(name):
    stored, documents = (RELEASE / name).read_text(), read_results(RELEASE / name)
    lines = (line for d in documents for line in document_lines(d, name.endswith(".jsonl")))
    assert "".join(lines) == stored
    validator = jsonschema.Draft202012Validator(json_schema())
    for record in records(stored):
        validator.validate(record)


def test_a_new_result_fits_the_released_schema(detector):
    record = document_record(detector.detect_document(RELEASE / "report.pdf"))
    for schema in (json.loads((RELEASE / "schema.json").read_text()), json_schema()):
        jsonschema.Draft202012Validator(schema).validate(record)


def test_a_half_done_folder_resumes():
    shutil.copytree(RELEASE / "folder", "out")
    Path("in").mkdir()
    inputs = [shutil.copy(RELEASE / "report.pdf", f"in/{name}.pdf") for name in "abc"]
    flags = ("--resize", "bilinear", "--pages", "2", "--format", "markdown", "--device", "cpu")
    layout("detect", *inputs, *flags, "--workers", "1", "--out-dir", "out")
    stored, now = tree(RELEASE / "folder"), tree("out")
    assert now["a.pdf.json"] == stored["a.pdf.json"]
    assert sorted(name for name in now if name.endswith(".json")) == [
        f"{n}.pdf.json" for n in "abc"
    ]
    assert now["b.pdf.md"] == now["c.pdf.md"] != b""


def test_a_card_opens_with_the_fingerprint_that_its_results_hold():
    (stored,) = read_results(RELEASE / "result-of-card.json")
    assert Detector(RELEASE / "card.toml").card.fingerprint() == stored.settings.card_sha256
