"""Makes an int8 model, and keeps it only if it agrees with the float one."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from layoutcli.arrays import Pixels
from layoutcli.errors import InputError, LayoutError, UsageError
from layoutcli.files import write_atomically
from layoutcli.inputs.finding import Input
from layoutcli.models import catalog
from layoutcli.models.card import Origin, Weights
from layoutcli.models.card_file import card_text
from layoutcli.models.model import Model
from layoutcli.models.quantize import quantize
from layoutcli.options import Options
from layoutcli.pages.frame import Frame
from layoutcli.pages.source import open_source
from layoutcli.pipeline.opening import pages_to_do
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.quality.matching import agreement, match_regions
from layoutcli.results.types import Region

LEAST_AGREEMENT = 0.97
MOST_PAGES = 128  # more would only cost time and memory


@dataclass(frozen=True)
class Sample:
    image: Pixels  # at the model's input size
    frame: Frame


@dataclass(frozen=True)
class Optimized:
    card: Path
    agreement: float
    calibration_pages: int
    held_out_pages: int


def sample_pages(
    inputs: Sequence[Input], model: Model, options: Options, on_error: Callable[[str], None]
) -> Iterator[Sample]:
    """Up to MOST_PAGES that are not blank, spread evenly over the inputs and through each."""
    chosen = inputs[:: -(-len(inputs) // MOST_PAGES) or 1]
    for item in chosen:
        try:
            with closing(open_source(item.path, options.password)) as source:
                numbers = pages_to_do(source, options)
                for number in numbers[:: -(-len(numbers) * len(chosen) // MOST_PAGES)]:
                    page = prepare(source, number, model.card, options, Stopwatch())
                    if not page.is_blank:
                        yield Sample(page.image, page.plan.frame)
        except InputError as error:
            on_error(f"{item.source}: {error}")


def write_int8(model: Model, pages: Iterable[Sample], target: Path) -> Weights:
    """The quantised weights, with no check of their accuracy."""
    weights = catalog.unquantised(model.weights)
    if not isinstance(weights.data, Path):
        raise UsageError("only a model in a file can be optimised")
    quantize(weights.data, target, (model.feeds(model.tensor([p.image]), [p.frame]) for p in pages))
    name, about = f"{model.card.name}-int8", f"{model.card.name} in int8"
    card = replace(model.card, name=name, description=about, origin=Origin(target), built_in=False)
    return catalog.checked(name, card, target)


def _regions(model: Model, page: Sample, threshold: float | None) -> list[Region]:
    (found,) = model.detect(model.tensor([page.image]), [page.frame], threshold)
    return [
        Region(id=index, label=d.label, score=d.score, box=d.box, order=index)
        for index, d in enumerate(found)
    ]


def optimize(
    model: Model,
    pages: Sequence[Sample],
    card_path: Path,
    threshold: float | None = None,
    threads: int = 1,
) -> Optimized:
    """Every other page calibrates; the rest measure. Nothing is written if they disagree."""
    if len(pages) < 2:
        raise UsageError(
            "--calibrate needs at least two pages that are not blank: half are kept for the check"
        )
    if (in_float := catalog.unquantised(model.weights)) is not model.weights:
        model = Model(in_float, model.device, threads)
    calibration, held_out = pages[::2], pages[1::2]
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder) / "int8.onnx"
        weights = write_int8(model, calibration, trial)
        data = trial.read_bytes()
    small = Model(replace(weights, data=data), "cpu", threads)
    matchings = [
        match_regions(_regions(model, p, threshold), _regions(small, p, threshold))
        for p in held_out
    ]
    if not any(matching.total for matching in matchings):
        raise LayoutError(
            f"{model.weights.name} finds nothing on the held-out pages, so agreement cannot be measured"
        )
    if (f1 := agreement(matchings)) < LEAST_AGREEMENT:
        raise LayoutError(
            f"{model.weights.name}: int8 agrees with float to F1 {f1:.3f} on {len(held_out)} "
            f"held-out pages, under {LEAST_AGREEMENT}: nothing was written"
        )
    origin = Origin(card_path.with_suffix(".onnx"), weights.sha256)
    write_atomically(origin.file, data)
    text = card_text(replace(weights.card, origin=origin), folder=card_path.parent)
    write_atomically(card_path, text.encode())
    return Optimized(card_path, f1, len(calibration), len(held_out))
