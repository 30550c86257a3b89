"""A document's fields as JSON Lines."""

from layoutcli.outputs.records import dumps
from layoutcli.results.codec import to_record
from layoutcli.results.types import Document


def field_lines(document: Document) -> str:
    """One line for each field, in reading order. Needs regions with their text."""
    return "".join(
        dumps({"source": document.source, "page": page.page} | to_record(field)) + "\n"
        for page in document.pages
        for region in page.regions
        for field in region.fields
    )
