"""How much the way of reaching the model's input size changes the result."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from layoutcli.options import Options
from layoutcli.quality.matching import Matching, agreement, drift, match_regions
from layoutcli.results.steps import Step
from layoutcli.results.types import Page
from layoutcli.runners.run import Run

FILTERS = (
    ("bilinear", False),
    ("bilinear", True),
    ("nearest", False),
    ("bicubic", False),
    ("bicubic", True),
)


@dataclass(frozen=True)
class Spread:
    """One variant against the reference. Box drift is the furthest edge's, in the page's unit."""

    variant: str
    pages: int
    pages_changed: int
    regions: int
    gained: int
    lost: int
    relabelled: int
    agreement: float  # F1
    mean_box_drift: float
    max_box_drift: float
    mean_score_drift: float
    max_score_drift: float


def variant_name(options: Options) -> str:
    if options.direct:
        return "--direct"
    return f"--resize {options.resize}" + (" --antialias" if options.antialias else "")


def _variants(reference: Options) -> list[Options]:
    variants = [replace(reference, resize=f, antialias=on, direct=False) for f, on in FILTERS]
    variants.append(replace(reference, direct=True, dpi=None))
    return [variant for variant in variants if variant != reference]


def spread(variant: str, matchings: list[Matching]) -> Spread:
    pairs = [pair for matching in matchings for pair in matching.same + matching.relabelled]
    boxes = [drift(pair) for pair in pairs] or [0.0]
    scored = [(a.score, b.score) for a, b in pairs if a.score is not None and b.score is not None]
    scores = [abs(before - after) for before, after in scored] or [0.0]
    gained = sum(len(matching.gained) for matching in matchings)
    return Spread(
        variant=variant,
        pages=len(matchings),
        pages_changed=sum(bool(m.gained or m.lost or m.relabelled) for m in matchings),
        regions=len(pairs) + gained,
        gained=gained,
        lost=sum(len(matching.lost) for matching in matchings),
        relabelled=sum(len(matching.relabelled) for matching in matchings),
        agreement=round(agreement(matchings), 4),
        mean_box_drift=round(fmean(boxes), 2),
        max_box_drift=round(max(boxes), 2),
        mean_score_drift=round(fmean(scores), 4),
        max_score_drift=round(max(scores), 4),
    )


def sweep(run: Run, watch: Callable[[Iterator[Step]], Iterable[Step]] = iter) -> list[Spread]:
    """Every other filter, and drawing directly, against the run's own options."""

    def pages(options: Options) -> dict[object, Page]:
        found = ((s.input, s.done.page) for s in watch(run.steps(options=options)) if s.done)
        return {(item, page.page): page for item, page in found if not page.error}

    reference = pages(run.settings.options)
    spreads = []
    for variant in _variants(run.settings.options) if reference else ():
        matchings = [
            match_regions(reference[key].regions, page.regions)
            for key, page in pages(variant).items()
            if key in reference
            and not (variant.direct and page.unit == "px")  # images are never drawn
        ]
        spreads += [spread(variant_name(variant), matchings)] if matchings else []
    return spreads
