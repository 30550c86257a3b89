"""Other detectors, each from a PDF page to its boxes, timed in processes of their own."""

import multiprocessing
import time
from collections.abc import Callable, Sequence
from typing import Any

PageRef = tuple[str, int]  # a file, and a page from 0
Detect = Callable[[str, int], object]


def _limit_onnxruntime(threads: int) -> None:
    """Not every peer has a setting for this."""
    import cv2
    import onnxruntime

    create = onnxruntime.InferenceSession.__init__

    def limited(self: Any, model: Any, sess_options: Any = None, *more: Any, **named: Any) -> None:
        options = sess_options or onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        create(self, model, options, *more, **named)

    onnxruntime.InferenceSession.__init__ = limited
    cv2.setNumThreads(threads)


def _raster(path: str, index: int, long_side: int | None) -> Any:
    import pypdfium2

    with pypdfium2.PdfDocument(path) as pdf:
        page = pdf[index]
        return page.render(long_side / max(page.get_size()) if long_side else 1).to_numpy().copy()


def _pymupdf(threads: int) -> Detect:
    _limit_onnxruntime(threads)
    import pymupdf
    import pymupdf.layout

    def detect(path: str, index: int) -> object:
        with pymupdf.open(path) as pdf:
            page = pdf[index]
            page.get_layout()
            return page.layout_information

    return detect


def _rapid_layout(threads: int) -> Detect:
    import logging

    _limit_onnxruntime(threads)
    logging.disable(logging.INFO)
    from rapid_layout import RapidLayout

    engine = RapidLayout()
    return lambda path, index: engine(_raster(path, index, 1024)).boxes


def _heron_on_torch(threads: int) -> Detect:
    import numpy as np
    import torch
    from PIL import Image

    from models.heron_shaped import random_heron

    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)  # random weights must not make it slower than real ones
    model = random_heron()

    def detect(path: str, index: int) -> object:
        image = Image.fromarray(_raster(path, index, None)).resize(
            (640, 640), Image.Resampling.BILINEAR
        )
        with torch.inference_mode():
            pixels = torch.from_numpy(np.array(image)).permute(2, 0, 1)[None] / 255
            return model(pixel_values=pixels).logits.sigmoid().flatten().topk(300).values.tolist()

    return detect


PEERS = {"PyMuPDF Layout": _pymupdf, "RapidLayout": _rapid_layout, "torch": _heron_on_torch}


def _work(name: str, threads: int, pages: Sequence[PageRef], taken: Any, gate: Any) -> None:
    detect = PEERS[name](threads)
    if detect(*pages[0]) is None:
        raise RuntimeError(f"{name} gave no result")
    gate.wait()
    while True:
        with taken.get_lock():
            index, taken.value = taken.value, taken.value + 1
        if index >= len(pages):
            break
        detect(*pages[index])
    gate.wait()


def seconds_per_page(name: str, pages: Sequence[PageRef], processes: int, threads: int) -> float:
    """After loading and one page of warm-up."""
    context = multiprocessing.get_context("spawn")
    gate, taken = context.Barrier(processes + 1, timeout=900), context.Value("i", 0)
    workers = [
        context.Process(target=_work, args=(name, threads, pages, taken, gate), daemon=True)
        for _ in range(processes)
    ]
    for worker in workers:
        worker.start()
    gate.wait()
    started = time.perf_counter()
    gate.wait()
    elapsed = time.perf_counter() - started
    for worker in workers:
        worker.join()
    return elapsed / len(pages)
