"""The folder for what is slow to work out and safe to delete."""

import os
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("LAYOUT_CACHE"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")) / "layoutcli"
