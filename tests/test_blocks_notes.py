"""Notes, and the marks that cite them."""

from layoutcli.results.spans import Span
from layoutcli.structure.document import structure_of
from tests.support import results
from tests.support.results import Item, document, heading, item, table, text


def cited(result):
    blocks = structure_of(result)
    return [(b.text[m.start - 5 : m.end], blocks[m.note].text) for b in blocks for m in b.marks]


def test_notes_are_linked_to_their_marks_and_not_to_exponents():
    body = text("An area of 40 m² was cleared in spring.¹ It grew back² by 1987³ at last.")
    notes = Item("footnote", "1 By hand, in\n12 days.\n2 Mostly.\n³ Or 1988.", 8, top=700)
    result = document([body, heading("Hedges"), text(), notes])
    assert cited(result) == [
        ("ring.¹", "By hand, in 12 days."),
        (" back²", "Mostly."),
        (" 1987³", "Or 1988."),
    ]
    assert {block.section for block in structure_of(result) if block.kind == "note"} == {None}


def test_a_lettered_note_is_linked_but_not_to_a_formulas_exponent():
    body = text("With xᵃ known, it was cleared.ᵃ It grew.", spans=(Span(5, 7, latex="x^a"),))
    assert cited(document([body, Item("footnote", "ᵃ By hand.", 8)])) == [("ared.ᵃ", "By hand.")]


def cited_notes(*items):
    blocks = structure_of(document([text(), *items]))
    return [(b.text[m.start : m.end], blocks[m.note].text) for b in blocks for m in b.marks]


def test_every_cell_may_cite_a_note_but_no_exponent_does():
    rows = ("Reach ¹", "Area, km²"), ("Mill*", "10²"), ("¹Weir", "1,204²"), ("Lock", "*")
    notes = Item("footnote", "¹ As mapped.\n² Rounded.\n* Closed.", 8)
    assert cited_notes(table(*rows), notes) == [
        (" ¹", "As mapped."),
        ("*", "Closed."),
        ("¹", "As mapped."),
        ("²", "Rounded."),
        ("*", "Closed."),
    ]


def test_tables_and_text_each_cite_their_own_note_of_one_number():
    birds, unnoted = table(("Birds¹", "Count"), ("Coot", "4")), table(("Fish¹", "Kind", "Count"))
    items = [unnoted, text("It rained all week.¹"), birds, Item("footnote", "¹ Adults.", 8)]
    found = cited_notes(*items, text(), Item("footnote", "¹ In May.", 8, top=740))
    assert found == [("¹", "In May."), ("¹", "Adults.")]


def test_stars_of_significance_stay_with_their_values():
    estimates = table(("Term", "Effect"), ("Rain", "0.4*"), ("Wind", "0.9**"))
    assert cited_notes(estimates, Item("footnote", "* p < 0.05, ** p < 0.01", 8)) == []


def test_marks_in_a_released_result_are_plain_digits():
    result = document(
        [text("It was cleared in 1 spring.1 It grew."), Item("footnote", "1By hand.")]
    )
    assert cited(results.as_released(result)) == [("ring.1", "By hand.")]


def test_endnotes_are_linked_and_stay_where_they_are():
    result = document([text("It was cleared.¹")], [heading("Endnotes"), item("1. By hand.")])
    assert cited(result) == [("ared.¹", "By hand.")]
    assert structure_of(result)[-1].section == 1
