"""Tags a PDF from given regions, and reads tags back with none of the product's code."""

import io
import re
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

import pikepdf
import pypdfium2 as pdfium
from pikepdf import Name

from layoutcli import Document, Options
from layoutcli.pages.source import open_source
from layoutcli.pipeline.corrected import corrected_page
from layoutcli.pipeline.stopwatch import Stopwatch
from layoutcli.results.corrections import GivenPage, GivenRegion
from layoutcli.structure.document import structure_of
from layoutcli.tagging.document import tag_pdf
from layoutcli.tagging.request import TagOptions

PAINTING = {
    "Tj",
    "TJ",
    "'",
    '"',
    "f",
    "f*",
    "S",
    "s",
    "B",
    "B*",
    "b",
    "b*",
    "sh",
    "Do",
    "INLINE IMAGE",
}
CLOSED_BY = {"EMC": ("BMC", "BDC"), "ET": ("BT",)}


def result_of(data, *pages, ocr="off", password=None):
    """Each page is a list of regions in their order: a label, a box and perhaps an `alt`."""
    options, found = Options(structure=True, ocr=ocr), []
    with closing(open_source(data, password)) as source:
        for number, regions in enumerate(pages, 1):
            given = [GivenRegion(r[0], r[1], order, *r[2:]) for order, r in enumerate(regions)]
            page = GivenPage(regions=tuple(given), coords="page")
            found.append(corrected_page(source, number, page, options, Stopwatch()))
    document = Document("made-up.pdf", page_count=len(pages), pages=tuple(found))
    assert document.ok
    return replace(document, structure=structure_of(document))


def tagged(data, *pages, ocr="off", password=None, **options):
    document = result_of(data, *pages, ocr=ocr, password=password)
    return tag_pdf(data, document, TagOptions(**options), password)


def pixels(data, scale=1):
    with pdfium.PdfDocument(data) as pdf:
        return [page.render(scale).to_numpy().tobytes() for page in pdf]


def _decoded(string, font):
    cmap = font.ToUnicode.read_bytes().decode() if "/ToUnicode" in font else ""
    rows = re.findall(r"^<(\w+)> <(\w+)>$", cmap, re.MULTILINE)
    meanings = {int(code, 16): bytes.fromhex(text).decode("utf-16-be") for code, text in rows}
    if isinstance(font.get("/Encoding"), pikepdf.Dictionary):
        listed = list(font.Encoding.Differences)
        meanings |= {
            c: " "
            for c, name in zip(listed[::2], listed[1::2], strict=True)
            if "space" in str(name)
        }
    size = 2 if font.Subtype == Name.Type0 else 1
    codes = (int.from_bytes(string[at : at + size]) for at in range(0, len(string), size))
    return "".join(meanings.get(code) or bytes([code]).decode("cp1252") for code in codes)


class Tags:
    """Fails unless every paint is in one mark, and the tree and the parent tree agree on each."""

    def __init__(self, data, password=""):
        self.pdf = pikepdf.open(io.BytesIO(data), password=password)
        self.marked = defaultdict(str)  # by stream and MCID; a path or an image is a ¤
        self.artifacts = defaultdict(str)  # by subtype
        for page in self.pdf.pages:
            self._read(page.obj, page.Resources, None)
        root = self.pdf.Root.StructTreeRoot
        self._parents = dict(pikepdf.NumberTree(root.ParentTree).items())
        self.elements, self._unclaimed = [], set(self.marked)
        self.outline = [self._walk(kid, root.K[0]) for kid in root.K[0].get("/K", [])]
        assert not self._unclaimed

    def _read(self, holder, resources, outer, font=None):
        opened = []  # operators, each with its mark if it is an artifact's or has an MCID
        for operands, operator in pikepdf.parse_content_stream(holder):
            name = str(operator)
            mark = next((mark for _, mark in opened if mark), outer)
            if name in ("BMC", "BDC", "BT"):
                own = self._mark(holder, *operands) if operands else None
                assert not (own and mark)
                opened.append((name, own))
            elif name in CLOSED_BY:
                assert opened.pop()[0] in CLOSED_BY[name]
            elif name == "Tf":
                font = resources.Font[operands[0]]
            elif name == "Do" and (form := resources.XObject[operands[0]]).Subtype == Name.Form:
                self._read(form, form.get("/Resources", resources), mark, font)
            elif name in PAINTING:
                items = {"TJ": lambda o: o[0], "Tj": list}.get(name)
                strings = (
                    [s for s in items(operands) if isinstance(s, pikepdf.String)] if items else None
                )
                text = (
                    "¤" if strings is None else "".join(_decoded(bytes(s), font) for s in strings)
                )
                if text:
                    texts, key = mark
                    texts[key] += text
        assert not opened

    def _mark(self, holder, tag, properties=None):
        properties = properties if isinstance(properties, pikepdf.Dictionary) else {}
        if tag == Name.Artifact:
            return self.artifacts, str(properties.get("/Subtype", ""))
        if "/MCID" in properties:
            key = holder.objgen, properties.MCID
            assert key not in self.marked
            self.marked[key] = ""
            return self.marked, key
        return None

    def _walk(self, element, parent):
        """A role, then its texts and elements."""
        assert element.P.objgen == parent.objgen
        self.elements.append(element)
        kids = []
        for kid in element.get("/K", []):
            if not isinstance(kid, int) and "/S" in kid:
                kids.append(self._walk(kid, element))
            elif not isinstance(kid, int) and "/Obj" in kid:
                assert self._parents[kid.Obj.StructParent].objgen == element.objgen
                kids.append((str(kid.Obj.Subtype),))
            else:
                holder, number = (
                    (element.Pg, kid)
                    if isinstance(kid, int)
                    else (kid.get("/Stm", kid.Pg), kid.MCID)
                )
                assert self._parents[holder.StructParents][number].objgen == element.objgen
                self._unclaimed.remove((holder.objgen, number))
                before = kids.pop() if kids and isinstance(kids[-1], str) else ""
                kids.append(before + self.marked[holder.objgen, number])
        return (str(element.S)[1:], *kids)

    def all(self, role):
        return [element for element in self.elements if Name(f"/{role}") == element.S]
