"""check: hand-made results for its judgement, and real files for its second looks."""

import io
import random
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image

from layoutcli import Detector, Document, Options, Page, Region, Settings, UsageError, read_results
from layoutcli.outputs.records import document_lines
from layoutcli.pages.shifted_copy import write_shifted_copy
from layoutcli.pages.source import open_source
from layoutcli.quality import check
from layoutcli.quality.baseline import overridden, updated
from layoutcli.quality.changes import mapped
from layoutcli.quality.check import Tolerance, counterparts, differences
from layoutcli.quality.sample import SAMPLE
from tests.support import pdfs
from tests.support.command import layout
from tests.support.tables import grid

WREN = Settings(
    model="wren", model_sha256="a" * 64, device="cpu", options=Options(resize="bilinear")
)
HEADING, PARAGRAPH = ("section_header", (70, 60, 200, 80)), ("text", (70, 90, 500, 130))
CHART, NUMBER = ("picture", (100, 150, 400, 300)), ("page_footer", (300, 750, 304, 757))
REPORT = [HEADING, PARAGRAPH, CHART, NUMBER]
FLIPPED = [HEADING, PARAGRAPH, ("table", CHART[1]), NUMBER]
RENAMED = [("text", HEADING[1]), *REPORT[1:]]


def page_of(rows, number=1):
    regions = (
        Region(id=i, label=label, score=0.9, box=box, order=i, parent=next(iter(more), None))
        for i, (label, box, *more) in enumerate(rows)
    )
    return Page(number, 612, 792, regions=tuple(regions))


def document(*pages, sha="1", source="a.pdf", settings=WREN):
    numbered = tuple(page_of(rows, number) for number, rows in enumerate(pages, 1))
    return Document(source, sha * 64, len(pages), settings, numbered)


def moved(rows, across, down):
    return [(label, tuple(np.add(box, [across, down] * 2).tolist())) for label, box in rows]


def kinds(old, new, look=None, sha="2", **tolerance):
    look_at = look and (lambda _, offsets: {n: look(offset) for n, offset in offsets.items()})
    lines = differences(
        [document(old)], [document(new, sha=sha)], Tolerance(**tolerance), True, look_at
    )
    return [line.split(": ")[2] for line in lines]


@pytest.mark.parametrize(
    ("new", "expected"),
    [(REPORT[1:], ["vanished"]), ([*REPORT, ("text", (0, 0, 9, 9))], ["appeared"]),
     (FLIPPED, ["relabelled"]), ([PARAGRAPH, HEADING, CHART, NUMBER], ["reordered"]),
     ([HEADING, ("text", (70, 90, 400, 130)), CHART, NUMBER], ["moved"]), (moved(REPORT, 2, -2), [])],
)  # fmt: skip
def test_kinds_of_difference(new, expected):
    assert kinds(REPORT, new) == expected


def test_one_more_line_is_one_region_and_one_move():
    items = [("list_item", (70, top, 300 + top % 7, top + 10)) for top in range(320, 480, 16)]
    old, line = [PARAGRAPH, CHART, *items], ("text", (70, 90, 200, 102))
    assert differences([document(old)], [document([line, *moved(old, 0, 20)])]) == [
        "a.pdf: page 1: appeared: text at [70.0, 90.0, 200.0, 102.0]",
        "a.pdf: page 1: moved: text at [70.0, 90.0, 500.0, 130.0] and 11 more, all by [0.0, 20.0]",
    ]


def test_loose_compares_kinds_and_their_order():
    ticks = ("text", (110, 280, 390, 295), 2)
    other_data = [("title", (90, 60, 300, 80)), *moved(REPORT[1:3], 0, 40), ticks, NUMBER]
    assert kinds(REPORT, other_data) != kinds(REPORT, other_data, loose=True) == []
    assert kinds(REPORT, [HEADING, PARAGRAPH, NUMBER], loose=True) == ["vanished"]
    assert kinds(REPORT, FLIPPED, loose=True) == ["relabelled"]
    assert kinds(REPORT, [HEADING, CHART, PARAGRAPH, NUMBER], loose=True)


def test_labels_choose_what_is_compared():
    assert kinds(REPORT, [CHART], labels="picture,table") == []
    assert kinds(REPORT, [HEADING], labels="picture,table") == ["vanished"]
    with pytest.raises(UsageError, match="--labels 'chart'"):
        Tolerance(labels="chart")


def fickle(rows, shift):
    """A model that gives the saved picture only on the very pixels that were saved."""

    def look(offset):
        is_back = np.allclose(offset, shift, atol=1e-3)
        seen = rows if is_back else FLIPPED[: len(rows)]
        return page_of(moved(seen, shift[0] - offset[0], shift[1] - offset[1]))

    return look


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("loose", [False, True])
def test_a_flip_is_excused_only_in_a_changed_file(seed, loose):
    shift = np.random.default_rng(seed).uniform(-2, 2, 2).round(2).tolist()
    new, look = moved(FLIPPED, *shift), fickle(REPORT, shift)
    assert kinds(REPORT, new, loose=loose) == ["relabelled"]
    assert kinds(REPORT, new, look, loose=loose) == []
    assert kinds(REPORT, new, look, sha="1", loose=loose) == ["relabelled"]


def test_parts_that_went_different_ways_are_each_moved_back():
    def look(offset):
        rows = REPORT if offset == (-1, 0.5) else FLIPPED
        return mapped(page_of(apart(rows)), offset=(-offset[0], -offset[1]))

    def apart(rows):
        return [*moved(rows[:2], 0.3, 0.3), *moved(rows[2:], -1, 0.5)]

    assert kinds(REPORT, apart(FLIPPED), look) == []


def test_text_under_another_label_is_no_change_unless_nothing_moved():
    def steady(rows):
        return lambda offset: page_of(moved(rows, -offset[0], -offset[1]))

    assert kinds(REPORT, moved(RENAMED, 1, 0), steady(moved(RENAMED, 1, 0))) == []
    assert kinds(REPORT, RENAMED, steady(RENAMED)) == ["relabelled"]
    narrower = [("text", (70, 60, 195, 80)), *moved(REPORT[1:], 1, 0)]
    assert kinds(REPORT, narrower, steady(narrower)) == ["relabelled"]


def test_looks_excuse_no_true_change():
    assert kinds(REPORT, moved(FLIPPED[:3], 1, 1), fickle(REPORT[:3], (1, 1))) == ["vanished"]
    number = moved([NUMBER], 2.3, 0)  # most nudges would bring it within --shift
    assert kinds([NUMBER], number, lambda by: mapped(page_of(number), offset=(-by[0], -by[1]))) == [
        "moved"
    ]


def shifted_sample(across, down, rotation=0):
    with pikepdf.open(SAMPLE) as pdf:
        pdf.pages[0].contents_add(f"1 0 0 1 {across} {-down} cm\n".encode(), prepend=True)
        pdf.pages[0].Rotate = rotation
        pdf.save(data := io.BytesIO())
    return data.getvalue()


def pixels(path, number=1):
    with closing(open_source(Path(path))) as source, source.page(number) as page:
        return page.pixels(page.frame.scaled(1)).astype(int)


@pytest.mark.parametrize(
    ("rotation", "coords", "offset"),
    [(0, "page", (1.25, 0.5)), (90, "page", (-0.5, 1.25)), (270, "pdf", (1.25, -0.5))],
)
def test_a_nudge_undoes_a_shift(rotation, coords, offset):
    Path("old.pdf").write_bytes(shifted_sample(0, 0, rotation))
    Path("new.pdf").write_bytes(shifted_sample(1.25, 0.5, rotation))
    copy = write_shifted_copy(Path("new.pdf"), {1: offset}, Options(coords=coords), Path("copy"))
    old = pixels("old.pdf")
    assert abs(pixels(copy) - old).mean() < 0.01 < 1 < abs(pixels("new.pdf") - old).mean()


def test_a_nudged_image_keeps_its_page_number():
    noise = np.random.default_rng(0).integers(0, 255, (20, 30, 3), np.uint8)
    Image.new("RGB", (5, 5)).save("a.tif", save_all=True, append_images=[Image.fromarray(noise)])
    copy = write_shifted_copy(Path("a.tif"), {2: (2, -1)}, Options(), Path("copy"))
    assert np.array_equal(pixels(copy, 2)[1:, :-2], noise[:-1, 2:])


def test_a_real_flip_is_excused(detector):
    """A threshold between a region's two scores makes any weights flip. Refinement would mend it."""
    files = shifted_sample(0, 0), shifted_sample(0.7, 0.4)
    before, after = ({r.text: r for r in next(detector.detect(data)).regions} for data in files)
    pairs = [(r.score, after[text].score) for text, r in before.items() if text in after]
    scores = max((pair for pair in pairs if all(pair)), key=lambda pair: abs(pair[0] - pair[1]))
    edgy = Detector("wren", resize="bilinear", threshold=sum(scores) / 2, threads=1, raw=True)
    old, new = map(edgy.detect_document, files)
    assert differences([old], [new])
    Path("a.json").write_text("".join(document_lines(old, per_page=False)))
    assert layout("check", "-", "--against", "a.json", stdin=files[1]).stdout == ""


def test_a_newer_wren_is_judged_by_its_regions_and_another_model_is_not():
    newer = replace(WREN, model_sha256="b" * 64)
    assert differences([document(REPORT)], [document(REPORT, settings=newer)]) == []
    upgrade, change = differences([document(REPORT)], [document(FLIPPED, settings=newer)])
    assert ("newer wren" in upgrade, "--update" in upgrade, "relabelled" in change) == (True,) * 3
    heron = replace(newer, model="heron")
    (line,) = differences([document(REPORT)], [document(REPORT, settings=heron)])
    assert line.startswith("different model: model was wren")


def test_files_pair_by_their_endings_in_linear_time(monkeypatch):
    saved = [Document(f"old/{number}/x.pdf") for number in range(3000)]
    order = random.Random(0).sample(range(3000), 3000)
    paths, real = [], check.PurePath
    monkeypatch.setattr(check, "PurePath", lambda name: paths.append(name) or real(name))
    found = [*(Document(f"new/here/{number}/x.pdf") for number in order), Document("x.pdf")]
    assert counterparts(saved, found) == [*order, None]
    assert len(paths) <= 2 * len(found)
    saved = [document(REPORT, source="old/a/x.pdf"), document(source="old/b/x.pdf")]
    assert differences(saved, [document(REPORT, source="new/a/x.pdf")]) == [
        "old/b/x.pdf: the document vanished"
    ]


@pytest.mark.parametrize(
    ("recorded", "typed", "expected"),
    [({"direct": True, "resize": "bicubic"}, {"dpi": 96}, {"dpi": 96, "resize": "bicubic"}),
     ({"dpi": 96}, {"direct": True}, {"direct": True}),
     ({"resize": "bilinear", "antialias": True}, {"resize": "nearest"}, {"resize": "nearest"}),
     ({"resize": "bilinear", "antialias": True}, {"resize": "bilinear"}, {"resize": "bilinear", "antialias": True})],
)  # fmt: skip
def test_a_typed_flag_replaces_what_conflicts_with_it(recorded, typed, expected):
    assert overridden(Options(**recorded), typed) == Options(**expected)


def test_updating_some_pages_keeps_the_rest_and_never_mixes_settings():
    def with_options(**changes):
        return replace(WREN, options=replace(WREN.options, **changes))

    old = document(REPORT, REPORT, settings=with_options(pages="1-2"))
    new = replace(old, settings=with_options(pages="2-3"), source_sha256="2" * 64)
    new = replace(new, pages=(page_of(FLIPPED, 2), page_of(FLIPPED, 3)))
    (merged,) = updated([old], [new], "2-3", whole=False)
    assert merged.pages == (old.pages[0], *new.pages)
    assert (merged.settings.options.pages, merged.source_sha256) == ("1-2,2-3", old.source_sha256)
    with pytest.raises(UsageError, match="would mix settings"):
        updated([old], [replace(new, settings=with_options(dpi=96))], "2-3", whole=False)


def test_updating_a_page_keeps_the_structure_whole():
    settings = replace(WREN, options=Options(structure=True))
    old = document([CHART], [CHART], settings=settings)
    (merged,) = updated([old], [replace(old, pages=old.pages[1:], structure=())], "2", whole=False)
    assert [block.regions[0].page for block in merged.structure] == [1, 2]


PRICES = [["Item", "Count", "Price"], ["Bolt", "12", "0.40"], ["Nut", "7", "0.10"]]


@pytest.mark.parametrize(
    ("rows", "strict", "loose"),
    [
        ([PRICES[0], ["", "", ""], ["", "", ""]], "had 9 filled cells, has 3", None),
        ([row[:2] for row in PRICES], "had 3 columns, has 2", "had 3 columns, has 2"),
        (PRICES[:2], "had 3 rows, has 2", None),
        ([PRICES[0], PRICES[2], PRICES[1]], None, None),
    ],
)
def test_a_table_that_lost_cells_has_changed(rows, strict, loose):
    def with_table(rows, sha):
        table = replace(page_of([("table", CHART[1])]).regions[0], cells=grid(rows))
        return replace(document([], sha=sha), pages=(Page(1, 612, 792, regions=(table,)),))

    for expected, tolerance in ((strict, Tolerance()), (loose, Tolerance(loose=True))):
        lines = differences([with_table(PRICES, "1")], [with_table(rows, "2")], tolerance, True)
        assert [expected in line for line in lines] == [True] * bool(expected)


def test_the_text_is_compared_on_request():
    pdfs.save("a.pdf", pdfs.articles(1, "Part"))
    command = ("check", "a.pdf", "--against", "a.json")
    layout(*command, "--update", "--text", "--model", "wren", "--direct")
    pdfs.save("a.pdf", pdfs.articles(1, "Port"))
    layout(*command)
    assert 'had "Part", has "Port"' in layout(*command, "--text", code=1).stdout


def lowered(canvas):
    canvas.translate(0, -20)
    pdfs.article(canvas)


def test_check_guards_a_layout():
    pdfs.save("a.pdf", pdfs.drawn(pdfs.article, pdfs.article))
    command, saved = ("check", "a.pdf", "--against", "a.json"), Path("a.json")
    saved.touch()
    layout(*command, "--update", "--model", "wren", "--direct")
    (first,) = read_results(saved)
    earlier = saved.read_text().replace(first.settings.model_sha256, "0" * 64)
    saved.write_text(earlier.replace('"version": "', '"version": "old '))
    pdfs.save("a.pdf", pdfs.drawn(pdfs.article, lowered))
    report = layout(*command, code=1).stdout
    assert ("newer wren" in report, "page 2: moved" in report, "page 1" in report) == (
        True,
        True,
        False,
    )
    layout(*command, "--pages", "2", "--update")
    (second,) = read_results(saved)
    assert [a == b for a, b in zip(first.pages, second.pages, strict=True)] == [True, False]
    assert layout(*command).stdout == ""
    layout(*command, "--dpi", "96", "--resize", "bilinear", "--update")
    assert read_results(saved)[0].settings.options == Options(dpi=96, resize="bilinear")
    good = saved.read_text()
    pdfs.save("a.pdf", b"")
    layout(*command, "--update", code=1)
    assert saved.read_text() == good
    saved.write_text(good.replace('"wren"', '"heron"'))
    layout(*command, code=3)
