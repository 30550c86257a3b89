"""Gives the engine that the options ask for."""

import ctypes
from functools import cache

from layoutcli.ocr.engine import OcrEngine
from layoutcli.ocr.rapid import RapidEngine
from layoutcli.options import Options


@cache
def _built_in(threads: int) -> OcrEngine:
    """One for the life of the process."""
    engine = RapidEngine(threads)
    # Never freed: in a forked child, that would wait at exit for threads that stayed behind.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(engine))
    return engine


def engine_for(options: Options, threads: int) -> OcrEngine:
    if options.ocr_language is None:
        return _built_in(threads)
    from layoutcli.ocr.tesseract import TesseractEngine

    return TesseractEngine(options.ocr_language, finder=_built_in(threads))
