"""The model-labelled pages, and finding their PDFs."""

import gzip
import hashlib

from layoutcli.labels import LABELS
from models.corrected.gather import CorrectedPage, corrected_pages, found


def test_every_region_has_a_known_label_and_lies_on_its_page():
    for page in corrected_pages():
        width, height = page.size
        for label, (x0, y0, x1, y1) in page.regions:
            assert label in (*LABELS, "unknown")
            assert 0 <= x0 < x1 <= width, page.file
            assert 0 <= y0 < y1 <= height, page.file


def test_no_document_is_both_learnt_from_and_held_out():
    pages = corrected_pages()
    held = {page.sha256 for page in pages if page.held_out}
    assert held
    assert held.isdisjoint(page.sha256 for page in pages if not page.held_out)


def test_a_packed_pdf_is_found_but_not_another_version(tmp_path):
    (tmp_path / "manual").mkdir()
    (tmp_path / "manual/a.pdf.gz").write_bytes(gzip.compress(b"labelled"))
    (tmp_path / "manual/b.pdf").write_bytes(b"revised since")
    digest = hashlib.sha256(b"labelled").hexdigest()
    pages = [
        CorrectedPage("manual", name, digest, 1, "manuals", False, (612, 792), ())
        for name in ("a.pdf", "b.pdf", "missing.pdf")
    ]
    assert [page.path.read_bytes() for page in found(pages, tmp_path, tmp_path)] == [b"labelled"]
