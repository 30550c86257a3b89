"""Parses, calls the library and prints. The only user of typer and rich."""
