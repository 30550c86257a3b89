"""Finds how a page lies, from its words or else its pixels: models know only upright pages."""

import math
from collections import Counter

import cv2
import numpy as np

from layoutcli.arrays import Pixels
from layoutcli.geometry import Size
from layoutcli.ocr.coverage import may_be_scan
from layoutcli.options import Options
from layoutcli.pages.letter_shapes import AREA, find_letters
from layoutcli.pages.source import SourcePage
from layoutcli.pages.upright import Pose
from layoutcli.text.page_content import Content

MOSTLY = 0.8
LONGEST_SIDE = 30_000  # pixels: OpenCV turns no larger raster


def rendered(page: SourcePage, area: float) -> Pixels:
    """The displayed page, in so many pixels if it is a PDF's: an image has only its own."""
    frame = page.frame
    if frame.unit == "px":
        return page.pixels(frame.raster)
    scale = min(math.sqrt(area / math.prod(frame.size)), LONGEST_SIDE / max(frame.size))
    return page.pixels(frame.scaled(scale))


def _by_words(page: SourcePage, content: Content) -> Pose:
    turns = Counter(word.turn for word in content.words)
    lying = next((turn for turn, count in turns.items() if count >= MOSTLY * turns.total()), 0)
    return Pose(page.frame, -lying % 360)


def _by_pixels(page: SourcePage) -> Pose | None:
    # Imported here, as only scans need them.
    from layoutcli.ocr.orientation import text_turn
    from layoutcli.pages.skew import skew_of

    letters = find_letters(rendered(page, AREA))
    lying = text_turn(letters)
    if lying is None:
        return None
    pose, skew = Pose(page.frame, -lying % 360), skew_of(letters, lying)
    if not skew or max(page.frame.raster) > LONGEST_SIDE:
        return pose
    marks = page.frame.from_fractions(letters.marks / np.tile(letters.grey.shape[::-1], 2))
    return pose.straightened(skew, marks)


def find_pose(page: SourcePage, content: Content, options: Options) -> Pose:
    """`--raw` leaves a page as it lies, unless OCR is to read it."""
    is_scan = options.ocr == "always" or may_be_scan(content, page.frame.size)
    if options.raw and not (is_scan and options.ocr != "off"):
        return Pose(page.frame)
    return (_by_pixels(page) if is_scan else None) or _by_words(page, content)


def upright_raster(page: SourcePage, pose: Pose, size: Size, at_hand: Pixels) -> Pixels:
    """The upright page at this size. `at_hand` is a raster of the displayed page."""
    lying = size[::-1] if pose.turn % 180 else size
    if pose.skew and page.frame.unit != "px" and math.prod(size) < AREA:
        # Straightening blurs, so it is done on a finer raster.
        fine = pose.pixels(rendered(page, AREA))
        return np.asarray(cv2.resize(fine, size, interpolation=cv2.INTER_AREA), np.uint8)
    return pose.pixels(at_hand if at_hand.shape[1::-1] == lying else page.pixels(lying))
