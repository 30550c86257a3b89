"""A word's type, and fonts that the file does not embed."""

import random

import pytest
from pikepdf import Dictionary, Name

from tests.support import pages
from tests.support.page_parts import SEEN
from tests.support.pages import prepared, put, width, written


def absent(name, flags, stem, advance):
    def edit(pdf, page):
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            Flags=flags,
            StemV=stem,
            ItalicAngle=0,
            Ascent=750,
            Descent=-250,
            CapHeight=700,
        )
        page.Resources.Font.H = pages.font(
            pdf,
            name,
            FirstChar=32,
            LastChar=126,
            Widths=[advance(c) for c in range(32, 127)],
            FontDescriptor=descriptor,
        )

    return written(put(70, 100, "With little warning (MD)"), edit)


def helvetica(code):
    return round(width(chr(code), 1000))


@pytest.mark.parametrize("flags", [32, 34])
@pytest.mark.parametrize("reopened_after", [1, 3, 64])
def test_a_result_does_not_depend_on_the_file_before(monkeypatch, flags, reopened_after):
    monkeypatch.setattr("layoutcli.pages.substitute_fonts.DRAWINGS_PER_OPENING", reopened_after)
    page, contents = absent("Plain", flags, 80, helvetica), set()
    for stem, advance in [(40, 300), (180, 900)]:
        prepared(absent("Other", flags, stem, lambda _, advance=advance: advance))
        contents.add(tuple(word.box for word in prepared(page).content.words))
    assert len(contents) == 1


@pytest.mark.parametrize(
    ("name", "flags", "stem", "advance", "expected"),
    [
        ("F1", 32, 80, helvetica, (False, False, False)),
        ("F1", 32, 165, helvetica, (True, False, False)),
        ("F1", 32 | 1 << 18, 80, helvetica, (True, False, False)),
        ("Face-Regular", 32, 165, helvetica, (False, False, False)),
        ("Face-BoldIt", 32, 80, helvetica, (True, True, False)),
        ("F1", 32 | 64, 80, helvetica, (False, True, False)),
        ("F1", 32, 80, lambda _: 600, (False, False, True)),
    ],
)
def test_type_is_known_without_a_telling_name(name, flags, stem, advance, expected):
    word = prepared(absent(name, flags, stem, advance)).content.words[0]
    assert (word.bold, word.italic, word.fixed_pitch) == expected


@pytest.mark.parametrize("seed", range(5))
def test_each_word_has_the_type_of_its_own_object(seed):
    rng, page, expected, x = random.Random(seed), "", [], 20
    while x < 400:
        text, font = "herons-nesting"[: rng.choice([1, 2, 3, 5, 14])], rng.choice("HB")
        page += put(x, 100, text + " ", font=font)
        expected.append((text, font == "B"))
        x += width(text + " ", font=font)
    assert [(word.text, word.bold) for word in prepared(written(page)).content.words] == expected


def test_a_form_gives_the_same_words_every_time():
    def edit(pdf, page):
        descriptor = Dictionary(Type=Name.FontDescriptor, Flags=32, StemV=150, ItalicAngle=0)
        widths = {"FirstChar": 32, "LastChar": 126, "Widths": [300 + 5 * n for n in range(95)]}
        fonts = Dictionary(A=pages.font(pdf, "Absent", FontDescriptor=descriptor, **widths))
        page.Annots = [
            pdf.make_indirect(Dictionary(
                Type=Name.Annot, Subtype=Name.Widget, FT=Name.Tx, T=value, V=value, F=4,
                DA="/A 11 Tf 0 g", Rect=[70, bottom, 300, bottom + 20],
            ))
            for value, bottom in [("Quay", 500), ("Berth", 400)]
        ]  # fmt: skip
        pdf.Root.AcroForm = Dictionary(
            Fields=page.Annots, NeedAppearances=True, DR=Dictionary(Font=fonts)
        )

    form = written(SEEN, edit)
    first, *later = (prepared(form).content.words for _ in range(3))
    assert [word.text for word in first[-2:]] == ["Quay", "Berth"]
    assert all([word.box for word in each] == [word.box for word in first] for each in later)
