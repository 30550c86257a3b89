"""Results as Label Studio tasks with predictions, and the labelling config that they fit."""

from collections.abc import Iterable
from urllib.parse import quote

from layoutcli.outputs.coco import PageImages, bbox_of
from layoutcli.outputs.painting import COLOURS
from layoutcli.results.codec import Record
from layoutcli.results.types import Document, Page, Region

LOCAL_FILES = "/data/local-files/?d="  # how Label Studio serves files under its document root


def labelling_config() -> str:
    labels = "".join(
        f'    <Label value="{name}" background="{colour}"/>\n' for name, colour in COLOURS.items()
    )
    return (
        '<View>\n  <Image name="image" value="$image" zoomControl="true"/>\n'
        f'  <RectangleLabels name="label" toName="image">\n{labels}  </RectangleLabels>\n</View>\n'
    )


def _result(region: Region, page: Page, width: int, height: int) -> Record:
    percent = (100 / page.width, 100 / page.height) * 2
    sides = zip(("x", "y", "width", "height"), bbox_of(region.box), percent, strict=True)
    shape = {key: round(side * factor, 4) for key, side, factor in sides}
    result: Record = {
        "id": f"r{region.id}", "type": "rectanglelabels", "from_name": "label", "to_name": "image",
        "original_width": width, "original_height": height, "image_rotation": 0,
        "value": shape | {"rotation": 0, "rectanglelabels": [region.label]},
    }  # fmt: skip
    if region.alt:
        result["meta"] = {"text": [region.alt]}
    return result if region.score is None else result | {"score": region.score}


def tasks(documents: Iterable[Document], page_images: PageImages, url: str) -> list[Record]:
    """One task for each page. An image's address is `url` followed by its name."""
    found = []
    for document in documents:
        for page in document.pages:
            if page.error or document.settings is None:
                continue
            name, width, height = page_images[document.source, page.page]
            scores = [region.score for region in page.regions if region.score is not None]
            prediction = {
                "model_version": f"{document.settings.model} {document.settings.model_sha256[:12]}",
                "score": round(sum(scores) / len(scores), 4) if scores else 0.0,
                "result": [_result(region, page, width, height) for region in page.regions],
            }
            data = {
                "image": url + quote(name, errors="surrogateescape"),
                "source": document.source,
                "source_sha256": document.source_sha256,
                "page": page.page,
            }
            found.append({"data": data, "predictions": [prediction]})
    return found
