"""A table's words and rules to its cells. `grid.py` has the recipe."""
