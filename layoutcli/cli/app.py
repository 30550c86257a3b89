"""The `layout` command: its subcommands, each imported only when it is chosen."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from layoutcli.version import __version__

# Each is in the module of its name, and this is its line in `layout --help`.
COMMANDS = {
    "detect": "Find the regions of every page.",
    "tables": "Write each table to a file of its own.",
    "tag": "Write a copy of a PDF that screen readers can follow.",
    "draw": "Draw the regions on each page, or cut them out.",
    "check": "Exit 1 when the layout differs from a saved result.",
    "sweep": "Show how much the resize filter changes the result.",
    "tensor": "Write the exact tensor that the model would receive, as .npy.",
    "bench": "Time each stage on this machine.",
    "schema": "Print the JSON Schema of the json and jsonl output.",
    "eval": "Score a model against a COCO file of PDFs or images.",
    "models": "List, fetch, inspect and tune models.",
}
# Plain help: it starts faster, and a usage error shows the user's words as they were typed.
PLAIN: dict[str, Any] = {
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "no_args_is_help": True,
}


def _show_version(asked: bool) -> None:
    if asked:
        from layoutcli.cli.terminal import emit

        emit(f"layout {__version__}\n")
        raise typer.Exit


def root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find the layout of PDF pages and images.

    Example: layout detect paper.pdf --resize bilinear
    """


def _models_app() -> typer.Typer:
    from layoutcli.cli import models

    app = typer.Typer(help=f"{COMMANDS['models']}\n\nExample: layout models list", **PLAIN)
    app.command("list")(models.list_models)
    for subcommand in (models.pull, models.inspect, models.verify, models.optimize):
        app.command()(subcommand)
    return app


def _function_of(name: str) -> Any:
    module, function = ("evaluate", "evaluate_set") if name == "eval" else (name, name)
    return getattr(import_module(f"layoutcli.cli.{module}"), function)


def app_for(words: Sequence[str] = ()) -> typer.Typer:
    """With as much as these arguments can reach. Without any it is whole, as completion needs."""
    app = typer.Typer(
        name="layout", context_settings={"help_option_names": ["-h", "--help"]}, **PLAIN
    )
    app.callback()(root)
    chosen = next((word for word in words if not word.startswith("-")), None)
    for name, summary in COMMANDS.items():
        if words and name != chosen:
            app.command(name, short_help=summary)(lambda: None)  # it is only listed
        elif name == "models":
            app.add_typer(_models_app(), name=name)
        else:
            app.command(name, short_help=summary)(_function_of(name))
    return app
