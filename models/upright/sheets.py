"""Made-up sheets: upright text in many scripts and typefaces, and clutter that has no way up."""

import importlib
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pypdfium2 as pdfium
import skimage.data
import typst

from layoutcli.arrays import Pixels
from models.pagegen.dice import Dice
from models.pagegen.style import DISPLAY, MONO, SANS, SERIF

WIDE = ("Noto Sans", "Noto Serif", "Liberation Serif", "Liberation Sans")
CJK = ("Noto Sans CJK SC", "Noto Serif CJK SC", "IPAexMincho", "IPAexGothic", "WenQuanYi Micro Hei")
KOREAN = ("NanumGothic", "NanumMyeongjo", "NanumSquare", "Noto Sans CJK KR", "Noto Serif CJK KR")
HEBREW = (
    "Noto Sans Hebrew", "Noto Serif Hebrew", "Liberation Serif", "Liberation Sans", "David CLM",
    "Frank Ruehl CLM", "Miriam CLM",
)  # fmt: skip


def _noto(script: str) -> tuple[str, ...]:
    return f"Noto Sans {script}", f"Noto Serif {script}"


ARABIC = ("Amiri", "Scheherazade", "Noto Naskh Arabic", "Noto Sans Arabic", "Noto Nastaliq Urdu")
# Where the words come from, their typefaces, and their weight among the sheets.
# A source is one of Faker's word lists, a kind that is made here, or the start of a Unicode block.
SCRIPTS: dict[str | int, tuple[tuple[str, ...], float]] = {
    "lorem.en_US": ((*SERIF, *SANS, *MONO, *DISPLAY), 16), "lorem.de_DE": ((*SERIF, *MONO), 2),
    "lorem.pl_PL": (WIDE, 1), "lorem.vi_VN": (WIDE, 2), "digits": ((*SERIF, *SANS, *MONO), 7),
    "lorem.ru_RU": (WIDE, 8), "lorem.el_GR": (WIDE, 4), "lorem.hy_AM": (_noto("Armenian"), 2),
    "lorem.ar_AA": (ARABIC, 5), "lorem.fa_IR": (ARABIC, 2),
    "lorem.he_IL": (HEBREW, 6),
    "lorem.zh_CN": (CJK, 6), "lorem.zh_TW": (CJK, 5), "lorem.ja_JP": (CJK, 10),
    "person.ko_KR": (KOREAN, 2), "hangul": (KOREAN, 7),
    "lorem.th_TH": ((*_noto("Thai"), "Noto Looped Thai"), 3), "lorem.bn_BD": (_noto("Bengali"), 2),
    "person.hi_IN": (_noto("Devanagari"), 3), "person.ta_IN": (_noto("Tamil"), 2),
    "person.gu_IN": (_noto("Gujarati"), 1), "person.ka_GE": (_noto("Georgian"), 2),
    0x0A00: (_noto("Gurmukhi"), 1), 0x0C00: (_noto("Telugu"), 1.5), 0x0C80: (_noto("Kannada"), 1),
    0x0D00: (_noto("Malayalam"), 1.5), 0x0D80: (_noto("Sinhala"), 1), 0x0E80: (_noto("Lao"), 1),
    0x1000: (_noto("Myanmar"), 1), 0x1200: (_noto("Ethiopic"), 1.5), 0x1780: (_noto("Khmer"), 1),
}  # fmt: skip
UNSPACED = ("lorem.zh_CN", "lorem.zh_TW", "lorem.ja_JP")
PHOTOGRAPHS = "astronaut brick camera chelsea coffee coins grass gravel moon rocket".split()
CASES: tuple[Callable[[str], str], ...] = (str, str, str, str.title, str.upper)
SIDE = 300  # points


def _syllable(dice: Dice) -> str:
    """A Korean one. Its parts are counted as Unicode lists them, the common ones repeated."""
    first = dice.pick(
        0, 0, 0, 2, 3, 3, 5, 5, 6, 7, 9, 9, 11, 11, 11, 11, 12, 12, 14, 16, 17, 18, 18
    )
    vowel = dice.pick(0, 0, 0, 0, 1, 4, 4, 5, 6, 8, 8, 9, 12, 13, 13, 18, 18, 18, 19, 20, 20, 20)
    last = dice.pick(0, 1, 4, 4, 8, 8, 16, 17, 20, 21, 21) * dice.chance(0.5)
    return chr(0xAC00 + (first * 21 + vowel) * 28 + last)


@cache
def vocabulary(source: str | int) -> list[str]:
    dice = Dice(0)
    if source == "digits":
        forms = ("{:,.0f}", "{:.2f}", "{:.0f}", "({:,.0f})", "{:.1f}%", "${:,.2f}")
        return [dice.choice(forms).format(10 ** dice.uniform(0, 6)) for _ in range(3000)]
    if source == "hangul":
        return ["".join(_syllable(dice) for _ in range(dice.randint(1, 4))) for _ in range(3000)]
    if isinstance(source, str):
        lists = vars(importlib.import_module(f"faker.providers.{source}").Provider)
        return [word for name in ("word_list", "first_names") for word in lists.get(name, ())]
    block = [chr(source + at) for at in range(80)]
    letters = [c for c in block if unicodedata.category(c) == "Lo"]
    marks = [c for c in block if "VOWEL SIGN" in unicodedata.name(c, "")]
    marks += [""] * (len(marks) + 1)
    return [
        "".join(dice.choice(letters) + dice.choice(marks) for _ in range(dice.randint(2, 5)))
        for _ in range(3000)
    ]


def _text_sheet(dice: Dice) -> str:
    source = dice.weighted({source: share for source, (_, share) in SCRIPTS.items()})
    case = dice.choice(CASES)
    gap, stops = ("", "。、，") if source in UNSPACED else (" ", ".,,")
    if source == "digits":
        gap = " " * dice.randint(2, 12)
    text = gap.join(
        case(dice.choice(vocabulary(source))) + dice.choice(stops) * dice.chance(0.1)
        for _ in range(150)
    )
    fonts = f'("{dice.choice(SCRIPTS[source][0])}", "{CJK[0]}")'
    style = (
        f"font: {fonts}, size: {dice.uniform(8, 14):.1f}pt, weight: {dice.pick(400, 400, 700)}, "
        f'style: "{dice.pick(*["normal"] * 5, "italic")}"'
    )
    leading = dice.uniform(0.45, 1.3)
    body = f'#"{text}"'
    if source in UNSPACED and dice.chance(0.45):  # in columns
        columns = ", ".join(f'"{text[at : at + 20]}"' for at in range(0, len(text), 20))
        body = (
            f"#stack(dir: rtl, spacing: {leading}em, ..({columns}).map(column => "
            f"stack(spacing: {dice.uniform(0.25, 0.4)}em, ..column.clusters())))"
        )
    return (
        f"#page(width: {SIDE}pt, height: {SIDE}pt, margin: 8pt, block(height: 100%, clip: true)"
        f"[#set text({style});#set par(leading: {leading}em);{body}])\n"
    )


def text_sheets(dice: Dice, count: int, fonts: list[Path]) -> Iterator[Pixels]:
    source = "".join(_text_sheet(dice) for _ in range(count))
    data = typst.Compiler(font_paths=[*fonts]).compile(input=source.encode(), format="pdf")
    with pdfium.PdfDocument(data) as pdf:
        for page in pdf:
            yield page.render(scale=dice.uniform(0.8, 2.2), rev_byteorder=True).to_numpy().copy()


def clutter_sheet(dice: Dice) -> Pixels:
    """A photograph or a scribble."""
    if dice.chance(0.5):
        photograph = np.atleast_3d(getattr(skimage.data, dice.choice(PHOTOGRAPHS))())
        sheet = np.broadcast_to(photograph, (*photograph.shape[:2], 3))
        side = dice.randint(200, 500)
        return np.asarray(cv2.resize(np.rot90(sheet, dice.randrange(4)), (side, side)), np.uint8)
    sheet = np.full((400, 400, 3), 255, np.uint8)
    for _ in range(dice.randint(50, 400)):
        x, y, reach = dice.randrange(400), dice.randrange(400), dice.skewed(2, 40)
        end = (x + dice.randint(-reach, reach), y + dice.randint(-reach, reach))
        if dice.chance(0.3):
            cv2.circle(sheet, (x, y), reach // 2, (0, 0, 0), dice.pick(1, -1), cv2.LINE_AA)
        else:
            dice.pick(cv2.line, cv2.rectangle)(sheet, (x, y), end, (0, 0, 0), 1, cv2.LINE_AA)
    return sheet
