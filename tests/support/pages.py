"""Pages written operator by operator, and what the product reads on them without a model."""

import io
from contextlib import closing

import pikepdf
from pikepdf import Array, Dictionary, Name
from reportlab.pdfbase.pdfmetrics import stringWidth

from layoutcli import Options
from layoutcli.models.catalog import find_card
from layoutcli.models.detection import Detection
from layoutcli.pages.source import open_source
from layoutcli.pipeline.page import finish
from layoutcli.pipeline.preparing import prepare
from layoutcli.pipeline.stopwatch import Stopwatch

WIDTH, HEIGHT = 500, 700
FONTS = {
    "H": "Helvetica",
    "B": "Helvetica-Bold",
    "T": "Times-Roman",
    "I": "Times-Italic",
    "C": "Courier",
}
OPTIONS = Options(resize="bilinear", text=True)
CARD = find_card("wren")
PROSE = (
    "The keeper walks the bank at dawn and writes down every bird that she can see from the path. "
    "Herons stand in the shallows below the weir, where the water runs thin over the old stones. "
    "By noon most of them have flown to the ponds, and the count is carried back to the office."
)


def width(text, size=10, font="H"):
    return stringWidth(text, FONTS[font], size)


def put(x, y, text, size=10, font="H", before=""):
    """`y` is the baseline, from the top."""
    return f"q {before} BT /{font} {size} Tf {x} {HEIGHT - y} Td <{text.encode('cp1252').hex()}> Tj ET Q\n"


def line(label, x, y, text, size=10, font="H"):
    """A line of text, and the model's detection of it."""
    return put(x, y, text, size, font), (
        label,
        (x - 1, y - size, x + width(text, size, font) + 1, y + size / 4),
    )


def rule(x0, y0, x1, y1):
    return f"{x0} {HEIGHT - y0} m {x1} {HEIGHT - y1} l S\n"


def letter_by_letter(x, y, text, size=10, font="H", tracking=0.0, space=0.28):
    """Each glyph is an object of its own, and there are no space characters. Gaps are in ems."""
    out = ""
    for letter in text:
        out += "" if letter == " " else put(x, y, letter, size, font)
        x += space * size if letter == " " else width(letter, size, font) + tracking * size
    return out


def wrapped(text, measure, size=10, font="H"):
    lines = [""]
    for word in text.split():
        if lines[-1] and width(f"{lines[-1]} {word}", size, font) > measure:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def prose(x, y, measure=360, leading=12, text=PROSE):
    return "".join(put(x, y + leading * at, row) for at, row in enumerate(wrapped(text, measure)))


def font(pdf, name="Helvetica", meanings=None, **entries):
    """`meanings` says which characters the glyphs are, whatever they look like."""
    made = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type1,
        BaseFont=Name("/" + name),
        Encoding=Name.WinAnsiEncoding,
        **entries,
    )
    if meanings:
        pairs = "\n".join(
            f"<{code.encode('cp1252').hex()}> <{text.encode('utf-16-be').hex()}>"
            for code, text in meanings.items()
        )
        cmap = f"1 begincodespacerange <00> <ff> endcodespacerange {len(meanings)} beginbfchar\n{pairs}\nendbfchar"
        made.ToUnicode = pdf.make_stream(cmap.encode())
    return pdf.make_indirect(made)


def cjk_font(encoding):
    """Not embedded. Its strings are UTF-16."""
    descriptor = Dictionary(
        Type=Name.FontDescriptor, FontName=Name("/HeiseiMin-W3"), Flags=6, Ascent=880, Descent=-120
    )
    glyphs = Dictionary(
        Type=Name.Font, Subtype=Name.CIDFontType0, BaseFont=Name("/HeiseiMin-W3"), FontDescriptor=descriptor,
        CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Japan1", Supplement=2),
    )  # fmt: skip
    return Dictionary(
        Type=Name.Font,
        Subtype=Name.Type0,
        BaseFont=Name("/HeiseiMin-W3"),
        Encoding=Name("/" + encoding),
        DescendantFonts=[glyphs],
    )


def form(pdf, content, **entries):
    return pdf.make_stream(
        content.encode(), Type=Name.XObject, Subtype=Name.Form, BBox=[0, 0, WIDTH, HEIGHT],
        Resources=Dictionary(Font=pdf.pages[0].Resources.Font), **entries,
    )  # fmt: skip


def written(content, edit=lambda pdf, page: None, meanings=None, **options):
    """Besides FONTS it has the image /Noise, the opacities /Clear and /Pale, and layers /On and /Off."""
    pdf, saved = pikepdf.new(), io.BytesIO()
    page = pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
    on, off = (pdf.make_indirect(Dictionary(Type=Name.OCG, Name=name)) for name in ("On", "Off"))
    pdf.Root.OCProperties = Dictionary(OCGs=[on, off], D=Dictionary(OFF=Array([off])))
    noise = pdf.make_stream(
        bytes(120 + n * n * 7 % 131 for n in range(200 * 200)), Type=Name.XObject, Subtype=Name.Image,
        Width=200, Height=200, BitsPerComponent=8, ColorSpace=Name.DeviceGray,
    )  # fmt: skip
    page.Resources = Dictionary(
        Font=Dictionary(**{key: font(pdf, name, meanings) for key, name in FONTS.items()}),
        XObject=Dictionary(Noise=noise),
        ExtGState=Dictionary(Clear=Dictionary(ca=0), Pale=Dictionary(ca=0.3)),
        Properties=Dictionary(On=on, Off=off),
    )
    page.Contents = pdf.make_stream(content.encode())
    edit(pdf, page)
    pdf.save(saved, **options)
    return saved.getvalue()


def prepared(data):
    with closing(open_source(data)) as source:
        return prepare(source, 1, CARD, OPTIONS, Stopwatch())


def regions_of(data, found=(), certainty=0.9, is_final=False):
    """`found` are the detections, a label and a box each. The model is sure from a certainty of 1."""
    detections = [
        Detection(label, 0.8, box, certainty=certainty, is_final=is_final) for label, box in found
    ]
    return finish(prepared(data), detections, OPTIONS).regions


def read(data):
    """The page's text, as one line."""
    return " ".join(" ".join(region.text for region in regions_of(data)).split())


def summary(regions):
    return [(region.label, " ".join(region.text.split())) for region in regions]
