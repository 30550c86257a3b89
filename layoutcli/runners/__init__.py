"""Spreads pages over supervised worker processes, on this machine or on Ray."""
