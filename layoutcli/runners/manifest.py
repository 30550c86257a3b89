"""The settings that an output folder was made with."""

import json
from pathlib import Path

from layoutcli.errors import UsageError, first_line
from layoutcli.files import BOOKKEEPING, as_text, decode, read_limited, write_atomically
from layoutcli.outputs.reading import settings_from
from layoutcli.results.codec import DECODER
from layoutcli.results.types import Settings

MANIFEST = f"{BOOKKEEPING}folder"
MANIFEST_SCHEMA = "layoutcli-folder/1"
MAX_MANIFEST_BYTES = 2**20


def read_manifest(folder: Path) -> Settings | None:
    """None for a folder that no run has begun."""
    manifest = folder / MANIFEST
    try:
        record = DECODER.decode(decode(read_limited(manifest, MAX_MANIFEST_BYTES)))
        if record["schema"] != MANIFEST_SCHEMA:
            raise ValueError(f"it is {record['schema']}, from a later release")
        return settings_from(record["settings"])
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, LookupError, TypeError, RecursionError, UsageError) as error:
        raise UsageError(
            f"{as_text(manifest)}: cannot be read ({first_line(error)}): --overwrite starts afresh"
        ) from error


def write_manifest(folder: Path, settings: Settings) -> None:
    record = {"schema": MANIFEST_SCHEMA, "settings": settings.as_dict()}
    write_atomically(folder / MANIFEST, json.dumps(record, indent=2).encode() + b"\n")
