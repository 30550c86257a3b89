"""Tick boxes: `boxes.py` finds them, with `pixels.py`, and `choices.py` makes their regions."""
