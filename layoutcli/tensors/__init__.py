"""Rasters in; the arrays that a model receives out."""
