"""Small real PDFs, each with one trait."""

import io
from pathlib import Path

import pikepdf
from reportlab.pdfgen.canvas import Canvas

SIZE = (500, 700)
VOCABULARY = (
    "river bank heron counted morning along the of and quiet water season walk a reeds".split()
)


def drawn(*painters, size=SIZE, **options):
    """One page for each function, which is given the canvas."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, pagesize=size, invariant=True, **options)
    for painter in painters:
        painter(canvas)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def paragraph(canvas, x, y, lines=5, words=11, seed=0):
    canvas.setFont("Times-Roman", 11)
    for line in range(lines):
        chosen = (VOCABULARY[(seed + line * 7 + i * i) % len(VOCABULARY)] for i in range(words))
        canvas.drawString(x, y - 13.5 * line, " ".join(chosen))


def article(canvas, heading="Counting the birds"):
    canvas.setFont("Helvetica-Bold", 16)
    canvas.drawString(70, 600, heading)
    for index in range(3):
        paragraph(canvas, 70, 570 - 90 * index, seed=index)


def hang(canvas):
    """Takes PDFium minutes to draw, in little memory."""
    canvas.setFillAlpha(0.01)
    canvas.setBlendMode("Multiply")
    canvas.addLiteral("0 0 m 500 0 l 500 700 l 0 699 l f\n" * 60_000)


def articles(count, name="Part"):
    return drawn(
        *(lambda canvas, n=n: article(canvas, f"{name} number {n + 1}") for n in range(count))
    )


def save(path, data):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def edited(data, edit=lambda pdf: None, **options):
    buffer = io.BytesIO()
    with pikepdf.open(io.BytesIO(data)) as pdf:
        edit(pdf)
        pdf.save(buffer, **options)
    return buffer.getvalue()


def locked(data, user="secret", owner="owner"):
    return edited(data, encryption=pikepdf.Encryption(user=user, owner=owner))


def reframed(data, rotate, origin, margins, inherited=False):
    """The same visible page, stored turned and shifted, inside a MediaBox with these margins."""
    width, height = SIZE
    stored = (height, width) if rotate % 180 else SIZE
    matrix = {0: (1, 0, 0, 1, 0, 0), 90: (0, 1, -1, 0, height, 0), 180: (-1, 0, 0, -1, width, height),
              270: (0, -1, 1, 0, 0, width)}[rotate]  # fmt: skip
    crop = [*origin, origin[0] + stored[0], origin[1] + stored[1]]

    def edit(pdf):
        page = pdf.pages[0]
        numbers = " ".join(map(str, matrix))
        page.contents_add(
            f"q 1 0 0 1 {origin[0]} {origin[1]} cm {numbers} cm ".encode(), prepend=True
        )
        page.contents_add(b" Q")
        del page.obj["/MediaBox"], page.obj["/Rotate"]
        holder = pdf.Root.Pages if inherited else page.obj
        holder.MediaBox = [
            edge + sign * m for edge, m, sign in zip(crop, margins, (-1, -1, 1, 1), strict=True)
        ]
        holder.CropBox, holder.Rotate = crop, rotate

    return edited(data, edit)


def remapped(data, table):
    """Every font says that its glyphs are these characters."""

    def edit(pdf):
        pairs = "\n".join(
            f"<{ord(code):02x}> <{text.encode('utf-16-be').hex()}>" for code, text in table.items()
        )
        cmap = f"1 begincodespacerange <00> <ff> endcodespacerange {len(table)} beginbfchar\n{pairs}\nendbfchar"
        for font in pdf.pages[0].Resources.Font.values():
            font.ToUnicode = pdf.make_stream(cmap.encode())

    return edited(data, edit)
