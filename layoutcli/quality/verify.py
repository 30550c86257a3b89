"""Runs a model on the built-in page and, if it does badly, looks for the usual mistakes."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import product

from layoutcli.geometry import iou
from layoutcli.models.card import SIZED_HEADS, Preprocessing
from layoutcli.models.model import Model
from layoutcli.options import Options
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import detect_pages
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.quality.matching import f1, match_regions
from layoutcli.quality.sample import SAMPLE, sample_regions
from layoutcli.tensors.normalizer import IMAGENET_MEAN, IMAGENET_STD

ENOUGH_PLACED = 0.7  # F1, whatever the labels
ENOUGH_LABELLED = 0.5  # lower: models differ on titles, captions and lists
CLEARLY_BETTER = 0.08  # of quality: a wrong normalisation often still finds most regions
AS_GOOD = 0.03
MOST_REGIONS = 0.8
DOUBT = 0.5  # share of the regions: enough to look again, as the faded page then decides
FADED_CONTRAST = 1 / 4
BETTER_WHEN_FADED = 0.2
NONE, ONES = (0.0, 0.0, 0.0), (1.0, 1.0, 1.0)
NORMALISATIONS = (  # the commonest first
    (1 / 255, NONE, ONES),
    (1 / 255, IMAGENET_MEAN, IMAGENET_STD),
    (1 / 255, IMAGENET_MEAN[::-1], IMAGENET_STD[::-1]),
    (1 / 255, (0.5, 0.5, 0.5), (0.5, 0.5, 0.5)),
    (1.0, NONE, ONES),
)


@dataclass(frozen=True)
class Trial:
    changes: tuple[str, ...]  # lines for the card's [input]; none for the card as it is
    found: int
    expected: int
    placed: float
    labelled: float
    quality: float  # like `labelled`, with each match weighted by its IoU and score
    weights: tuple[float, ...]  # that weight for each true region

    @property
    def works(self) -> bool:
        return self.placed >= ENOUGH_PLACED and self.labelled >= ENOUGH_LABELLED


@dataclass(frozen=True)
class Verdict:
    as_given: Trial
    better: Trial | None

    @property
    def ok(self) -> bool:
        return self.as_given.works and self.better is None


def _changes(old: Preprocessing, new: Preprocessing) -> tuple[str, ...]:
    lines = []
    if (old.scale, old.mean, old.std) != (new.scale, new.mean, new.std):
        scale = "1" if new.scale == 1 else '"1/255"'
        lines.append(f"scale = {scale}, mean = {list(new.mean)}, std = {list(new.std)}")
    if old.channels != new.channels:
        lines.append(f'channels = "{new.channels}"')
    if old.height_first != new.height_first:
        lines.append(f'size_order = "{new.size_order}"')
    return tuple(lines)


def _trial(model: Model, preprocessing: Preprocessing) -> Trial:
    given = model.card
    options = Options(
        resize=given.trained_resize or "bilinear", antialias=given.trained_antialias, raw=True
    )
    model.card = replace(given, input=preprocessing)
    try:
        with closing(open_source(SAMPLE)) as source:
            (page,) = detect_pages(source, [1], model, options, Stopwatch())
    finally:
        model.card = given
    truth = sample_regions()
    matching = match_regions(truth, page.regions)
    found = len(matching.same) + len(matching.relabelled)
    weights = {true: iou(true.box, own.box) * (own.score or 0) for true, own in matching.same}
    placed, labelled = f1(found, matching.total), f1(len(matching.same), matching.total)
    return Trial(
        _changes(given.input, preprocessing),
        found,
        len(truth),
        placed,
        labelled,
        2 * sum(weights.values()) / matching.total,
        tuple(weights.get(true, 0.0) for true in truth),
    )


def _is_broadly_surer(trial: Trial, given: Trial, share: float = MOST_REGIONS) -> bool:
    surer = sum(new > old for new, old in zip(trial.weights, given.weights, strict=True))
    return surer >= share * given.expected


def _beats(trial: Trial, given: Trial) -> bool:
    """One region can change by luck. A small gain counts only when most regions share in it."""
    gain = trial.quality - given.quality
    is_broad = gain > AS_GOOD and _is_broadly_surer(trial, given)
    return trial.works and (gain > (CLEARLY_BETTER if given.works else 0) or is_broad)


def _quality_when_faded(model: Model, preprocessing: Preprocessing) -> float:
    """Fading towards white is linear, so it folds into a float input's scale and mean."""
    lift = 255 * preprocessing.scale * (1 - FADED_CONTRAST)
    faded = replace(
        preprocessing,
        scale=preprocessing.scale * FADED_CONTRAST,
        mean=tuple(mean - lift for mean in preprocessing.mean),
    )
    return _trial(model, faded).quality


def _better_when_faded(
    model: Model, as_given: Trial, trials: Mapping[Preprocessing, Trial]
) -> list[Trial]:
    """A sturdy model hides lost contrast on a crisp page. A faded page confirms the small gain."""
    suspects = [
        variant
        for variant, trial in trials.items()
        if trial.works and trial.quality > as_given.quality
    ]
    is_in_doubt = any(_is_broadly_surer(trials[variant], as_given, DOUBT) for variant in suspects)
    if not is_in_doubt or model.card.input.dtype == "uint8":
        return []
    enough = _quality_when_faded(model, model.card.input) + BETTER_WHEN_FADED
    return [trials[variant] for variant in suspects if _quality_when_faded(model, variant) > enough]


def verify(model: Model) -> Verdict:
    given = model.card.input
    usual = () if given.dtype == "uint8" else NORMALISATIONS
    normalisations = [(given.scale, given.mean, given.std), *usual]
    orders = (False, True) if model.card.head in SIZED_HEADS else (given.height_first,)
    variants = dict.fromkeys(
        replace(given, scale=scale, mean=mean, std=std, channels=channels, height_first=order)
        for (scale, mean, std), channels, order in product(normalisations, ("rgb", "bgr"), orders)
    )
    as_given = _trial(model, given)
    trials = {variant: _trial(model, variant) for variant in variants if variant != given}
    better = [trial for trial in trials.values() if _beats(trial, as_given)]
    better = better or _better_when_faded(model, as_given, trials)
    # Noise must not choose among equals: name the fewest changes, and the commonest normalisation.
    best = max((trial.quality for trial in better), default=0)
    equals = [trial for trial in better if trial.quality > best - AS_GOOD]
    return Verdict(as_given, min(equals, key=lambda trial: len(trial.changes), default=None))
