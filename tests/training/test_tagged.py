"""Tagged PDFs as truth. Typst writes the tags."""

import shutil
from collections import Counter

import pytest
import typst

from models.tagged.convert import trusted_pages
from models.tagged.printing import plain_content, print_manual

PROSE = "#lorem(60)\n\n"


def converted(tmp_path, source):
    path, dropped = tmp_path / "tagged.pdf", Counter()
    path.write_bytes(typst.compile(f'#set page(numbering: "1")\n{source}'.encode()))
    pages = trusted_pages(path, dropped)
    regions = sorted((r for page in pages for r in page.regions), key=lambda r: r[1][1])
    return [label for label, _ in regions], dropped


def test_tags_become_regions(tmp_path):
    source = f"== Results\n{PROSE}- One thing\n- Another\n\n#table(columns: (4cm, 4cm), [a], [b], [c], [d])"
    labels, _ = converted(tmp_path, source)
    assert labels == ["section_header", "text", "list_item", "list_item", "table", "page_footer"]


def test_paragraphs_that_are_something_else_are_mended_or_masked(tmp_path):
    source = f"{PROSE}*Methods*\n\n{PROSE}Figure 2: A caption\n\n#text(8pt)[1 Small print.]"
    labels, _ = converted(tmp_path, source)
    assert labels == ["text", "section_header", "text", "caption", "unknown", "page_footer"]


def test_a_page_that_its_tags_do_not_cover_is_dropped(tmp_path):
    labels, dropped = converted(tmp_path, f"{PROSE * 2}#pdf.artifact[Left out of the tags]")
    assert labels == []
    assert dropped == {"untagged text": 1}


def test_a_sentence_about_a_table_is_no_caption(tmp_path):
    labels, _ = converted(tmp_path, f"{PROSE}Table 5.1 shows the rest.")
    assert labels == ["text", "text", "page_footer"]


@pytest.fixture
def manual(tmp_path):
    sentence = "Count the herons from the bank. "
    path = tmp_path / "manual.html"
    path.write_text(
        f"<div class='navheader'>Next</div><script>hide()</script><h3>Counting</h3><p>{sentence * 12}</p>"
        f"<p>{sentence}</p><ul><li>Adults</li><li>Young</li></ul><pre>count(pond)</pre>"
    )
    return path


def test_a_manual_loses_its_navigation_and_its_scripts(manual):
    assert [element.tag for element in plain_content(manual)] == ["h3", "p", "p", "ul", "pre"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_printed_manual_is_truth(manual):
    print_manual(manual, manual.with_suffix(".pdf"))
    (page,) = trusted_pages(manual.with_suffix(".pdf"), Counter())
    labels = [label for label, _ in page.regions if not label.startswith("page_")]
    assert labels == ["section_header", "text", "text", "list_item", "list_item", "code"]
