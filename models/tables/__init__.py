"""Trains the networks that find a table's grid, on generated tables and on tagged PDFs."""
