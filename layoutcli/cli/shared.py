"""The options of every command that runs a model, defined once."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Annotated, Any

import typer

from layoutcli.cli.terminal import say
from layoutcli.errors import LayoutError, UsageError
from layoutcli.inputs.finding import Input, Inputs, find_inputs
from layoutcli.models.built_in import built_in_names
from layoutcli.models.catalog import find_card
from layoutcli.options import FILTERS, OCR_MODES, TURNS, WITH_TEXT, Options, check_choice
from layoutcli.runners.resources import USUAL_TIMEOUT, Resources, parse_bytes
from layoutcli.runners.run import Run


def option(text: str, metavar: str | None = None, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, **more)


def choice(text: str, values: Iterable[str], *names: str, **more: Any) -> Any:
    """Checked by the library, which has the one-line messages; completed by the shell."""
    listed = list(values)
    return option(text, "|".join(listed), *names, autocompletion=lambda: listed, **more)


def format_choice(text: str, formats: Sequence[str]) -> Any:
    return choice(
        text, formats, "--format", callback=lambda form: check_choice("--format", form, formats)
    )


def switch(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


_INPUTS = typer.Argument(metavar="INPUT...", help="PDFs, images, folders, or - for standard input.")
InputNames = Annotated[list[str], _INPUTS]
OptionalInputNames = Annotated[list[str] | None, _INPUTS]
ReportFormat = Annotated[str, format_choice("How to print the findings.", ("table", "json"))]
LabelFilter = Annotated[
    str | None, option("Keep only these labels, such as table,picture.", "LIST")
]
Overwrite = Annotated[
    bool, switch("--overwrite", "Redo everything, and replace files that you have changed.")
]
CorrectionsFile = Annotated[
    Path | None,
    option(
        "Take the regions from an edited result, a COCO file or Label Studio's export; "
        "no model runs.",
        "FILE",
        "--from",
    ),
]
Device = Annotated[str, option("auto, cpu, cuda, or another onnxruntime provider.", "NAME")]


@dataclass(frozen=True)
class Shared:
    model: Annotated[
        str | None,
        option(
            "A name, card, folder or .onnx file. [default: heron, or wren when heron is out of reach]",
            "NAME|PATH",
            envvar="LAYOUT_MODEL",
            autocompletion=built_in_names,
        ),
    ] = None
    resize: Annotated[
        str, choice("The filter that brings a page to the model's size.", ("off", *FILTERS))
    ] = "off"
    antialias: Annotated[
        bool, switch("--antialias", "Widen the filter when shrinking, as Pillow does.")
    ] = False
    direct: Annotated[
        bool, switch("--direct", "Draw PDFs at the model's size: no filter is needed.")
    ] = False
    dpi: Annotated[
        float | None,
        option("Draw PDFs at this resolution. [default: 72, fitted to the model]", "N"),
    ] = None
    pages: Annotated[str | None, option("Such as 1-3,7,10-.", "RANGES")] = None
    password: Annotated[
        str | None, option("For locked PDFs.", "TEXT", envvar="LAYOUT_PASSWORD")
    ] = None
    threshold: Annotated[
        float | None, option("Lowest score kept. [default: the model's own]", "0..1")
    ] = None
    raw: Annotated[bool, switch("--raw", "The model's boxes, without refinement.")] = False
    ocr: Annotated[
        str,
        choice(
            "Recognise the words of pages that have no text, or of all. "
            "[default: auto when text is asked for]",
            OCR_MODES,
            show_default=False,
        ),
    ] = WITH_TEXT
    ocr_language: Annotated[
        str | None, option("Read scans with Tesseract, in languages such as rus,eng.", "LIST")
    ] = None
    turn: Annotated[str, choice("Degrees clockwise that set a scan upright.", TURNS)] = "auto"
    device: Device = "auto"
    workers: Annotated[int | None, option("Processes. [default: from the usable CPUs]", "N")] = None
    threads: Annotated[int | None, option("Threads in each process.", "N")] = None
    page_timeout: Annotated[
        float | None,
        option("Time for a page, or to open a file. [default: 60, and 600 for OCR]", "SECONDS"),
    ] = None
    page_memory: Annotated[str, option("Memory allowed for a page.", "SIZE")] = "2GB"
    quiet: Annotated[bool, switch("--quiet", "Only errors: no progress, hints or warnings.")] = (
        False
    )

    def options(self, **more: Any) -> Options:
        return Options(**{name: getattr(self, name) for name in RESULT_FLAGS} | more)

    def with_trained_filter(self) -> "Shared":
        """For commands that measure, and print the filter that they chose."""
        if self.resize != "off" or self.antialias:
            return self
        card = find_card(self.model)
        return replace(
            self, resize=card.trained_resize or "bilinear", antialias=card.trained_antialias
        )

    def resources(self, **more: Any) -> Resources:
        more["page_timeout"] = USUAL_TIMEOUT if self.page_timeout is None else self.page_timeout
        more["page_memory"] = parse_bytes(self.page_memory)
        return Resources(workers=self.workers, threads=self.threads, **more)

    @property
    def shows_progress(self) -> bool:
        return not self.quiet and sys.stderr is not None and sys.stderr.isatty()

    def remark(self, message: str) -> None:
        if not self.quiet:
            say(message)

    def start(
        self,
        inputs: Iterable[Input],
        options: Options,
        recorded_model: str | None = None,
        corrections: Path | None = None,
        **more: Any,
    ) -> Run:
        return Run(
            inputs,
            options,
            self.model or recorded_model,
            device=self.device,
            resources=self.resources(**more),
            notify=self.remark,
            show_download=self.shows_progress,
            corrections=corrections,
        )


RESULT_FLAGS = [f.name for f in fields(Options) if hasattr(Shared, f.name)]


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of Shared in place of the command's `shared` parameter."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "shared"]
    added = inspect.signature(Shared).parameters

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        command(shared=Shared(**{name: arguments.pop(name) for name in added}), **arguments)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *added.values())]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
    return wrapper


def open_inputs(
    names: list[str], listed: Iterable[str] = (), outputs: Iterable[Path | None] = ()
) -> Inputs:
    if names.count("-") > 1:
        raise UsageError("standard input can be read only once")
    inputs = find_inputs(names, listed, [folder for folder in outputs if folder])
    if not inputs.files:
        others = f" ({inputs.skipped} other files)" if inputs.skipped else ""
        raise LayoutError(f"{', '.join(names) or '--files-from'}: no PDF or image found{others}")
    return inputs
