"""Writes the finished elements into the PDF, in place of any tags that it had."""

from collections.abc import Iterator

import pikepdf
from pikepdf import Array, Dictionary, Name

from layoutcli.pages.dictionaries import PdfObject, is_dictionary
from layoutcli.tagging.elements import AnnotationRef, Element, Mark, Slot

KEPT_EMPTY = ("Document", "TR", "TH", "TD")
# PDF 1.7 has no role for a title, and it is not the first of the headings.
ROLE_MAP = {"/Title": Name.P}
OLD_KEYS = ("/StructParent", "/StructParents", "/SE", "/SD")  # each leads into the tree


def remove_tags(pdf: pikepdf.Pdf) -> None:
    """All but the marks in the content, which go when it is written again."""
    if "/StructTreeRoot" not in pdf.Root:
        return
    del pdf.Root["/StructTreeRoot"]
    for holder in filter(is_dictionary, pdf.objects):
        for key in OLD_KEYS:
            if key in holder:
                del holder[key]


def _kids(element: Element) -> Iterator[Element | Mark | AnnotationRef]:
    for kid in element.kids:
        yield from kid.kids if isinstance(kid, Slot) else [kid]


def _prune(element: Element) -> bool:
    """Takes away what holds nothing. Gives whether the element itself stays."""
    element.kids = [kid for kid in _kids(element) if not isinstance(kid, Element) or _prune(kid)]
    return bool(element.kids) or element.role in KEPT_EMPTY


class _Writer:
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf, self._pages = pdf, [page.obj for page in pdf.pages]
        # For each page and form with marks: the element of each MCID. For an annotation: its own.
        self._contents: dict[tuple[int, int], tuple[PdfObject, dict[int, PdfObject]]] = {}
        self._annotations: list[tuple[PdfObject, PdfObject]] = []
        self.ids: dict[str, PdfObject] = {}
        self._level = 0  # of the last heading

    def _role(self, role: str) -> Name:
        """No heading skips a level, even where one above it had no content."""
        if role[0] == "H" and role[1:].isdecimal():
            self._level = min(int(role[1:]), self._level + 1)
            role = f"H{self._level}"
        return Name(f"/{role}")

    def _references(self, mark: Mark, element: PdfObject, own_page: int) -> Iterator[PdfObject]:
        page = self._pages[mark.page - 1]
        for form, number in mark.places:
            holder = page if form is None else form
            self._contents.setdefault(holder.objgen, (holder, {}))[1][number] = element
            if form is None and mark.page == own_page:
                yield number
            else:
                stream = {} if form is None else {"Stm": form}
                yield Dictionary(Type=Name.MCR, Pg=page, MCID=number, **stream)

    def write(self, element: Element, parent: PdfObject) -> PdfObject:
        written = self._pdf.make_indirect(Dictionary(S=self._role(element.role), P=parent))
        page = next((kid.page for kid in _kids(element) if not isinstance(kid, Element)), 0)
        kids = []
        for kid in _kids(element):
            if isinstance(kid, Element):
                kids.append(self.write(kid, written))
            elif isinstance(kid, Mark):
                kids += self._references(kid, written, page)
            else:
                self._annotations.append((kid.dictionary, written))
                kids.append(
                    Dictionary(Type=Name.OBJR, Obj=kid.dictionary, Pg=self._pages[kid.page - 1])
                )
        holds_elements = any(isinstance(kid, Element) for kid in _kids(element))
        entries = {
            "/Type": Name.StructElem,
            "/K": Array(kids) if kids else None,
            "/Pg": self._pages[page - 1] if page else None,
            "/Alt": element.alt or None,
            "/ActualText": None if holds_elements else element.actual_text,  # it would hide them
            "/A": element.attributes or None,
            "/ID": element.id,
        }
        for key, value in entries.items():
            if value is not None:
                written[key] = value
        if element.id:
            self.ids[element.id] = written
        return written

    def parents(self) -> list[PdfObject]:
        """The values of the parent tree. Each holder of content is given its key."""
        values = list[PdfObject]()
        for holder, elements in self._contents.values():
            holder.StructParents = len(values)
            listed = Array([elements.get(number) for number in range(max(elements) + 1)])
            values.append(self._pdf.make_indirect(listed))
        for annotation, element in self._annotations:
            annotation.StructParent = len(values)
            values.append(element)
        return values


def write_tree(pdf: pikepdf.Pdf, document: Element) -> None:
    _prune(document)
    writer = _Writer(pdf)
    root = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot, RoleMap=ROLE_MAP))
    root.K = Array([writer.write(document, root)])
    parents = writer.parents()
    numbers = [each for pair in enumerate(parents) for each in pair]
    root.ParentTree, root.ParentTreeNextKey = (
        pdf.make_indirect(Dictionary(Nums=numbers)),
        len(parents),
    )
    if writer.ids:
        names = [each for key in sorted(writer.ids) for each in (key, writer.ids[key])]
        root.IDTree = pdf.make_indirect(Dictionary(Names=names))
    pdf.Root.StructTreeRoot, pdf.Root.MarkInfo = root, Dictionary(Marked=True)
    for page in pdf.pages:
        page.obj.Tabs = Name.S
