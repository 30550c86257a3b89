"""Labelled training pages, typeset by Typst from a seed."""
