"""Time and memory of the structure stage, on a saved result's pages repeated to two lengths.

python -m benchmarks.structure SAVED.json
"""

import sys
import time
import tracemalloc
from dataclasses import replace
from itertools import cycle

from layoutcli import Document, chunks_of, markdown, read_results, structure_of

LENGTHS = (100, 1000)


def lengthened(document: Document, count: int) -> Document:
    numbered = zip(range(1, count + 1), cycle(document.pages))
    pages = tuple(replace(page, page=number) for number, page in numbered)
    return replace(document, page_count=count, pages=pages, structure=None)


def main(path: str) -> None:
    print("pages\tstructure s\tMarkdown s\tchunks s\tstructure's peak MB")
    for count in LENGTHS:
        document = lengthened(read_results(path)[0], count)
        began = time.process_time()
        whole = replace(document, structure=structure_of(document))
        structured = time.process_time()
        markdown(whole)
        written = time.process_time()
        list(chunks_of(whole))
        seconds = structured - began, written - structured, time.process_time() - written
        tracemalloc.start()  # in a run of its own, since tracing is slow
        structure_of(document)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        print(count, *(f"{each:.2f}" for each in seconds), f"{peak / 1e6:.0f}", sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
