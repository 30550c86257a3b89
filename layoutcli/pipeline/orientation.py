"""Finds how a page lies, from its words or else its pixels: models know only upright pages."""

import math
from collections import Counter

import cv2
import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.geometry import Size
from layoutcli.ocr.coverage import may_be_scan
from layoutcli.options import Options
from layoutcli.pages.frame import Frame
from layoutcli.pages.letter_shapes import AREA, Letters, find_letters, scaled
from layoutcli.pages.source import SourcePage
from layoutcli.pages.upright import Pose
from layoutcli.pipeline.planning import POINTS_PER_INCH
from layoutcli.text.page_content import Content

MOSTLY = 0.8
LONGEST_SIDE = 30_000  # pixels: OpenCV turns no larger raster
OCR_DPI = 200
OCR_AREAS = (3e6, 16e6)  # pixels: a scan's page size can be anything, so DPI alone will not do


def rendered(page: SourcePage, area: float) -> Pixels:
    """The displayed page, in so many pixels if it is a PDF's: an image has only its own."""
    frame = page.frame
    if frame.unit == "px":
        return page.pixels(frame.raster)
    scale = min(math.sqrt(area / math.prod(frame.size)), LONGEST_SIDE / max(frame.size))
    return page.pixels(frame.scaled(scale))


def fine_raster(page: SourcePage) -> Pixels:
    """The displayed page in grey, as OCR reads it."""
    least, most = OCR_AREAS
    usual = math.prod(page.frame.scaled(OCR_DPI / POINTS_PER_INCH))
    grey = cv2.cvtColor(rendered(page, min(max(usual, least), most)), cv2.COLOR_RGB2GRAY)
    scale = math.sqrt(most / grey.size)
    return scaled(grey, scale) if scale < 1 else np.asarray(grey, np.uint8)


def _by_words(frame: Frame, content: Content) -> Pose:
    turns = Counter(word.turn for word in content.words)
    lying = next((turn for turn, count in turns.items() if count >= MOSTLY * turns.total()), 0)
    return Pose(frame, -lying % 360)


def _lying(letters: Letters, options: Options, threads: int) -> int | None:
    """Degrees clockwise from upright of a scan's text, if that can be told."""
    from layoutcli.ocr.orientation import is_plainly_upright, text_turn  # only scans need it

    if options.turn != "auto":
        return -int(options.turn) % 360
    if is_plainly_upright(letters):
        return 0
    if options.ocr == "off":
        return text_turn(letters)
    from layoutcli.ocr.loading import engine_for
    from layoutcli.ocr.turn_check import checked_turn

    return checked_turn(engine_for(options, threads), letters, text_turn(letters))


def _by_pixels(frame: Frame, pixels: Pixels, options: Options, threads: int) -> Pose | None:
    from layoutcli.pages.skew import skew_of  # only scans need it

    letters = find_letters(pixels)
    lying = _lying(letters, options, threads)
    if lying is None:
        return None
    pose, skew = Pose(frame, -lying % 360), skew_of(letters, lying)
    if not skew or max(frame.raster) > LONGEST_SIDE:
        return pose
    marks = frame.from_fractions(letters.marks / np.tile(letters.grey.shape[::-1], 2))
    return pose.straightened(skew, marks)


def find_pose(
    page: SourcePage, content: Content, options: Options, threads: int
) -> tuple[Pose, Pixels | None]:
    """And the page's `fine_raster`, if it was drawn for this: a scan is slow to draw.

    `--raw` leaves a page as it lies, unless OCR is to read it or `--turn` names its way up.
    """
    is_scan = options.ocr == "always" or may_be_scan(content, page.frame.size)
    is_read = options.ocr != "off"
    if options.raw and not (is_scan and (is_read or options.turn != "auto")):
        return Pose(page.frame), None
    if not is_scan:
        return _by_words(page.frame, content), None
    pixels = fine_raster(page) if is_read else rendered(page, AREA)
    pose = _by_pixels(page.frame, pixels, options, threads) or _by_words(page.frame, content)
    return pose, pixels if is_read else None


def upright_raster(page: SourcePage, pose: Pose, size: Size, at_hand: Pixels) -> Pixels:
    """The upright page at this size. `at_hand` is a raster of the displayed page."""
    lying = size[::-1] if pose.turn % 180 else size
    if pose.skew and page.frame.unit != "px" and math.prod(size) < AREA:
        # Straightening blurs, so it is done on a finer raster.
        fine = pose.pixels(rendered(page, AREA))
        return np.asarray(cv2.resize(fine, size, interpolation=cv2.INTER_AREA), np.uint8)
    return pose.pixels(at_hand if at_hand.shape[1::-1] == lying else page.pixels(lying))
