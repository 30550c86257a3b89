"""Writes a document's structure back into its PDF, as tags."""
