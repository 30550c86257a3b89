"""Tick boxes, and the words that each stands for."""
