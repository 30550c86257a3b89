"""Wren, a small RT-DETR: its network, training and export."""
