"""Our label for the names that public layout data sets use."""

import re

from layoutcli.labels import LABELS

_OTHER_NAMES = {
    "caption": "figure_caption table_caption formula_caption figure_title table_title chart_title",
    "footnote": "table_footnote vision_footnote",
    "formula": "equation isolate_formula display_formula formula_number",
    "list_item": "list reference_content",
    "page_footer": "footer number page_number abandon",
    "page_header": "header",
    "picture": "figure image chart seal header_image footer_image",
    "section_header": "paragraph_title heading",
    "text": "plain_text paragraph abstract aside_text vertical_text reference",
    "title": "doc_title",
    "document_index": "content toc",
    "code": "algorithm",
}
_SYNONYMS = {name: label for label, names in _OTHER_NAMES.items() for name in names.split()}


def usual_label(name: str) -> str | None:
    key = re.sub(r"[\s-]+", "_", name.strip().lower())
    return key if key in LABELS else _SYNONYMS.get(key)
