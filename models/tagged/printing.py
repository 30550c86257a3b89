"""Has Chromium print real HTML manuals as tagged PDFs, each in a house style of its own."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from lxml import html

from models.pagegen import prose
from models.pagegen.dice import Dice
from models.pagegen.style import MONO, OFFICE, SANS, SERIF

FILE_SIZES = range(12_000, 400_000)  # bytes: between a stub and a book
LONGEST = 14_000  # characters of a manual that are printed
SECONDS = 60
NAVIGATION = (
    "navheader", "navfooter", "docnav", "related", "sphinxsidebar", "footer", "mobile-nav", "toc",
    "headerlink", "navbar", "sk-sidebar-wrapper", "sphx-glr-footer",
)  # fmt: skip
ASIDES = ("note", "tip", "warning", "caution", "important")


def _drop_the_rest(body: html.HtmlElement) -> None:
    length = 0
    for element in list(body.iter("*")):
        if length > LONGEST:
            element.drop_tree()
        length += len((element.text or "").strip()) + len((element.tail or "").strip())


def plain_content(path: Path) -> html.HtmlElement:
    """The manual's text, in elements whose tags say what a reader sees."""
    body = html.parse(path, html.HTMLParser(encoding="utf-8")).getroot().body
    unwanted = [element for name in NAVIGATION for element in body.find_class(name)]
    for element in unwanted + body.xpath(
        "//script | //nav | //style | //hr | //*[@id='banner' or @id='title']"
    ):
        element.drop_tree()
    _drop_the_rest(body)
    for table in (
        table for name in ASIDES for box in body.find_class(name) for table in box.iter("table")
    ):
        for part in table.iter("table", "tbody", "tr", "td", "th"):  # it only places an icon
            part.tag = "p" if part.tag == "th" else "div"
    for element in [*body.iter("dt"), *body.find_class("para")]:
        element.tag = "p" if element.find(".//div") is None else element.tag
    for element in body.iter("dl", "dd"):
        element.tag = "blockquote" if element.tag == "dd" else "div"
    for element in body.iter("pre"):
        element.set("role", "code")
    for image in body.iter("img"):
        image.attrib.update(
            {"alt": "picture", "src": (path.parent / image.get("src", "")).as_uri()}
        )
    return body


def house_style(dice: Dice) -> str:
    font, accent = (
        dice.choice(dice.pick(OFFICE, SANS, SERIF)),
        dice.pick((0, 0, 0), dice.strong_colour()),
    )
    gap, indent = dice.uniform(0.35, 1.1), dice.pick(0, 0, dice.uniform(1, 6))
    bullet, tint = dice.pick("•", "•", "●", "▪", "►"), f"rgb{dice.pale_colour()}"
    rule = f"0.5pt solid {dice.pick('black', 'gray')}"
    side, other = dice.sample(("left", "center", "right"), 2)
    head = f'@top-{other} {{ content: "{prose.phrase(dice, 2, 5)}" }}' * dice.chance(0.6)
    return f"""
        @page {{ size: {dice.pick("A4", "letter")}; margin: {dice.uniform(58, 76):.0f}pt {dice.uniform(40, 85):.0f}pt;
          font: {dice.uniform(7, 10):.1f}pt "{font}"; @bottom-{side} {{ content: counter(page) }} {head} }}
        body {{ font: {dice.uniform(8.5, 11.5):.1f}pt / {dice.uniform(1.15, 1.5):.2f} "{font}";
          text-align: {dice.pick("start", "start", "justify")}; margin: 0 0 0 {indent:.1f}em;
          print-color-adjust: exact }}
        h1, h2, h3, h4 {{ font-family: "{dice.pick(font, dice.choice(SANS))}"; color: rgb{accent};
          margin: 1em 0 0.5em -{indent * 5:.0f}pt; text-align: start; break-after: avoid }}
        p, pre, table, ul, ol, blockquote {{ margin-block: {gap:.2f}em }}
        li, li p {{ margin-block: {gap * dice.pick(0, 0.4, 1):.2f}em }}
        ul, ul li {{ list-style-type: "{bullet}\\2002" }}
        a {{ color: {dice.pick("inherit", "navy")}; text-decoration: none }}
        pre, code {{ font: 0.9em "{dice.choice(MONO)}"; white-space: pre-wrap }}
        pre {{ padding: 0.4em; {dice.pick("", f"background: {tint}", f"border: {rule}")} }}
        table {{ border-collapse: collapse; border: none; break-inside: auto }}
        td, th {{ padding: 0.2em 0.5em; text-align: start; {dice.pick("border", "border-block")}: {rule} }}
        th {{ background: {dice.pick("none", tint)} }} td p {{ margin: 0 }}
        img {{ max-width: 90%; max-height: 320pt; width: auto; height: auto }}
    """


def print_manual(manual: Path, pdf: Path) -> None:
    page = (
        f'<!doctype html><meta charset="utf-8"><style>{house_style(Dice(pdf.name))}</style>'
        + html.tostring(plain_content(manual.resolve()), encoding="unicode")
    )
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "manual.html")
        source.write_text(page, encoding="utf-8")
        # Chromium's sandbox cannot start as root. Scripts are gone, and no name resolves.
        flags = ["--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND",
                 f"--user-data-dir={folder}", "--no-pdf-header-footer", f"--print-to-pdf={pdf}"]  # fmt: skip
        subprocess.run(
            ["chromium", *flags, source.as_uri()], check=True, capture_output=True, timeout=SECONDS
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the PDFs")
    parser.add_argument("manuals", type=Path, nargs="+", help="folders that hold HTML files")
    parser.add_argument("--count", type=int, default=40, help="files from each folder")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    for folder in args.manuals:
        files = [
            file for file in sorted(folder.rglob("*.html")) if file.stat().st_size in FILE_SIZES
        ]
        Dice(folder.name).shuffle(files)
        for number, file in enumerate(files[: args.count]):
            if not (pdf := args.folder / f"{folder.name}-{number}.pdf").exists():
                print_manual(file, pdf)


if __name__ == "__main__":
    main()
