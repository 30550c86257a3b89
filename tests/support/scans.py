"""Scans of made-up pages: as pixels, as image files and inside PDFs."""

import io
from contextlib import closing

import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from reportlab.lib.utils import ImageReader

from layoutcli import Options
from layoutcli.models.catalog import find_card
from layoutcli.pages.source import open_source
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.recognition import with_words
from layoutcli.pipeline.stopwatch import Stopwatch
from tests.support.pdfs import SIZE, drawn

SCALE = 2  # pixels to the point
AUTO = Options(resize="bilinear", text=True)


def scan(painter, size=SIZE):
    with pdfium.PdfDocument(drawn(painter, size=size)) as pdf:
        return pdf[0].render(scale=SCALE).to_pil().convert("RGB")


def lying(image, degrees):
    """Turned clockwise: on a turned sheet by quarters, and else on the same one."""
    return image.rotate(-degrees, Image.BICUBIC, expand=degrees % 90 == 0, fillcolor="white")


def png(image):
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()


def paste(canvas, image, x=0, y=0):
    canvas.drawImage(ImageReader(image), x, y, *np.divide(image.size, SCALE))


def scanned_pdf(image, over=lambda canvas: None):
    """`over` paints on top of the scan."""

    def paint(canvas):
        paste(canvas, image)
        over(canvas)

    return drawn(paint, size=tuple(np.divide(image.size, SCALE)))


def stamp(canvas):
    canvas.setFont("Helvetica", 9)
    canvas.drawString(30, 15, "BATES-000123")


def worded(data, detections=(), options=AUTO):
    with closing(open_source(data)) as source:
        page = prepare(source, 1, find_card("wren"), options, Stopwatch())
        return with_words(source, page, detections, options, 1)


def texts(page):
    return [word.text for word in page.content.words]
