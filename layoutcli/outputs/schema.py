"""The JSON Schema of one `json` or `jsonl` record, made from the result types."""

from typing import Any

from layoutcli.errors import INPUT_ERROR_CODES
from layoutcli.labels import LABELS
from layoutcli.options import Options
from layoutcli.outputs.records import HEADER_KEYS
from layoutcli.results.codec import Record, definitions
from layoutcli.results.types import SCHEMA, Document, Page, Region, Settings

STRING = {"type": "string"}
COUNT = {"type": "integer", "minimum": 0}
HASH = {"type": "string", "pattern": "^[0-9a-f]{64}$"}
TITLES = {"StructureBlock": "Block"}  # the JSON has only one kind of block


def _object(required: Record, **optional: Any) -> Record:
    """Other keys are allowed: later releases may add some."""
    return {"type": "object", "required": list(required), "properties": required | optional}


def _ref(name: str) -> Record:
    return {"$ref": f"#/$defs/{name}"}


def json_schema() -> Record:
    types = definitions(Document, Settings, Options, Page, Region, titles=TITLES)
    settings, options, page = types["settings"], types.pop("options"), types["page"]
    del settings["properties"]["options"], page["properties"]["error"]
    settings["properties"] |= options["properties"]
    settings["required"] = [
        key for key in settings["required"] + options["required"] if key != "options"
    ]
    failed_page = _object({"page": page["properties"]["page"], "error": _ref("error")})
    source = {"schema": {"const": SCHEMA}, "source": STRING}
    body = types.pop("document")["properties"]
    closing = {key: body[key] for key in body if key not in (*HEADER_KEYS, "pages", "error")}
    types |= {
        "label": {"enum": list(LABELS)},
        "error": _object({"code": {"enum": list(INPUT_ERROR_CODES)}, "message": STRING}),
        "page": {"oneOf": [page, failed_page]},
        "header": _object(
            source | {"source_sha256": HASH, "page_count": COUNT, "settings": _ref("settings")}
        ),
    }
    whole = _object({"pages": body["pages"]}, **closing)
    unopened = _object(source | {"error": _ref("error")}) | {"not": {"required": ["page"]}}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": SCHEMA,
        "oneOf": [
            {"title": "A document (json)", "allOf": [_ref("header"), whole]},
            {"title": "A page (jsonl)", "allOf": [_ref("header"), _ref("page")]},
            {"title": "An input that cannot be opened", **unopened},
        ],
        "$defs": types,
    }
