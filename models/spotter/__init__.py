"""Trains the network that tells known writing, unknown scripts and other ink apart in a line."""
