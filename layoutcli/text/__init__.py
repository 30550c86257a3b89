"""A PDF page's text layer: from characters to words."""
