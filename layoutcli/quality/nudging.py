"""Takes the second looks of `check`, with the workers and the model of its run."""

import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from layoutcli.errors import InputError
from layoutcli.quality.changes import Offset
from layoutcli.results.types import Document, Page
from layoutcli.runners.resources import batches
from layoutcli.runners.run import Run
from layoutcli.runners.stream import Job

PAGES_TO_A_COPY = 16  # an image's pages are in memory together


def look_again(run: Run, document: Document, offsets: Mapping[int, Offset]) -> dict[int, Page]:
    """A `LookAt`. This process opens only pages that a worker has just got through."""
    from layoutcli.pages.shifted_copy import write_shifted_copy  # slow to import, and seldom needed

    item = next(item for item in run.inputs if item.source == document.source)
    pages = []
    for numbers in batches(sorted(offsets), PAGES_TO_A_COPY):
        options = replace(run.settings.options, pages=",".join(map(str, numbers)))
        # Without a look, the differences stand.
        with suppress(InputError, OSError), tempfile.TemporaryDirectory(prefix="layout-") as folder:
            these = {number: offsets[number] for number in numbers}
            copy = write_shifted_copy(item.path, these, options, Path(folder, "copy"))
            steps = run.steps([Job(replace(item, path=copy))], options=options)
            pages += [step.done.page for step in steps if step.done]
    return {page.page: page for page in pages if page.error is None}
