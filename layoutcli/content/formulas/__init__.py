"""Mathematics as LaTeX, from where a page's glyphs stand. `reading.py` has the steps in order."""
