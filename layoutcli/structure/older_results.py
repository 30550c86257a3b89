"""Estimates what results of earlier releases lack: a region's lines, its type and its spans.

This happens as the structure reads a region, and not in `read_results`, so that a saved result
that is written again stays as it was. No other step knows of these releases.
"""

import re
from dataclasses import replace

from layoutcli.results.spans import Span
from layoutcli.results.types import Region, Style

LEADING = 1.2  # ems from line to line
_DESCENDER = re.compile(r"[gjpqy(),;/]|[^\x00-\u024f]")


def _style(region: Region, lines: list[str]) -> Style:
    """The size that would fill the box with these lines. The weight is not known."""
    _, top, _, bottom = region.box
    ems = LEADING * (len(lines) - 1) + (LEADING if _DESCENDER.search(lines[-1]) else 1)
    return Style(max(bottom - top, 1) / ems, bold=False)


def completed(region: Region) -> Region:
    """The upright region with a style, and a box for each line. So too if its text was edited."""
    text = region.text or ""
    lines = text.split("\n")
    if region.style is None or region.style.size <= 0:
        region = replace(region, style=_style(region, lines))
    if len(region.lines) == len(lines):
        return region
    if region.style and region.style.lead and not region.spans:
        region = replace(region, spans=(Span(0, region.style.lead, bold=True),))
    left, top, right, bottom = region.box
    pitch, step = (right - left) / max(1, *map(len, lines)), (bottom - top) / len(lines)
    boxes = (
        (left, top + step * at, left + pitch * len(line), top + step * (at + 1))
        for at, line in enumerate(lines)
    )
    return replace(region, lines=tuple(boxes))
