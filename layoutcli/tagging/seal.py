"""Tells a file that we tagged from one that has been changed since, without any record of it.

A PDF's second identifier is meant to be a hash of its content. Here it is one that can be checked.
"""

import hashlib
import re

_IDENTIFIERS = re.compile(rb"/ID \[<[0-9a-f]*><([0-9a-f]{32})>")  # as pikepdf writes them


def _around_seal(data: bytes) -> tuple[bytes, bytes, bytes] | None:
    found = _IDENTIFIERS.match(data, max(data.rfind(b"/ID ["), 0))
    return (data[: found.start(1)], found[1], data[found.end(1) :]) if found else None


def _seal(before: bytes, after: bytes) -> bytes:
    return hashlib.sha256(before + after).hexdigest()[:32].encode()


def sealed(data: bytes) -> bytes:
    if parts := _around_seal(data):
        before, _, after = parts
        return before + _seal(before, after) + after
    return data


def is_sealed(data: bytes) -> bool:
    if parts := _around_seal(data):
        before, seal, after = parts
        return seal == _seal(before, after)
    return False
