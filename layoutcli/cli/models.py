"""layout models ..."""

import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from layoutcli.cli.shared import (
    Device,
    ReportFormat,
    Shared,
    open_inputs,
    option,
    switch,
    with_shared_options,
)
from layoutcli.cli.terminal import emit, printable, report, say
from layoutcli.errors import LayoutError, ModelError, UsageError
from layoutcli.files import as_text
from layoutcli.models import catalog
from layoutcli.models.built_in import built_in_names
from layoutcli.models.card import SIZED_HEADS, Weights
from layoutcli.models.card_file import UNKNOWN, card_text
from layoutcli.runners.resources import usable_cpus

_MODEL = typer.Argument(
    metavar="MODEL",
    help="A name, card, folder or .onnx file.",
    autocompletion=built_in_names,
)
ModelName = Annotated[str, _MODEL]


def list_models(form: ReportFormat = "table") -> None:
    """List the built-in models, and whether each is on this machine. Uses no network.

    Example: layout models list
    """
    records, rows = [], []
    for card in map(catalog.find_card, built_in_names()):
        path = catalog.local_path(card)
        status = "not cached" if path is None else "cached" if card.origin.repo else "built in"
        size = path.stat().st_size if path else card.origin.size
        about = {
            "licence": card.licence,
            "trained_with": card.trained_flags,
            "description": card.description,
        }
        records.append({
            "name": card.name, "default": card.name == catalog.DEFAULT, "status": status,
            "bytes": size, **about, "sha256": card.origin.sha256, "path": path and as_text(path),
        })  # fmt: skip
        rows.append((card.name, status, f"{(size or 0) / 1e6:.0f}", *about.values()))
    columns = ("name", "status", ">MB", "licence", "trained with", "what it is")
    report(form, records, "", columns, rows)


def _verify(weights: Weights, device: str) -> None:
    from layoutcli.models.model import Model
    from layoutcli.quality.verify import verify as try_out

    model = Model(weights, device, usable_cpus())
    verdict = try_out(model)
    given, better = verdict.as_given, verdict.better
    emit(
        f"{printable(weights.name)} on {model.device} finds {given.found} of the {given.expected} regions "
        f"of the built-in page (F1 {given.placed:.2f}; with labels {given.labelled:.2f}): "
        f"{'ok' if verdict.ok else 'not ok'}\n"
    )
    if better:
        emit(
            f"It finds {better.found} (F1 with labels {better.labelled:.2f}), and more surely, with this in [input]:\n"
        )
        emit("".join(f"  {line}\n" for line in better.changes))
        raise LayoutError(
            f"{weights.name}: its card is probably wrong: try {'; '.join(better.changes)}"
        )
    if not verdict.ok:
        is_mislabelled = given.placed > given.labelled + 0.2
        hint = "check the order of its labels" if is_mislabelled else "no usual mistake explains it"
        raise LayoutError(f"{weights.name}: does not find the built-in page's layout: {hint}")


def pull(name: ModelName = catalog.DEFAULT, device: Device = "auto") -> None:
    """Download a model into the Hugging Face cache, check its sha256, and verify it.

    Example: layout models pull heron
    """
    weights = catalog.pull(name, sys.stderr.isatty())
    say(f"{name} is at {weights.data!s}")
    _verify(weights, device)


def verify(name: ModelName, device: Device = "auto") -> None:
    """Run a model on a page whose layout is known, and name a mistake in its card.

    Example: layout models verify wren --device cpu
    """
    _verify(catalog.fetch(name, catalog.find_card(name), say, sys.stderr.isatty()), device)


def inspect(
    name: ModelName,
    as_card: Annotated[
        bool, switch("--card", f'Print a card to start from, with "{UNKNOWN}" for what is unknown.')
    ] = False,
    form: ReportFormat = "table",
) -> None:
    """Show a model's inputs, outputs, head and preprocessing. Downloads nothing.

    Example: layout models inspect my-model.onnx --card > my-model.toml
    """
    from layoutcli.models.model import contradiction
    from layoutcli.models.session import read_graph

    draft = catalog.describe(name)
    card = draft.card
    if as_card:
        emit(card_text(card, draft.unknown))
        return
    path = catalog.required_path(name, card)
    graph = read_graph(path) if path else None
    inputs, outputs = (graph.inputs.values(), graph.outputs.values()) if graph else ((), ())
    unknown = [key for key in draft.unknown if key != "labels"]
    facts = {
        "name": card.name, "head": card.head, "licence": card.licence,
        "weights": as_text(path) if path else f"not cached: run `layout models pull {name}`",
        "sha256": card.origin.sha256,
        "preprocessing": f"not stated: {', '.join(unknown)}" if unknown else card.input.formula(),
        "size_order": card.input.size_order if card.head in SIZED_HEADS else None,
        "trained_with": card.trained_flags,
    }  # fmt: skip
    rows = [(key.replace("_", " "), value) for key, value in facts.items() if value]
    rows += [("input", str(port)) for port in inputs] + [("output", str(port)) for port in outputs]
    rows.append(("labels", ", ".join(card.labels) or "not stated"))
    ports = {"inputs": list(map(asdict, inputs)), "outputs": list(map(asdict, outputs))}
    record = facts | ports | {"labels": card.labels, "unknown": draft.unknown}
    report(form, record, "", ("field", "value"), rows)
    if graph and not draft.unknown and (problem := contradiction(card, graph)):
        raise ModelError(f"{name}: {problem}")


@with_shared_options
def optimize(
    shared: Shared,
    name: ModelName,
    calibrate: Annotated[
        list[str], option("Pages like those that you will run it on.", "INPUT...")
    ],
    more: Annotated[list[str] | None, typer.Argument(hidden=True, metavar="")] = None,
    output: Annotated[
        Path | None,
        option(
            "The new card; its weights go beside it. [default: NAME-int8.toml]",
            "FILE",
            "--output",
            "-o",
        ),
    ] = None,
) -> None:
    """Write a static int8 model and its card, if it agrees with the float model.

    Without --resize, pages are prepared with the model's own filter.

    Example: layout models optimize heron --calibrate papers/
    """
    from layoutcli.models.model import Model
    from layoutcli.quality import optimize as optimizing

    shared = replace(shared, model=name).with_trained_filter()
    options, threads = shared.options(), shared.resources().threads or usable_cpus()
    weights = catalog.fetch(name, catalog.find_card(name), shared.remark, shared.shows_progress)
    target = (output or Path(f"{weights.card.name}-int8.toml")).with_suffix(".toml")
    in_float = catalog.unquantised(weights)
    read = {Path(str(file)).resolve() for file in (name, weights.data, in_float.data)}
    if read & {target.resolve(), target.with_suffix(".onnx").resolve()}:
        raise UsageError(f"--output {output} would replace the model itself")
    model, faults = Model(in_float, "cpu", threads), list[str]()
    with open_inputs([*calibrate, *(more or [])]) as inputs:
        pages = list(optimizing.sample_pages(inputs.files, model, options, faults.append))
    for fault in faults:
        say(fault)
    result = optimizing.optimize(model, pages, target, options.threshold, threads)
    emit(
        f"{printable(as_text(result.card))}: agrees with {printable(name)} in float to F1 "
        f"{result.agreement:.3f} on {result.held_out_pages} held-out pages ({result.calibration_pages} calibrated)\n"
    )
    if faults:
        raise typer.Exit(1)
