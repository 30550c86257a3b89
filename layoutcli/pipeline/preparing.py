"""Takes one page as far as the model's input."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property

from layoutcli.arrays import Pixels
from layoutcli.errors import InputError
from layoutcli.geometry import Box
from layoutcli.models.card import Card
from layoutcli.options import Options
from layoutcli.pages.alternative_texts import Described, described_figures
from layoutcli.pages.ink import Ink
from layoutcli.pages.source import Source
from layoutcli.pages.upright import Pose
from layoutcli.pipeline.orientation import find_pose, upright_raster
from layoutcli.pipeline.planning import Plan, plan_page
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.tensors.fitting import padded
from layoutcli.tensors.resize import resize
from layoutcli.text.page_content import Content, page_rules
from layoutcli.text.reading import read_content


@dataclass(frozen=True)
class Prepared:
    """A page that is ready for the network. All of it is upright; `pose` tells how it lay."""

    number: int
    plan: Plan
    image: Pixels  # RGB, at the model's input size
    ink: Ink
    content: Content
    pose: Pose
    recognised: bool = False  # some of its words come from OCR
    foreign: tuple[Box, ...] = ()  # the marks among them for a script that OCR does not know
    illegible: tuple[Box, ...] = ()  # and those for writing that it cannot make out
    fine: Pixels | None = None  # a scan as it is displayed, in grey, for OCR
    described: tuple[Described, ...] = ()  # the figures in the file's tags, as they are displayed

    @cached_property
    def rules(self) -> tuple[Box, ...]:
        """A table that OCR has read has its rules in the ink, even on a born-digital page."""
        content = replace(self.content, text_layer="ocr") if self.recognised else self.content
        return page_rules(content, self.ink)

    @property
    def is_blank(self) -> bool:
        return self.ink.is_blank and not self.content.words


def _upright_plan(pose: Pose, card: Card, options: Options) -> Plan | None:
    """None for a page that fits an oblong input only as it lies, when no filter was named."""
    with suppress(InputError):
        plan = plan_page(pose.displayed.rotated(pose.turn), card, options)
        frame = replace(pose.frame, raster=plan.frame.raster, input_box=plan.frame.input_box)
        return replace(plan, frame=frame)
    return None


def prepare(
    source: Source, number: int, card: Card, options: Options, timed: Stopwatch, threads: int = 1
) -> Prepared:
    with ExitStack() as stack:
        with timed("open"):
            page = stack.enter_context(source.page(number))
        plan, pose = plan_page(page.frame, card, options), Pose(page.frame)
        with timed("render"):
            raster = page.pixels(plan.frame.raster)
        with timed("text"):
            ink = Ink(raster, plan.frame)
            described = described_figures(page)
            content = read_content(page, ink)
        with timed("upright"):
            found, fine = (
                (pose, None) if ink.is_blank else find_pose(page, content, options, threads)
            )
            if found != pose and (upright := _upright_plan(found, card, options)):
                plan, pose = upright, found
                raster = upright_raster(page, pose, plan.frame.raster, raster)
                ink, content = Ink(raster, plan.frame), content.upright(pose)
    with timed("resize"):
        if plan.frame.raster != plan.fitted:
            raster = resize(raster, plan.fitted, options.resize, options.antialias)
        image = padded(raster, card.input.size, card.input.pad)
    return Prepared(number, plan, image, ink, content, pose, fine=fine, described=described)
