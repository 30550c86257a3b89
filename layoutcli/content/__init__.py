"""What is inside one region: cells, formulas, fields, listings and inline style."""
