"""Chunks as JSON Lines, and their length in a tokenizer's tokens."""

import os
from collections.abc import Callable

from layoutcli.errors import UsageError, first_line, missing_extra
from layoutcli.files import as_text
from layoutcli.outputs.records import dumps
from layoutcli.results.codec import to_record
from layoutcli.results.structure import CHUNK_SIZE
from layoutcli.results.types import Document
from layoutcli.structure.chunks import chunks_of


def chunk_lines(
    document: Document,
    size: int = CHUNK_SIZE,
    *,
    length: Callable[[str], int] = len,
    furniture: str = "once",
) -> str:
    chunks = chunks_of(document, size, length=length, furniture=furniture)
    return "".join(dumps(to_record(chunk)) + "\n" for chunk in chunks)


def _tokenizer_file(name: str) -> str:
    if os.path.isdir(name):
        return os.path.join(name, "tokenizer.json")
    if os.path.exists(name) or name.endswith(".json"):
        return name
    from huggingface_hub import hf_hub_download

    return str(hf_hub_download(name, "tokenizer.json"))


def token_counter(name: str) -> Callable[[str], int]:
    """Counts a text's tokens, with the special ones that the model adds.

    `name` is a `tokenizer.json`, a folder that holds one, or a model on the Hugging Face hub.
    """
    try:
        from tokenizers import Tokenizer
    except ImportError as error:
        raise missing_extra("--tokenizer", "tokens") from error
    try:
        tokenizer = Tokenizer.from_file(_tokenizer_file(name))
        # Many files ask for these, and every long text would then seem to fit.
        tokenizer.truncation = tokenizer.padding = None
        compiled = tokenizer.compile()
    except Exception as error:  # the two libraries share nothing more particular
        raise UsageError(f"--tokenizer {as_text(name)}: {first_line(error)}") from error
    return lambda text: len(compiled.encode(text).ids)
