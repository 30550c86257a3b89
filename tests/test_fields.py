"""Labels with their values, on bills and forms."""

import csv
import io
import json
import random
import runpy
from pathlib import Path

import pytest

from layoutcli.content.fields.wording import datum_in
from layoutcli.outputs.markdown import markdown
from tests.support import pdfs
from tests.support.command import ROOT, WREN, layout
from tests.support.pages import HEIGHT, prose, put, regions_of, rule, width, written

HEAD = [("Invoice no.", "2031-044"), ("Date", "4 May 2031"), ("Pilot", "Ann Alder")]


def fields_of(regions):
    return [(field.label, field.value) for region in regions for field in region.fields]


def found(content, detections=(), **options):
    return fields_of(regions_of(written(content), detections, **options))


def stack(rows, x=70, across=100, y=100, font="H"):
    return "".join(
        put(x, y + 14 * at, label, font=font) + put(x + across, y + 14 * at, value)
        for at, (label, value) in enumerate(rows)
    )


def table(rows, xs, y):
    cells = (
        (x, y + 16 * at, text)
        for at, row in enumerate(rows)
        for x, text in zip(xs, row, strict=True)
    )
    return "".join(put(*cell) for cell in cells if cell[2])


def frame(left, top, right, bottom):
    return f"{left} {HEIGHT - bottom} {right - left} {bottom - top} re S\n"


@pytest.mark.parametrize(
    "detections",
    [
        [],
        [("text", (68, 90, 240, 132))],
        [("section_header", (68, 90, 130, 132)), ("text", (168, 90, 240, 132))],
    ],
    ids=["none", "one", "a column each"],
)
def test_values_beside_their_labels_whatever_the_regions(detections):
    regions = regions_of(written(stack(HEAD)), detections)
    assert fields_of(regions) == HEAD
    lines = [line for region in regions for line in region.text.split("\n")]
    assert lines == [f"{label} {value}" for label, value in HEAD]


def test_a_fields_boxes_lie_around_its_words():
    field = regions_of(written(stack(HEAD)))[0].fields[0]
    assert field.label_box == pytest.approx((70, 92, 70 + width("Invoice no."), 100), abs=1.5)
    assert field.value_box == pytest.approx((170, 92, 170 + width("2031-044"), 100), abs=1.5)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rechnungsnummer: RE-1044", [("Rechnungsnummer", "RE-1044")]),
        ("Total TTC : 1 204,50 €", [("Total TTC", "1 204,50 €")]),
        ("Invoice #81736", [("Invoice #", "81736")]),
        ("Factuurdatum:19-04-2031", [("Factuurdatum", "19-04-2031")]),
        ("Facture n° 562044 du 2 juillet 2031", [("Facture n°", "562044")]),
        ("Amount due............771.10", [("Amount due", "771.10")]),
        ("Invoice: A-1044 Due date: 4 May 2031", [("Invoice", "A-1044"), ("Due date", "4 May 2031")]),
        ("KvK 24330087 | BTW NL8104B01 | BIC INGBNL2A",
         [("KvK", "24330087"), ("BTW", "NL8104B01"), ("BIC", "INGBNL2A")]),
    ],
)  # fmt: skip
def test_fields_within_a_line(text, expected):
    assert found(put(70, 100, text)) == expected


def test_labels_of_another_language_are_known_by_their_colons_and_places():
    rows = [("Laskun numero:", "20310044"), ("Päivä:", "4.5.2031"), ("Myyjä:", "Aino Virta")]
    assert found(stack(rows)) == [(label[:-1], value) for label, value in rows]


@pytest.mark.parametrize("label", ["text", "table"])
def test_addresses_side_by_side_keep_their_own_lines(label):
    rows = [
        ("Bill to:", "Ship to:"),
        ("Tern Ferries", "Gull Divers"),
        ("12 Quay Road", "3 Pier Lane"),
    ]
    regions = regions_of(written(table(rows, (70, 250), 100)), [(label, (68, 90, 330, 136))])
    assert fields_of(regions) == [
        ("Bill to", "Tern Ferries\n12 Quay Road"),
        ("Ship to", "Gull Divers\n3 Pier Lane"),
    ]
    assert regions[0].text.startswith("Bill to: Tern Ferries\n12 Quay Road")


def test_a_row_of_labels_over_a_row_of_values_with_a_gap():
    rows = [("Klantnummer", "Referentie", "Factuurdatum"), ("47774", "", "19-04-2031")]
    assert found(table(rows, (70, 190, 310), 100)) == [
        ("Klantnummer", "47774"),
        ("Factuurdatum", "19-04-2031"),
    ]


@pytest.mark.parametrize("goods", [1, 3])
def test_goods_are_no_fields_and_the_totals_under_them_are(goods):
    rows = [("Description", "Qty", "Amount"), *[("Delivery", "2", "$40.00")] * goods]
    rows += [("Subtotal", "", "$80.00"), ("VAT", "20%", "$16.00"), ("Total due", "", "$96.00")]
    box = (68, 90, 400, 90 + 16 * len(rows))
    regions = regions_of(written(table(rows, (70, 250, 350), 100)), [("table", box)], certainty=1)
    assert [region.label for region in regions] == ["table"]
    assert fields_of(regions) == [
        ("Subtotal", "$80.00"),
        ("VAT 20%", "$16.00"),
        ("Total due", "$96.00"),
    ]


def test_a_label_and_a_value_in_each_ruled_box():
    boxes = [("1 Wages paid", "37160.56"), ("2 Tips", ""), ("3 Name of the boat", "Morning Tern")]
    boxes += [("4 Tax withheld", "3894.54")]
    content = ""
    for at, (label, value) in enumerate(boxes):
        x, y = 70 + 170 * (at % 2), 100 + 30 * (at // 2)
        content += frame(x, y, x + 170, y + 30) + put(x + 2, y + 8, label, 7)
        content += put(x + 165 - width(value, 11), y + 26, value, 11) if value else ""
    regions = regions_of(written(content), [("table", (69, 99, 411, 161))], certainty=1)
    assert sorted(fields_of(regions)) == [box for box in boxes if box[1]]
    assert "4 Tax withheld 3894.54" in [region.text for region in regions]


def test_labels_under_the_lines_that_are_written_on():
    rows = [[("Last name", "Alder"), ("Date of birth", "04/14/1995")]]
    rows += [[("Home address", "12 Quay Road"), ("Zip", "15213")]]
    content = ""
    for y, row in zip((100, 130), rows, strict=True):
        content += rule(70, y + 3, 400, y + 3)
        for x, (label, value) in zip((70, 250), row, strict=True):
            content += put(x, y, value, 11) + put(x, y + 12, label, 8, "B")
    assert sorted(found(content)) == sorted(rows[0] + rows[1])


def test_a_date_may_be_part_of_the_label_of_an_amount():
    rows = [("Amount due on 3 May 2031", "$4.11")]
    assert found(stack(rows, across=200)) == rows


def test_a_block_of_totals_beside_a_row_of_labels_is_not_part_of_the_row():
    rows = [
        ("Base HT", "Montant TVA", "Total HT", "46,68"),
        ("40,00", "9,34", "Total TTC", "56,02"),
    ]
    assert sorted(found(table(rows, (70, 150, 300, 400), 100))) == [
        ("Base HT", "40,00"), ("Montant TVA", "9,34"), ("Total HT", "46,68"), ("Total TTC", "56,02"),
    ]  # fmt: skip


def test_a_title_is_no_label_and_a_comma_ends_no_address():
    content = put(70, 60, "Invoice", 20, "B") + put(200, 60, "4 May 2031") + stack(HEAD)
    content += put(70, 200, "Address: 12 Quay Road, Bank End")
    assert found(content) == [*HEAD, ("Address", "12 Quay Road, Bank End")]


def test_values_on_the_blanks_of_a_flattened_form_need_no_colons():
    rows = [("Name of vessel", "Morning Tern"), ("Home port", "Slate Isle"), ("Date", "4 May 2031")]
    content = "".join(
        put(70, y, label) + frame(170, y - 12, 400, y + 5) + put(173, y, value)
        for y, (label, value) in zip((100, 128, 156), rows, strict=True)
    )
    assert found(content) == rows


@pytest.mark.parametrize("blank", [put(110, 200, "_" * 16), rule(110, 202, 200, 202)])
def test_what_follows_an_empty_blank_is_not_its_value(blank):
    assert found(stack(HEAD) + put(70, 200, "Name:") + blank + put(215, 200, "Signature")) == HEAD


def comb(x, y, text):
    return "".join(
        frame(x + 16 * at, y - 12, x + 16 * at + 16, y + 4) + put(x + 16 * at + 5, y, character)
        for at, character in enumerate(text)
    )


def test_a_value_with_a_box_for_each_digit_is_whole_and_a_scale_is_not():
    content = put(70, 100, "Customer number") + comb(180, 100, "40718265")
    regions = regions_of(written(content + comb(180, 200, "12345")))
    assert fields_of(regions) == [("Customer number", "40718265")]
    assert "12345" not in " ".join(region.text for region in regions)


def test_widgets_take_their_printed_labels_or_else_their_tooltips():
    def form(canvas):
        canvas.setFont("Helvetica", 10)
        fill = {"width": 150, "height": 16, "fontSize": 10}
        for y, label, value in ((600, "Vessel", "Morning Tern"), (575, "Home port", "")):
            canvas.drawString(70, y + 4, label)
            canvas.acroForm.textfield(name=f"f_{y}", value=value, x=150, y=y, **fill)
        canvas.drawString(70, 520, "Master")
        canvas.acroForm.textfield(name="f_3", value="Ann Alder", x=70, y=500, **fill)
        canvas.acroForm.textfield(name="f_4", tooltip="Berth", value="Seven", x=70, y=400, **fill)

    assert fields_of(regions_of(pdfs.drawn(form))) == [
        ("Vessel", "Morning Tern"),
        ("Master", "Ann Alder"),
        ("Berth", "Seven"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        prose(70, 100, text="The total was 1,204.50 in May. Note: the invoice date: 4 May 2031. " * 4),
        put(70, 100, "Chapter 3: The harbour") + put(70, 130, "Figure 2: Herons in 2031"),
        stack([("Heron:", "a tall wader"), ("Wren:", "a small bird"), ("Tern:", "a diver")]),
        table([("Year", "Net", "Total"), ("2030", "1.50", "2.50"), ("2031", "3.10", "4.20")], (70, 170, 270), 100),
        stack([("Invoice number:", "Date:"), ("Customer:", "Due date:")]),
        prose(70, 100, 130, text="Read it by finding Docket No. FAA-2020-0686 at the address given. " * 3),
    ],
    ids=["prose", "headings", "glossary", "table", "blank form", "narrow column"],
)  # fmt: skip
def test_what_only_looks_like_fields_is_left_alone(content):
    assert found(content) == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [("€ 1.204,50", "money"), ("-12.00", "money"), ("25,- EUR", "money"), ("1,204", "number"),
     ("7. Mai 2031", "date"), ("March 4, 2031", "date"), ("NL91 ABNA 0417 1643 00", "code"),
     ("12 Quay Road", None), ("Net 30", None)],
)  # fmt: skip
def test_kinds_of_data(text, kind):
    assert datum_in(text) == kind


@pytest.mark.parametrize("seed", range(12))
def test_no_word_is_lost_or_repeated_and_a_field_has_its_own_lines(seed):
    dice, content, words = random.Random(seed), stack(HEAD, y=40), " ".join(sum(HEAD, ())).split()
    texts = ["Total", "Bill to:", "Date:", "VAT: 20.10", "€", "12.50", "4 May 2031", "Tern Ferries"]
    for y in range(100, 340, 16):
        content += rule(60, y + 4, 460, y + 4) * (dice.random() < 0.3)
        for x in (70, 170, 270, 370):
            if dice.random() < 0.6:
                text = dice.choice(texts)
                content += put(x, y, text, dice.choice([8, 10]), dice.choice("HHB"))
                words += text.split()
    labels = dice.choices(["text", "table", "section_header"], k=2)
    boxes = (65, 90, 260, dice.randint(150, 340)), (265, dice.randint(90, 250), 450, 340)
    regions = regions_of(written(content), list(zip(labels, boxes, strict=True)))
    assert sorted(word for region in regions for word in region.text.split()) == sorted(words)
    assert len(fields_of(regions)) > len(HEAD)
    for region in (region for region in regions if region.label != "table"):
        text = f"\n{region.text.replace(':', '')}\n"
        for field in region.fields:
            assert f"\n{field.label} {field.value}\n" in text


def invoice(name):
    totals = stack([("Subtotal", "$80.00"), ("Total due", "$96.00")], x=280, y=320)
    Path(name).write_bytes(written(stack(HEAD) + prose(70, 200) + totals))
    return name


def test_the_format_prints_fields_and_writes_them_to_a_folder():
    arguments = ["detect", invoice("bill.pdf"), *WREN, "--format", "fields"]
    printed = layout(*arguments).stdout
    first, *_, last = map(json.loads, printed.splitlines())
    assert list(first) == ["source", "page", "label", "value", "label_box", "value_box"]
    assert (first["source"], first["page"], first["value"]) == ("bill.pdf", 1, "2031-044")
    assert (last["label"], last["value"]) == ("Total due", "$96.00")
    layout(*arguments, "--out-dir", "out")
    assert Path("out/bill.pdf.fields.jsonl").read_text() == printed


def test_markdown_gives_each_field_a_line(detector):
    rows = [("Invoice: A-1044",), ("Customer: Tern Ferries",), ("Due date: 4 May 2031",)]
    Path("bill.pdf").write_bytes(written(table(rows, [70], 100) + prose(70, 200)))
    lines = markdown(detector.detect_document("bill.pdf")).split("\n")
    assert [line.strip("\\# ") for line in lines if ": " in line] == [text for (text,) in rows]


def test_the_recipe_makes_a_row_for_each_invoice_and_goes_on_after_a_bad_one(capsys):
    recipe = runpy.run_path(str(ROOT / "examples/recipes/invoices_to_csv.py"))
    Path("empty.pdf").touch()
    assert recipe["main"](["empty.pdf", invoice("bill.pdf")]) == 1
    printed = capsys.readouterr()
    assert "empty.pdf" in printed.err
    assert list(csv.reader(io.StringIO(printed.out))) == [
        ["file", "number", "date", "due", "total"],
        ["bill.pdf", "2031-044", "4 May 2031", "", "$96.00"],
    ]


def test_the_sum_that_is_taxed_is_part_of_the_label():
    rows = [("Subtotaal", "€ 226,50"), ("Btw 9% over € 214,00", "€ 19,26"), ("Totaal", "€ 245,76")]
    assert found(stack(HEAD) + stack(rows, across=150, y=300)) == HEAD + rows


def test_a_value_among_values_may_have_a_word_of_labels():
    rows = [*HEAD[:2], ("Terms", "Net 30")]
    assert found(stack(rows)) == rows


def test_the_quantity_of_a_discount_is_no_field():
    rows = [("Service", "Qty", "Unit", "Amount"), ("Discount", "1", "flat", "-$5.00")]
    content = stack(HEAD) + table(rows, (70, 200, 250, 350), 200)
    assert found(content, [("table", (68, 190, 400, 220))], is_final=True) == HEAD


def test_an_address_beside_a_stack_of_fields_is_no_table():
    address = ["Tern Ferries", "12 Quay Road", "Slate Isle"]
    content = table([(row,) for row in address], [70], 100) + stack(HEAD, x=280)
    regions = regions_of(written(content), [("table", (68, 90, 440, 136))], is_final=True)
    assert (regions[0].label, regions[0].text.split("\n")) == ("text", address)
    assert fields_of(regions) == HEAD


def test_fields_are_found_again_in_corrected_regions():
    name = invoice("bill.pdf")
    layout("detect", name, *WREN, "--output", "found.json")
    first = layout("detect", name, *WREN, "--format", "fields").stdout
    again = layout("detect", name, "--from", "found.json", "--format", "fields").stdout
    assert again == first
    assert json.loads(again.splitlines()[-1])["value"] == "$96.00"


def test_each_bill_of_a_batch_keeps_its_total_though_they_are_alike(detector):
    def bill(number):
        def draw(canvas):
            canvas.drawString(70, 700, f"Invoice no. 2031-0{number}")
            canvas.drawString(70, 680, "One crossing to the Slate Isle, with a bicycle.")
            canvas.drawString(400, 30, "Total due: $96.00")

        return draw

    Path("bills.pdf").write_bytes(pdfs.drawn(*map(bill, (17, 44, 81))))
    assert markdown(detector.detect_document("bills.pdf")).count("96.00") == 3
