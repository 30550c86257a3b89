"""Loads the chunks of some PDFs as LangChain documents and as LlamaIndex nodes.

Usage: python load_chunks.py FILE.pdf...        (needs langchain-core and llama-index-core)

They are already cut, so give them to a vector store as they are, without a text splitter. A chunk
keeps its id on a rerun, so a second load replaces the first.
"""

import json
import subprocess
import sys

from langchain_core.documents import Document
from llama_index.core.schema import TextNode

command = ["layout", "detect", *sys.argv[1:], "--model", "wren", "--resize", "bilinear"]
lines = subprocess.check_output([*command, "--format", "chunks"])

documents, nodes = [], []
for chunk in map(json.loads, lines.splitlines()):
    metadata = {  # many stores take only strings and numbers
        "source": chunk["source"],
        "section": " > ".join(chunk["headings"]),
        "page": chunk["printed_page"] or str(chunk["regions"][0]["page"]),
        "regions": json.dumps(chunk["regions"]),
    }
    documents.append(Document(id=chunk["id"], page_content=chunk["text"], metadata=metadata))
    nodes.append(
        TextNode(
            id_=chunk["id"],
            text=chunk["text"],
            metadata=metadata,
            excluded_embed_metadata_keys=list(metadata),  # so the chunk's size is what is embedded
            excluded_llm_metadata_keys=["regions"],
        )
    )

for document, node in zip(documents, nodes, strict=True):
    print(
        f"{node.node_id}: {document.metadata['section']}, page {node.metadata['page']},",
        f"as a LangChain {type(document).__name__} and a LlamaIndex {type(node).__name__}",
    )
