"""The 17 labels of the output, in heron's order."""

LABELS = (
    "caption",
    "footnote",
    "formula",
    "list_item",
    "page_footer",
    "page_header",
    "picture",
    "section_header",
    "table",
    "text",
    "title",
    "document_index",
    "code",
    "checkbox_selected",
    "checkbox_unselected",
    "form",
    "key_value_region",
)
# Regions that group other regions and have no content of their own.
WRAPPERS = frozenset({"form", "key_value_region"})
HOLDERS = frozenset({"table", "picture", "document_index"})
# Regions that others can lie inside, and name as their parent.
CONTAINERS = WRAPPERS | HOLDERS
CHECKBOXES = frozenset({"checkbox_selected", "checkbox_unselected"})
FURNITURE = frozenset({"page_header", "page_footer"})
