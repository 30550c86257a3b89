"""Writes, reads and describes the result types, which are plain dataclasses.

A field is a JSON key. One that has a default is left out while it holds that default, and takes
it again when read, so a new field changes no earlier result. A class may say otherwise:

- `ALWAYS` names the fields that are written even at their default, and must be there when read.
- A field's `metadata={"absent": value}` stands for its default, where callers get another.
- A field declared with `compare=False, repr=False`, such as a password, is never a key.
"""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar

import msgspec

Record = dict[str, Any]
T = TypeVar("T")
_ABOUT_A_KEY = re.compile(r"Object (missing required|contains unknown) field `(.*)`")


def described(**json_schema: Any) -> msgspec.Meta:
    """For `Annotated`: what the JSON Schema says of a field, beyond its type."""
    return msgspec.Meta(extra_json_schema=json_schema)


@cache
def _keys(kind: type) -> dict[str, Any]:
    """The keys in their order, each with the value at which it is left out, or MISSING."""
    always = getattr(kind, "ALWAYS", ())
    return {
        field.name: MISSING if field.name in always else field.metadata.get("absent", field.default)
        for field in fields(kind)
        if field.compare or field.repr
    }


def _plain(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    return to_record(value) if is_dataclass(value) else [_plain(item) for item in value]


def to_record(value: Any) -> Record:
    return {
        name: _plain(held)
        for name, left_out_at in _keys(value.__class__).items()
        if (held := getattr(value, name)) != left_out_at
    }


def converted(parsed: object, kind: type[T], strict: bool = True) -> T:
    """Raises ValueError, naming the key as its file spells it. Unless `strict`, "7" is a number."""
    try:
        return msgspec.convert(parsed, kind, strict=strict)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$")
        place = place.strip(".`")
        if about := _ABOUT_A_KEY.fullmatch(cause):
            key = f"{place}.{about[2]}" if place else about[2]
            is_missing = about[1].startswith("missing")
            raise ValueError(f"{key} is missing" if is_missing else f"unknown key {key}") from error
        cause = cause[0].lower() + cause[1:]
        raise ValueError(f"{place}: {cause}" if place else cause) from error


def require(record: Record, keys: Iterable[str]) -> None:
    for key in keys:
        if key not in record:
            raise ValueError(f"{key} is missing")


def from_record(record: Record, kind: type[T]) -> T:
    """Raises ValueError, naming the key. Keys of a later release are ignored."""
    require(record, getattr(kind, "ALWAYS", ()))
    declared: type = kind
    absent = {f.name: f.metadata["absent"] for f in fields(declared) if "absent" in f.metadata}
    return converted(absent | {key: record[key] for key in _keys(declared) if key in record}, kind)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"a number cannot be {text}")
    return number


DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def definitions(*kinds: Any, titles: Mapping[str, str]) -> dict[str, Record]:
    """The JSON Schema of these types and of all that they hold, by their titles in lower case.

    A type's title is its name, unless `titles` gives it another.
    """
    _, found = msgspec.json.schema_components(kinds, ref_template="#/$defs/{name}")
    text = json.dumps(found)
    for name, title in titles.items():
        text = text.replace(name, title)
    text = re.sub(r'"#/\$defs/\w+"', lambda reference: reference[0].lower(), text)
    schemas = {name.lower(): schema for name, schema in json.loads(text).items()}
    for kind in kinds:
        schema, keys = schemas[kind.__name__.lower()], _keys(kind)
        schema["properties"] = {key: schema["properties"][key] for key in keys}
        schema["required"] = [key for key, left_out_at in keys.items() if left_out_at is MISSING]
    return schemas
