"""Trains the judge of layoutcli/regions."""
