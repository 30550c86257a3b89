"""The `layout` command: its subcommands, and how every run ends."""

import os
import signal
import sys
from typing import Annotated, Any

import typer

from layoutcli.cli import bench, check, detect, draw, evaluate, models, sweep, tensor
from layoutcli.cli.terminal import emit, say
from layoutcli.errors import LayoutError, first_line
from layoutcli.outputs.records import dumps
from layoutcli.outputs.schema import json_schema
from layoutcli.version import __version__

# Plain help: it starts faster, and a usage error shows the user's words as they were typed.
PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "no_args_is_help": True,
}
app = typer.Typer(name="layout", context_settings={"help_option_names": ["-h", "--help"]}, **PLAIN)
models_app = typer.Typer(**PLAIN)


def _show_version(asked: bool) -> None:
    if asked:
        emit(f"layout {__version__}\n")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the layout of PDF pages and images.

    Example: layout detect paper.pdf --resize bilinear
    """


def schema() -> None:
    """Print the JSON Schema of the json and jsonl output.

    Example: layout schema > layout.schema.json
    """
    emit(dumps(json_schema(), indent=True) + "\n")


for command in (
    detect.detect,
    draw.draw,
    check.check,
    sweep.sweep,
    tensor.tensor,
    bench.bench,
    schema,
):
    app.command()(command)
app.command("eval")(evaluate.evaluate_set)
app.add_typer(
    models_app,
    name="models",
    help="List, fetch, inspect and tune models.\n\nExample: layout models list",
)
models_app.command("list")(models.list_models)
for subcommand in (models.pull, models.inspect, models.verify, models.optimize):
    models_app.command()(subcommand)


def _stop(number: int, _: object) -> None:
    """Unwinds, so that workers are stopped and temporary files removed. A second signal kills."""
    signal.signal(number, signal.SIG_DFL)
    raise SystemExit(128 + number)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    try:
        app(prog_name="layout")
    except LayoutError as error:
        say(str(error))
        sys.exit(error.exit_code)
    except Exception as error:
        if os.environ.get("LAYOUT_DEBUG"):
            raise
        say(
            f"internal error: {type(error).__name__}: {first_line(error)} (LAYOUT_DEBUG=1 shows where)"
        )
        sys.exit(1)
