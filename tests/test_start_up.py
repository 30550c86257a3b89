"""A command imports only what it uses."""

import pytest
import typer

from layoutcli.cli.app import COMMANDS, app_for
from tests.support.command import REPORT, WREN, layout

EXTRAS = """
    PIL rich ray onnx huggingface_hub rapidocr numpy.ma numpy.random layoutcli.ocr.rapid google.protobuf
    pikepdf freetype
"""
OTHER_COMMANDS = " ".join(
    f"layoutcli.cli.{name}" for name in "bench check draw evaluate models sweep tables".split()
)
FOR_A_FLAG_OR_A_SCAN = """
    quality structure runners.folder content.tables.grid pages.image pages.skew ocr.orientation ocr.reading
    outputs.coco outputs.label_studio outputs.markdown outputs.pictures outputs.reading
"""
IN_THE_WORKER_ALONE = "numpy cv2 onnxruntime pypdfium2 layoutcli.pages layoutcli.regions"
IN_THE_PARENT_ALONE = "typer tomllib layoutcli.models.catalog layoutcli.inputs.finding"


def imported(*arguments):
    """Each module, once for every process that loads it."""
    done = layout(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1", "LAYOUT_DEBUG": "1"})
    return [line.rpartition("|")[2].strip() for line in done.stderr.splitlines()]


def test_help_loads_no_command():
    modules = imported("--help")
    assert "layoutcli.cli.app" in modules
    unwanted = f"{EXTRAS} {IN_THE_WORKER_ALONE} msgspec layoutcli.options layoutcli.cli.shared"
    assert set(modules) & set(unwanted.split()) == set()


def test_a_plain_detect_loads_nothing_that_it_does_not_use():
    modules = imported("detect", REPORT, *WREN, "--pages", "1", "--workers", "1")
    assert modules.count("layoutcli.runners.tasks") == 2  # both processes are heard
    unwanted = {*EXTRAS.split(), *OTHER_COMMANDS.split()}
    unwanted |= {f"layoutcli.{name}" for name in FOR_A_FLAG_OR_A_SCAN.split()}
    assert set(modules) & unwanted == set()
    once = f"{IN_THE_WORKER_ALONE} {IN_THE_PARENT_ALONE}".split()
    assert {name: modules.count(name) for name in once} == dict.fromkeys(once, 1)


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("before", [(), ("--",)])
def test_the_chosen_command_is_loaded_and_the_others_are_listed(name, before):
    commands = typer.main.get_command(app_for([*before, name, "detect"])).commands
    assert list(commands) == list(COMMANDS)
    assert [each for each, command in commands.items() if command.help] == [name]
