"""Measuring: accuracy, differences between results, speed, and whether a model works."""
