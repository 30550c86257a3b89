"""Where a page has tables."""
