"""layout tensor"""

import io
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from layoutcli.cli.detect import refuse_to_replace_an_input
from layoutcli.cli.shared import Shared, choice, open_inputs, option, with_shared_options
from layoutcli.cli.terminal import open_output, refuse_to_replace_a_document, write
from layoutcli.errors import UsageError
from layoutcli.models.card import Card
from layoutcli.models.card_file import parse_number
from layoutcli.models.catalog import find_card
from layoutcli.options import check_choice
from layoutcli.runners.without_model import input_images

if TYPE_CHECKING:
    from layoutcli.tensors.normalizer import Normalizer

PRESETS = ("raw-bytes", "zero-to-one", "imagenet-rgb", "imagenet-bgr", "ocr-recognition")


def _normalizer(card: Card, preset: str | None, **flags: str | None) -> "Normalizer":
    from layoutcli.models.model import normalizer_for
    from layoutcli.tensors.normalizer import Normalizer

    base = normalizer_for(card.input)
    if preset:
        check_choice("--preset", preset, PRESETS)
        base = getattr(Normalizer, preset.replace("-", "_"))()
    changes: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    if flags["channels"] not in (None, base.channels):  # each colour keeps its own statistics
        base = replace(base, mean=base.mean[::-1], std=base.std[::-1])
    try:
        for name in {"scale", "mean", "std"} & set(changes):
            numbers = [parse_number(part) for part in changes[name].split(",")]
            (changes[name],) = numbers if name == "scale" else [numbers]
            changes.setdefault("dtype", "float32")
        return replace(base, **changes)
    except ValueError as error:
        raise UsageError(f"the normalisation is not valid: {error}") from error


@with_shared_options
def tensor(
    shared: Shared,
    name: Annotated[str, typer.Argument(metavar="INPUT", help="A PDF, an image, or -.")],
    output: Annotated[
        Path | None, option("The .npy file. [default: standard output]", "FILE", "--output", "-o")
    ] = None,
    preset: Annotated[
        str | None, choice("Start from this, not from the model's card.", PRESETS)
    ] = None,
    scale: Annotated[str | None, option("Multiplies each byte, such as 1/255.", "N")] = None,
    mean: Annotated[
        str | None, option("Then subtracted, in the output's channel order.", "A,B,C")
    ] = None,
    std: Annotated[str | None, option("Then divided by, in the same order.", "A,B,C")] = None,
    channels: Annotated[str | None, choice("The output's channel order.", ("rgb", "bgr"))] = None,
    layout: Annotated[str | None, choice("Where the channel axis goes.", ("chw", "hwc"))] = None,
    dtype: Annotated[str | None, choice("The output's type.", ("float32", "uint8"))] = None,
) -> None:
    """Write the exact tensor that the model would receive, as .npy. Needs no weights.

    It is a batch with one slot for each of --pages, by default the first page alone.

    Example: layout tensor paper.pdf --resize bilinear --output page.npy
    """
    import numpy as np

    options, card = shared.options(pages=shared.pages or "1"), find_card(shared.model)
    normalizer = _normalizer(
        card, preset, scale=scale, mean=mean, std=std, channels=channels, layout=layout, dtype=dtype
    )
    with open_inputs([name]) as inputs:
        if len(inputs.files) > 1:
            raise UsageError(f"{name}: holds several documents; name one")
        refuse_to_replace_an_input(output, inputs)
        refuse_to_replace_a_document(output)
        images = input_images(inputs.files[0], card, options, shared.resources())
    batch = normalizer.batch(images, "rgb")
    with open_output(output) as stream:
        if stream.isatty():
            raise UsageError("a tensor is binary: give --output, or redirect standard output")
        buffer = io.BytesIO()
        np.save(buffer, batch)
        write(stream, [buffer.getvalue()])
    shared.remark(
        f"{batch.dtype} {list(batch.shape)}, {normalizer.channels.upper()}, sized for {card.name}"
    )
