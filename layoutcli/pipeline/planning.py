"""The rules that choose a page's raster, and its place in the model's input."""

from dataclasses import dataclass, replace

from layoutcli.errors import InputError
from layoutcli.geometry import Size
from layoutcli.models.card import Card
from layoutcli.options import Options
from layoutcli.pages.frame import Frame
from layoutcli.results.types import Notice
from layoutcli.tensors.fitting import content_box, fitted_size

POINTS_PER_INCH = 72
LARGEST_DEFAULT = 1.5  # times the model's long side
ALIASING_FROM = 2


@dataclass(frozen=True)
class Plan:
    frame: Frame  # with its raster and its place in the model's input
    fitted: Size  # the page's pixels in the model's input
    dpi: float | None


def plan_page(frame: Frame, card: Card, options: Options) -> Plan:
    """Raises InputError when the raster would need a filter that was not named."""
    target, letterbox, dpi = card.input.size, card.input.letterbox, None
    if frame.unit == "px":
        raster = frame.raster
    elif options.direct:
        raster = fitted_size(frame.size, target, letterbox)
    else:
        long_side = max(frame.size)
        usual = min(max(long_side, max(target)), LARGEST_DEFAULT * max(target)) / long_side
        dpi = options.dpi or usual * POINTS_PER_INCH
        raster = frame.scaled(dpi / POINTS_PER_INCH)
    fitted = fitted_size(raster, target, letterbox)
    if raster != fitted and options.resize == "off":
        trained = (
            f" ({card.name} was trained with {card.trained_flags})" if card.trained_flags else ""
        )
        direct = ", or draw at that size with --direct"
        if frame.unit == "px":
            direct = "; --direct serves only PDFs"
        raise InputError(
            "size_mismatch",
            f"the raster is {raster[0]} x {raster[1]} and the model takes {target[0]} x {target[1]}: "
            f"choose --resize bilinear, nearest or bicubic{trained}{direct}",
        )
    return Plan(replace(frame, raster=raster, input_box=content_box(fitted, target)), fitted, dpi)


def plan_warnings(plan: Plan, options: Options) -> tuple[Notice, ...]:
    shrink = max(have / want for have, want in zip(plan.frame.raster, plan.fitted, strict=True))
    if shrink <= ALIASING_FROM or options.antialias or options.corrected:
        return ()
    remedy = "--resize bilinear --antialias" if options.resize == "nearest" else "--antialias"
    return (Notice("aliasing", f"shrinking more than {ALIASING_FROM}x skips pixels: use {remedy}"),)
