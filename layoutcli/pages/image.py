"""PNG, JPEG, TIFF and WebP files as pages."""

import io
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from PIL import (
    ExifTags,
    Image,
    ImageFile,
    JpegImagePlugin,
    PngImagePlugin,
    TiffImagePlugin,
    WebPImagePlugin,
)

from layoutcli.arrays import Pixels
from layoutcli.errors import InputError
from layoutcli.geometry import Size
from layoutcli.inputs.limits import check_pixels
from layoutcli.pages.frame import Frame
from layoutcli.pages.image_pixels import upright_rgb
from layoutcli.pages.render import Window
from layoutcli.results.structure import Bookmark

READERS: dict[str, Callable[[BinaryIO], Image.Image]] = {
    "png": PngImagePlugin.PngImageFile,
    "jpeg": JpegImagePlugin.JpegImageFile,
    "tiff": TiffImagePlugin.TiffImageFile,
    "webp": WebPImagePlugin.WebPImageFile,
}
UNKNOWN_COMPRESSIONS = {34712: "JPEG 2000", 50001: "WebP", 50002: "JPEG XL", 52546: "JPEG XL"}
REDUCED, MASK = 1, 4  # bits of a TIFF's NewSubfileType
FORMERLY_REDUCED = 2  # a value of its SubfileType
LARGE = 2**24  # pixels from which Pillow's copy of a page is not kept beside ours
OUR_SETTINGS = {
    (Image, "MAX_IMAGE_PIXELS"): None,
    (PngImagePlugin, "MAX_TEXT_CHUNK"): PngImagePlugin.MAX_TEXT_MEMORY,
    (ImageFile, "LOAD_TRUNCATED_IMAGES"): False,
}
_PILLOW = threading.RLock()


def _configure(values: Iterable[object]) -> None:
    for (module, name), value in zip(OUR_SETTINGS, values, strict=True):
        setattr(module, name, value)


@contextmanager
def _our_settings() -> Iterator[None]:
    """Pillow's settings are global, so the calling program gets them back."""
    with _PILLOW, warnings.catch_warnings(action="ignore"):
        theirs = [getattr(module, name) for module, name in OUR_SETTINGS]
        try:
            _configure(OUR_SETTINGS.values())
            yield
        finally:
            _configure(theirs)


def _is_thumbnail(tiff: Image.Image) -> bool:
    """Whether it is a thumbnail or a mask, which only serves another image of the file."""
    tags = getattr(tiff, "tag_v2", {})
    return bool(
        tags.get(ExifTags.Base.NewSubfileType, 0) & (REDUCED | MASK)
        or tags.get(ExifTags.Base.SubfileType) == FORMERLY_REDUCED
    )


def _page_frames(tiff: Image.Image) -> list[int]:
    """The images that are pages. Pillow's own count fails with one bad page, which should fail alone."""
    frames: list[int] = []
    for index in count():
        try:
            tiff.seek(index)
        except EOFError:
            break
        except Exception:
            if tiff.tell() != index:  # the file breaks off here
                return [*frames, index]
        if not _is_thumbnail(tiff):
            frames.append(index)
    return frames or [0]


class ImagePage:
    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        height, width = pixels.shape[:2]
        self.frame = Frame((0, 0, width, height), unit="px", raster=(width, height))

    def pixels(self, size: Size, window: Window | None = None) -> Pixels:
        left, top, right, bottom = window or (0, 0, *size)
        return self._pixels[top:bottom, left:right]


class ImageSource:
    """A TIFF stays open between its pages: finding one afresh walks all that are before it."""

    unit = "px"

    def __init__(self, data: Path | bytes, kind: str) -> None:
        self._kind = kind
        self._file = io.BytesIO(data) if isinstance(data, bytes) else data.open("rb")
        self._image: Image.Image | None = None
        self._latest: dict[int, ImagePage] = {}
        try:
            with self._reading() as image:
                self._frames = _page_frames(image) if kind == "tiff" else [0]
        except BaseException:
            self.close()
            raise
        self.page_count = len(self._frames)
        self._image = None  # counting may have left it on a bad page

    @contextmanager
    def _reading(self) -> Iterator[Image.Image]:
        try:
            with _our_settings():
                if self._image is None:
                    self._file.seek(0)
                    # For the header only: like a viewer, pass over a PNG's damaged notes.
                    ImageFile.LOAD_TRUNCATED_IMAGES = True
                    self._image = READERS[self._kind](self._file)
                    ImageFile.LOAD_TRUNCATED_IMAGES = False
                yield self._image
        except (InputError, MemoryError):
            raise
        except Exception as error:  # Pillow's readers raise a dozen kinds
            fault, self._image = self._fault(error), None
            raise fault from error

    def _fault(self, error: Exception) -> InputError:
        compression = getattr(self._image, "tag_v2", {}).get(ExifTags.Base.Compression, 1)
        # Pillow looks a TIFF's compression up by its code, and its kind of pixel by a tuple.
        keys = [e.args[0] for e in (error, error.__cause__) if isinstance(e, KeyError)]
        for key in (*keys, compression) if self._kind == "tiff" else ():
            if isinstance(key, tuple):
                return InputError("unsupported", "the TIFF has pixels that Pillow cannot read")
            if name := UNKNOWN_COMPRESSIONS.get(key):
                cause = f"the TIFF is compressed with {name}, which Pillow cannot read"
                return InputError("unsupported", cause)
        return InputError("unreadable", f"the {self._kind.upper()} image is damaged or truncated")

    def _decode(self, number: int) -> Pixels:
        with self._reading() as image:
            image.seek(self._frames[number - 1])
            check_pixels(image.size)
            if self._kind != "tiff" or image.width * image.height > LARGE:
                self._image = None
            return upright_rgb(image)

    @contextmanager
    def page(self, number: int) -> Iterator[ImagePage]:
        """The latest page is kept: OCR and pictures ask for it again while it is still in use."""
        if number not in self._latest:
            self._latest.clear()
            self._latest[number] = ImagePage(self._decode(number))
        yield self._latest[number]

    def bookmarks(self) -> tuple[Bookmark, ...]:
        return ()

    def close(self) -> None:
        self._image, self._latest = None, {}
        self._file.close()
