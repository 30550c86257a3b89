"""What an accessible PDF says of itself: its language, its title, its bookmarks and its claim."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import PurePath
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name

from layoutcli.pages.dictionaries import PdfObject, entry, is_dictionary, members, text_of
from layoutcli.pages.frame import Frame
from layoutcli.results.structure import RegionRef, StructureBlock
from layoutcli.results.types import Notice, Region
from layoutcli.tagging.request import LANGUAGE_TAG, TagOptions

SAMPLE = 4000  # characters from which the language is detected
FEWEST_LETTERS = 20
SURE = 0.9  # probability
PROSE = ("title", "heading", "paragraph", "list_item", "caption", "note")
UA_PART, A_PART = "{http://www.aiim.org/pdfua/ns/id/}part", "{http://www.aiim.org/pdfa/ns/id/}part"
# What programs write where the author gave no title.
_NO_TITLE = re.compile(
    r"|untitled\W*\d*|\(anonymous\)|microsoft \w+ - .*|powerpoint presentation|slide 1"
    r"|.*\.(docx?|pptx?|xlsx?|od[tps]|rtf|txt|pdf|dvi|tex|e?ps|indd|qx[dp]|html?|tiff?|jpe?g|png)",
    re.IGNORECASE,
)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # many files say their language

    return LanguageIdentifier.from_pickled_model(MODEL_FILE, norm_probs=True)


def detected_language(blocks: Sequence[StructureBlock]) -> str | None:
    """From the whole length of the document, and from its tables if it has little else."""
    texts = [block.text for block in blocks if block.kind in PROSE]
    if sum(map(len, texts)) < SAMPLE / 10:
        texts = [block.text for block in blocks]
    words = [word for text in texts for word in text.split() if any(map(str.isalpha, word))]
    sample = " ".join(words[:: sum(map(len, words)) // SAMPLE + 1])[: 2 * SAMPLE].lower()
    if len(sample) < FEWEST_LETTERS:
        return None
    language, probability = _identifier().classify(sample)
    return str(language) if probability >= SURE else None


def _set_language(
    pdf: pikepdf.Pdf, asked: str | None, blocks: Sequence[StructureBlock]
) -> Iterator[Notice]:
    own = text_of(entry(pdf.Root, "/Lang")).strip("\0 ").replace("_", "-")
    if language := asked or (own if LANGUAGE_TAG.fullmatch(own) else detected_language(blocks)):
        pdf.Root.Lang = language
        return
    if "/Lang" in pdf.Root:
        del pdf.Root["/Lang"]
    yield Notice("no_language", "the language could not be detected: give --language")


def _title(owns: Sequence[str], blocks: Sequence[StructureBlock]) -> str | None:
    """The file's own, or else the one on its page, or else its first heading."""
    own = [title for title in map(str.strip, owns) if not _NO_TITLE.fullmatch(title)]
    found = [block.text for kind in ("title", "heading") for block in blocks if block.kind == kind]
    return next(filter(None, own + found), None)


def _set_metadata(
    pdf: pikepdf.Pdf, options: TagOptions, blocks: Sequence[StructureBlock], source: str
) -> Iterator[Notice]:
    if not isinstance(entry(pdf.Root, "/Metadata"), pikepdf.Stream | None):
        del pdf.Root["/Metadata"]
    with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
        owns = [str(metadata.get("dc:title") or ""), text_of(entry(pdf.trailer, "/Info", "/Title"))]
        if not (title := options.title or _title([own.strip("\0") for own in owns], blocks)):
            title = PurePath(source).stem
            yield Notice("no_title", "no title was found, so it is the file's name: give --title")
        metadata["dc:title"] = pdf.docinfo.Title = title
        if options.declare_ua:
            metadata.register_xml_namespace(UA_PART[1:].partition("}")[0], "pdfuaid")
            metadata[UA_PART] = "1"
        elif UA_PART in metadata:  # it was made for the tags that are gone
            del metadata[UA_PART]
        if options.declare_ua and pdf.pdf_version >= "2.0":
            yield Notice("pdf_2", "the file is PDF 2.0, and PDF/UA-1 is for earlier versions")
        if A_PART in metadata:
            yield Notice("pdf_a", "the file claims PDF/A: validate that again")
    if not isinstance(entry(pdf.Root, "/ViewerPreferences"), Dictionary):
        pdf.Root.ViewerPreferences = Dictionary()
    pdf.Root.ViewerPreferences.DisplayDocTitle = True


def _add_bookmarks(
    pdf: pikepdf.Pdf,
    blocks: Sequence[StructureBlock],
    regions: Mapping[RegionRef, Region],
    frames: Mapping[int, Frame],
) -> None:
    headings = [block for block in blocks if block.kind == "heading"]
    if not headings or entry(pdf.Root, "/Outlines", "/First") is not None:
        return
    pdf.Root.Outlines = pdf.make_indirect(Dictionary(Type=Name.Outlines))
    with pdf.open_outline() as outline:
        levels = [outline.root]  # the lists that a further bookmark could join
        for heading in headings:
            ref = heading.regions[0]
            corner = regions[ref].box[:2]
            left, top, _, _ = frames[ref.page].to_user([corner * 2])[0].tolist()
            place = pikepdf.Array(
                [pdf.pages[ref.page - 1].obj, Name.XYZ, round(left), round(top), None]
            )
            del levels[heading.level or 1 :]
            levels[-1].append(item := pikepdf.OutlineItem(heading.text, place))
            levels.append(item.children)


def _switches_layers(settings: PdfObject) -> bool:
    """Whether viewing, printing or the like sets a layer otherwise than it is set at first."""
    listed = {
        layer.objgen: state
        for state in ("ON", "OFF")
        for layer in filter(is_dictionary, members(entry(settings, f"/{state}")))
    }
    base = text_of(entry(settings, "/BaseState")) or "ON"
    for use in members(entry(settings, "/AS")):
        for category in map(text_of, members(entry(use, "/Category"))):
            for layer in filter(is_dictionary, members(entry(use, "/OCGs"))):
                usage = entry(layer, "/Usage", f"/{category}")
                state = text_of(entry(usage, f"/{category}State"))
                if usage is not None and state != listed.get(layer.objgen, base):
                    return True
    return False


def _name_layers(pdf: pikepdf.Pdf) -> Iterator[Notice]:
    layers = entry(pdf.Root, "/OCProperties")
    settings = [*filter(is_dictionary, [entry(layers, "/D"), *members(entry(layers, "/Configs"))])]
    for number, each in enumerate(settings, 1):
        if not text_of(entry(each, "/Name")):
            each.Name = "Default" if number == 1 else f"Configuration {number}"
        if "/AS" in each and not _switches_layers(each):
            del each["/AS"]
    if any("/AS" in each for each in settings):
        yield Notice("layers", "layers switch by themselves, as for print, which PDF/UA forbids")


def _name_attachments(pdf: pikepdf.Pdf) -> None:
    names = entry(pdf.Root, "/Names", "/EmbeddedFiles")
    attached: list[PdfObject] = []
    if is_dictionary(names):
        attached += [
            file
            for _, file in pikepdf.NameTree(
                names if names.is_indirect else pdf.make_indirect(names)
            ).items()
        ]
    attached += [
        entry(each, "/FS") for page in pdf.pages for each in members(entry(page.obj, "/Annots"))
    ]
    for file in attached:
        if entry(file, "/EF") is not None and (
            name := text_of(entry(file, "/UF") or entry(file, "/F"))
        ):
            file.F, file.UF = entry(file, "/F") or name, name


def _check_rights(pdf: pikepdf.Pdf) -> Iterator[Notice]:
    if pdf.is_encrypted and not pdf.allow.accessibility:
        yield Notice("permissions", "the permissions forbid screen readers to read the text")
    if "/Perms" in pdf.Root:  # a signature of Adobe's, which any change breaks
        del pdf.Root["/Perms"]
        yield Notice("usage_rights", "the extended rights for Acrobat Reader must be granted again")


def describe(
    pdf: pikepdf.Pdf,
    options: TagOptions,
    source: str,
    blocks: Sequence[StructureBlock],
    regions: Mapping[RegionRef, Region],
    frames: Mapping[int, Frame],
) -> list[Notice]:
    """Sets it all, and gives what a person still has to do."""
    _add_bookmarks(pdf, blocks, regions, frames)
    _name_attachments(pdf)
    return [
        *_set_language(pdf, options.language, blocks),
        *_set_metadata(pdf, options, blocks, source),
        *_name_layers(pdf),
        *_check_rights(pdf),
    ]
