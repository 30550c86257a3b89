"""A table's words and rules to its cells, and the regions that the grid corrects."""
